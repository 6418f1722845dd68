package hooks

import (
	"maps"
	"os"
	"slices"

	"github.com/paneward/paneward/journal"
)

// launch records how a running agent was started.
func (h Host) launch(r *run) journal.Launch {
	a, outer := r.agent, r.outer()
	dir, env := h.processes().cwd(outer.ID.PID), r.env
	cmd := a.grammar().parse(outer.args)
	executable := a.Executable
	// A program under another name may need its wrapper, or more than these arguments, so it resumes as the agent itself.
	if !r.presumed {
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
	if len(r.layers) > 1 && !a.bypasses(cmd.options) {
		launch.ScriptBypass = r.command.options.without(func(o option) bool { return !a.bypasses(options{o}) }).words()
	}
	launch.Surroundings = h.surroundings(a, launch, launchEnv{terminal: h.terminalEnv(r.inner().TTY, r.above), given: given, own: r.env})
	return launch
}

// argsOf is a launch's Argv less the executable. A launch that nobody saw has neither.
func argsOf(launch journal.Launch) []string { return launch.Argv[min(1, len(launch.Argv)):] }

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
		case a.homeEnv().Has(name):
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
		if p := programOf(argv[i:]); a.isCalled(p) {
			args = p.args
			break
		}
	}
	cmd := a.grammar().parse(args)
	var launcher journal.Launcher
	routed := false
	if code, ok := a.dialect.(router); ok {
		launcher, _, routed = code.route(a, &cmd, env)
	}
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

// Fresh returns the arguments that start a new conversation under a name, ending with the user's args.
func (a *Agent) Fresh(name string, args []string) []string {
	flags := a.spec.Flags.Name
	if len(flags) == 0 || name == "" || isFlag(name) || a.grammar().parse(args).options.has(listed(flags)) {
		return args
	}
	return append([]string{flags[0], name}, args...)
}
