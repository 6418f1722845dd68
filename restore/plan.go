// Package restore makes recovery's decisions: which sessions to offer, when
// each starts, and the command that resumes it. It does no I/O; what it needs
// to know about the machine comes in as arguments.
package restore

import (
	"errors"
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
	// Choices, if set, is what the user last chose in the conversation. Without it only the journal's mode counts.
	Choices func(*hooks.Agent, journal.Session) hooks.Choices
	// Settings, if set, is what a launch's flags and files now say of its provider.
	Settings func(*hooks.Agent, journal.Launch) hooks.Settings
	// Caller is nil for a plan that is only shown: a pane's environment is known once its shell has started.
	Caller *Caller
	// Anyway lets through a resume that would be held.
	Anyway bool
}

// unknownHolder is a process that has the conversation open unknown to the journal,
// as in a terminal where no hook runs. No claim could stop that one.
func (w World) unknownHolder(s journal.Session) journal.Process {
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

const heldReason = "held"

// Held reports whether the resume could run, but might do what the user did not agree to.
func (o *Obstacle) Held() bool { return o != nil && o.Reason == heldReason }

func held(detail string) *Obstacle {
	return &Obstacle{heldReason, detail + ", or restore it with --anyway to go ahead as things are"}
}

// Resume is the one planner. It reopens exactly this conversation in the
// folder where it works, or returns an *Obstacle; it never falls back to another.
func Resume(s journal.Session, w World) (Plan, error) {
	return plan(s, w, func(agent *hooks.Agent, launch journal.Launch, last hooks.Choices) (hooks.Resume, error) {
		return agent.ResumeWith(s.ID, launch, last, w.Exists)
	})
}

// Fork is Resume for a copy of the conversation, so the original may be running.
// It returns [hooks.ErrNoFork] for an agent that cannot be asked for one.
func Fork(s journal.Session, w World) (Plan, error) {
	w.Holder = nil
	return plan(s, w, func(agent *hooks.Agent, launch journal.Launch, last hooks.Choices) (hooks.Resume, error) {
		path, _ := w.Transcript(agent, s)
		return agent.Fork(s.ID, path, launch, last, w.Exists)
	})
}

// plan gets the agent's own arguments from open.
func plan(s journal.Session, w World, open func(*hooks.Agent, journal.Launch, hooks.Choices) (hooks.Resume, error)) (Plan, error) {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil {
		return Plan{}, &Obstacle{"unknown agent", strings.TrimPrefix(err.Error(), "unknown agent ")}
	}
	last := hooks.Choices{Mode: s.Mode}
	if w.Choices != nil {
		last = w.Choices(agent, s)
	}
	s.Launch.Dir = workDir(s.Launch, last, w)
	if obstacle := check(agent, s, w); obstacle != nil {
		return Plan{}, obstacle
	}
	args, err := open(agent, s.Launch, last)
	if errors.Is(err, hooks.ErrNoFork) {
		return Plan{}, err
	} else if err != nil {
		return Plan{}, &Obstacle{"cannot be resumed", err.Error()}
	}

	plan := Plan{Dir: s.Launch.Dir, Env: map[string]string{}, Notices: []string{}, Unset: args.Unset, Bypass: args.Bypass}
	maps.Copy(plan.Env, s.Launch.Env)
	plan.Argv = slices.Concat(plan.command(agent, s.Launch, w), args.Args())
	plan.Notices = append(plan.Notices, args.Notices...)
	if obstacle := hold(agent, s, args, w); obstacle != nil {
		return Plan{}, obstacle
	}
	if w.Caller != nil {
		plan.addSurroundings(agent, s.Launch, w)
	}
	return plan, nil
}

// hold stops a resume that would bring back a permission, or send a credential to a new place.
func hold(agent *hooks.Agent, s journal.Session, args hooks.Resume, w World) *Obstacle {
	switch launcher := s.Launch.Launcher; {
	case w.Anyway:
		return nil
	case args.Withdrawn && launcher.Bypasses:
		return held(fmt.Sprintf("%s would switch off the permission prompts that you switched on; run `%s` yourself",
			launcher.Name, strings.Join(append([]string{agent.Executable}, args.Selector...), " ")))
	case args.Withdrawn && len(s.Launch.ScriptBypass) > 0:
		return held(fmt.Sprintf("the script %s would switch off the permission prompts that you switched on; resume session %s yourself without it",
			s.Launch.Argv[0], s.ID))
	case w.Caller != nil:
		return guardCredentials(agent, s, w)
	default:
		return nil
	}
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
		return missingFolder(s, w)
	}
	if pid := w.unknownHolder(s).PID; pid != 0 {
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
		if w.canRun(prefix[0], launch) {
			return prefix
		}
		p.Notices = append(p.Notices, fmt.Sprintf("%s is not on PATH, so %s resumes without that launcher", prefix[0], agent.Title))
	} else if launch.Launcher.Kind == journal.Declared {
		p.Notices = append(p.Notices, fmt.Sprintf("the config does not declare %s, so %s resumes without that launcher", launch.Launcher.Name, agent.Title))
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
