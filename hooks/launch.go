package hooks

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

// launch records how a running agent was started.
func (h Host) launch(r *run) journal.Launch {
	a, outer := r.agent, r.outer()
	dir, env := h.processes().cwd(outer.ID.PID), r.env
	cmd := a.grammar.parse(outer.args)
	executable := a.Executable
	if !r.presumed { // a stranger may need its wrapper, or more than these arguments
		executable = outer.spelling(a.Executable, dir, env)
	}
	if _, err := os.Stat(absolute(dir, cmd.dir)); err != nil {
		cmd.dir = "" // the agent has moved there already
	}

	given := env // before the agent's own layers added to it
	if len(r.layers) > 1 {
		given = h.envOf(outer, r)
		env = a.withEndpointsOf(given, env)
	}
	launcher, wrapper := h.launcher(r, &cmd, dir)
	if launcher.Kind != "" {
		launcher.Bypasses = a.addsBypass(wrapper, launcher.Prefix, cmd)
		// What the wrapper set, it will set anew, and it may be stale by then.
		// Only the whereabouts of the transcript must come from the agent.
		env = h.envOf(wrapper, r)
		given = maps.Clone(env)
		for _, name := range a.StoreEnvNames() {
			env[name] = r.env[name]
		}
	}
	launch := a.record(executable, cmd, dir, env)
	launch.Launcher, launch.Checkout = launcher, mainCheckout(launch.Dir)
	if len(r.layers) > 1 && !a.dialect.bypasses(cmd.options) {
		launch.ScriptBypass = r.command.options.without(func(o option) bool { return !a.dialect.bypasses(options{o}) }).words()
	}
	launch.Surroundings = h.surroundings(a, launch, launchEnv{terminal: h.terminalEnv(r.inner().TTY, r.above), given: given, own: r.env})
	return launch
}

// envOf is the environment of a process that started an agent. macOS hides that
// of /bin/sh and /bin/zsh, and the agent's own is then the nearest thing.
func (h Host) envOf(starter process, r *run) vars {
	if env := h.processes().environ(starter.ID.PID); len(env) > 0 {
		return parseVars(env)
	}
	return maps.Clone(r.env)
}

// record keeps of a launch what a resume needs and what is safe to store.
func (a *Agent) record(executable string, cmd command, dir string, env vars) journal.Launch {
	kept, dropped := cmd.kept()
	launch := journal.Launch{Argv: append([]string{executable}, kept.words()...), Dir: dir, Dropped: dropped}
	if cmd.dir != "" {
		launch.Dir = absolute(dir, cmd.dir)
	}
	for _, name := range a.EnvNames() {
		value := env[name]
		switch {
		case value == "" || hasNUL(value):
			continue
		case a.storeEnv.has(name):
			value = absolute(dir, value)
		case holdsSecret(value):
			launch.Dropped = append(launch.Dropped, name)
			continue
		}
		if launch.Env == nil {
			launch.Env = map[string]string{}
		}
		launch.Env[name] = value
	}
	return launch
}

// Sanitize makes a Launch from an untrusted argv (with argv[0]; may be empty)
// and environment. The executable is always the agent's plain name. It also
// returns the id that argv resumes, if any, and whether argv is an interactive
// session. It does no I/O.
func (a *Agent) Sanitize(argv []string, dir string, env map[string]string) (launch journal.Launch, id string, ok bool) {
	var args []string
	for i := range argv { // a wrapper's words may come first
		if p := programOf(argv[i:]); p.agent() == a {
			args = p.args
			break
		}
	}
	cmd := a.grammar.parse(args)
	launcher, _, routed := a.route(&cmd, env)
	if routed {
		env = maps.Clone(env)
		maps.DeleteFunc(env, func(name, _ string) bool { return !slices.Contains(a.StoreEnvNames(), name) })
	}
	launch = a.record(a.Executable, cmd, dir, env)
	launch.Launcher = launcher
	return launch, a.selectedID(cmd), !cmd.batch
}

// selectedID is the id of the conversation that a command line opens, if it tells.
func (a *Agent) selectedID(cmd command) string {
	if cmd.forked || !a.madeID(cmd.selected) {
		return ""
	}
	return cmd.selected
}

// Resume is what follows the executable, or a launcher's prefix, to reopen a conversation.
type Resume struct {
	Selector []string // picks the conversation: --resume ID
	Flags    []string // the launch flags worth replaying
	Notices  []string
	Bypass   bool // permission prompts will be off
	// Withdrawn means that the launch had them off, and the user has switched them on since.
	Withdrawn bool
	// Unset lists the variables that would hide the conversation, or bring back a permission.
	Unset []string
}

// Args is the selector followed by the flags.
func (r Resume) Args() []string { return slices.Concat(r.Selector, r.Flags) }

// Resume plans the arguments that reopen id, given its launch and the last
// permission mode seen. Its only I/O is exists, which is given absolute paths.
func (a *Agent) Resume(id string, launch journal.Launch, mode string, exists func(path string) bool) (Resume, error) {
	return a.ResumeWith(id, launch, Choices{Mode: mode}, exists)
}

// ResumeWith is Resume given all that the user last chose.
func (a *Agent) ResumeWith(id string, launch journal.Launch, last Choices, exists func(path string) bool) (Resume, error) {
	if !a.ValidID(id) {
		return Resume{}, fmt.Errorf("%q is not a %s session id: `paneward sessions` lists the known ones", id, a.Title)
	}
	kept, dropped := a.grammar.parse(launch.Argv[min(1, len(launch.Argv)):]).kept()
	var notices []string
	for _, name := range slices.Concat(launch.Dropped, dropped) {
		notices = append(notices, name+" held a secret, so it was not saved and is left out")
	}

	var usable options
	for _, o := range kept {
		if o.fate == replayFile {
			o.values = slices.DeleteFunc(slices.Clone(o.values), func(file string) bool {
				inline := strings.HasPrefix(strings.TrimSpace(file), "{")
				gone := !inline && !exists(filepath.Clean(absolute(launch.Dir, file)))
				if gone {
					notices = append(notices, fmt.Sprintf("%s is left out: %s no longer exists", o.name, file))
				}
				return gone
			})
			if len(o.values) == 0 {
				continue
			}
		}
		usable = append(usable, o)
	}
	resume := a.dialect.reopen(id, launch, last, usable)
	resume.Notices = append(notices, resume.Notices...)
	resume.Withdrawn = a.dialect.bypasses(usable) && !resume.Bypass
	if added := a.grammar.parse(launch.ScriptBypass).options; len(added) > 0 {
		resume.Bypass, resume.Withdrawn = true, !a.dialect.reopen(id, launch, last, slices.Concat(usable, added)).Bypass
	}
	resume.Unset = append(resume.Unset, a.unset(launch)...)
	return resume, nil
}

// unset lists the store's variables that a launch is known to have been without.
func (a *Agent) unset(launch journal.Launch) []string {
	return slices.DeleteFunc(a.StoreEnvNames(), func(name string) bool {
		// Records from before Surroundings never had the file's variable, set or not.
		unseen := len(launch.Argv) == 0 || a.storeFileEnv.has(name) && launch.Surroundings.Toolchain == nil
		return unseen || launch.Env[name] != ""
	})
}

// Fresh returns the arguments that start a new conversation under a name, ending with the user's args.
func (a *Agent) Fresh(name string, args []string) []string {
	if a.nameFlag == "" || name == "" || isFlag(name) || a.grammar.parse(args).options.has(words("-n "+a.nameFlag)) {
		return args
	}
	return append([]string{a.nameFlag, name}, args...)
}
