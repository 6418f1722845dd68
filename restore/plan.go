// Package restore makes recovery's decisions: which sessions to offer, when
// each starts, and the command that resumes it. It does no I/O; what it needs
// to know about the machine comes in as arguments.
package restore

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Plan is how to resume one session. Its JSON is what `restore --dry-run` prints.
type Plan struct {
	Argv []string `json:"argv"`
	Dir  string   `json:"cwd"`
	// Env is laid over the caller's environment.
	Env     map[string]string `json:"env"`
	Notices []string          `json:"notices"`
	// Unset lists the variables that the launch did not have, so that a config
	// folder set since then cannot hide the conversation.
	Unset []string `json:"-"`
	// Bypass means that the agent will not ask for permissions.
	Bypass bool `json:"-"`
}

// World answers the planner's questions about the machine.
type World struct {
	IsDir  func(path string) bool
	Exists func(path string) bool
	// CanRun reports whether a name is on PATH, or a path is executable.
	CanRun     func(command string) bool
	Transcript func(*hooks.Agent, journal.Session) (path string, found hooks.Presence)
	// Holder, if set, is the process that has the conversation open, by the agent's own account.
	Holder    func(*hooks.Agent, journal.Session) journal.Process
	Launchers []hooks.Launcher
}

// stranger is a process that has the conversation open unknown to the journal,
// as in a terminal where no hook runs. No claim could stop that one.
func (w World) stranger(s journal.Session) journal.Process {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil || w.Holder == nil || s.Running() {
		return journal.Process{}
	}
	if holder := w.Holder(agent, s); holder != s.Owner {
		return holder
	}
	return journal.Process{}
}

// Obstacle is why a session cannot be resumed.
type Obstacle struct {
	Reason string // a few words, for a list
	Detail string // what exactly, and the remedy
}

func (o *Obstacle) Error() string { return o.Reason + ": " + o.Detail }

// Resume is the one planner. It reopens exactly this conversation in its
// launch directory, or returns an *Obstacle; it never falls back to another.
func Resume(s journal.Session, w World) (Plan, error) {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil {
		return Plan{}, &Obstacle{"unknown agent", err.Error()}
	}
	if obstacle := check(agent, s, w); obstacle != nil {
		return Plan{}, obstacle
	}
	args, err := agent.Resume(s.ID, s.Launch, s.Mode, w.Exists)
	if err != nil {
		return Plan{}, &Obstacle{"cannot be resumed", err.Error()}
	}

	plan := Plan{Dir: s.Launch.Dir, Env: map[string]string{}, Notices: []string{}, Bypass: args.Bypass}
	maps.Copy(plan.Env, s.Launch.Env)
	if len(s.Launch.Argv) > 0 { // otherwise the environment was never seen either
		for _, name := range agent.StoreEnvNames() {
			if _, set := plan.Env[name]; !set {
				plan.Unset = append(plan.Unset, name)
			}
		}
	}
	plan.Argv = slices.Concat(plan.command(agent, s.Launch, w), args.Args())
	plan.Notices = append(plan.Notices, args.Notices...)
	return plan, nil
}

func check(agent *hooks.Agent, s journal.Session, w World) *Obstacle {
	switch {
	case s.IsPlaceholder():
		return &Obstacle{"id is unknown", fmt.Sprintf(
			"%s never reported its id, and no conversation of its own from that time is in %s", agent.Title, s.Launch.Dir)}
	case !agent.ValidID(s.ID):
		return &Obstacle{"id is not valid", fmt.Sprintf("%q is not an id of %s", s.ID, agent.Title)}
	case !s.Resumable:
		return &Obstacle{"never prompted", "there is no conversation to bring back; start " + agent.Executable + " afresh"}
	case !w.IsDir(s.Launch.Dir):
		return &Obstacle{"folder is missing", s.Launch.Dir + "; put it back, then resume again"}
	}
	if pid := w.stranger(s).PID; pid != 0 {
		return &Obstacle{"open elsewhere", fmt.Sprintf("%s has it open outside paneward (pid %d); use it there, or end it first", agent.Title, pid)}
	}
	if path, found := w.Transcript(agent, s); found == hooks.Missing {
		if w.Exists != nil && w.Exists(path) {
			return &Obstacle{"transcript is missing", path + " holds no conversation; remove it to have paneward's copy put back, if there is one"}
		}
		return &Obstacle{"transcript is missing", path + "; put it back, then resume again"}
	}
	return nil
}

// command returns what goes before the agent's arguments: its launcher if that
// can still be run, else the agent itself.
func (p *Plan) command(agent *hooks.Agent, launch journal.Launch, w World) []string {
	if prefix := launcherPrefix(agent, launch.Launcher, w.Launchers); len(prefix) > 0 {
		if w.CanRun(inDir(launch.Dir, prefix[0])) {
			return prefix
		}
		p.Notices = append(p.Notices, fmt.Sprintf("%s is not on PATH, so %s resumes without that launcher", prefix[0], agent.Title))
	}
	if len(launch.Argv) > 0 && filepath.IsAbs(launch.Argv[0]) {
		if w.CanRun(launch.Argv[0]) {
			return launch.Argv[:1]
		}
		p.Notices = append(p.Notices, fmt.Sprintf("%s is gone, so the %s on PATH resumes this session", launch.Argv[0], agent.Executable))
	}
	return []string{agent.Executable}
}

func launcherPrefix(agent *hooks.Agent, l journal.Launcher, declared []hooks.Launcher) []string {
	if l.Kind == journal.Routed && l.Account != "" {
		return slices.Concat(l.Prefix, []string{"--account", l.Account})
	}
	// Today's config wins, so that mending a declaration mends old sessions.
	for _, d := range declared {
		if d.Agent == agent.Name && l.Kind != journal.Routed && declares(d, l) {
			return d.ResumePrefix
		}
	}
	return l.Prefix
}

func declares(d hooks.Launcher, l journal.Launcher) bool {
	if l.Kind == journal.Declared {
		return d.Name == l.Name
	}
	return len(l.Prefix) > 0 && slices.Contains(d.Executables, filepath.Base(l.Prefix[0]))
}

// inDir resolves a command such as ./wrap, which is relative to the launch directory.
func inDir(dir, command string) string {
	if strings.Contains(command, "/") && !filepath.IsAbs(command) {
		return filepath.Join(dir, command)
	}
	return command
}

// Environ applies the plan to an environment of NAME=value entries.
func (p Plan) Environ(base []string) []string {
	env := slices.DeleteFunc(slices.Clone(base), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := p.Env[name]
		return replaced || name == "PWD" || slices.Contains(p.Unset, name)
	})
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		env = append(env, name+"="+p.Env[name])
	}
	return append(env, "PWD="+p.Dir)
}
