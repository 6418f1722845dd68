package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

const (
	// toolchainEnv is what activating a toolchain sets along with PATH.
	toolchainEnv words = `VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYENV_VERSION PYTHONPATH NVM_BIN NVM_INC NODE_PATH
		NODENV_VERSION GOROOT GOPATH GOTOOLCHAIN RUSTUP_TOOLCHAIN JAVA_HOME RBENV_VERSION GEM_HOME GEM_PATH DEVELOPER_DIR SDKROOT`
	// A shell, a terminal, a login, npx or a launcher from npm sets these for itself, so nobody misses them on resume.
	incidentalEnv words = `PATH SHELL LOGNAME PWD OLDPWD SHLVL LINES COLUMNS COLORTERM COLOR EDITOR NODE INIT_CWD PS1 STY WINDOW WINDOWID GPG_TTY
		VIRTUAL_ENV_PROMPT DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS`
	incidentalPrefixes words = `_ PANEWARD_ TERM TMUX SSH_ XDG_SESSION_ BASH_FUNC_ DIRENV_ CONDA_ npm_ CODEX_MANAGED_ STARSHIP_ ATUIN_`
)

// launchEnv is a launch's environment at three stages. One that can't be read is empty.
type launchEnv struct {
	// terminal is what its terminal began with, given what the user's command got, and own what any wrappers passed to the agent.
	terminal, given, own vars
}

// surroundings describes the environment that a launch was given.
func (h Host) surroundings(a *Agent, launch journal.Launch, env launchEnv) journal.Surroundings {
	s := journal.Surroundings{Toolchain: toolchain(launch.Dir, env.given), Compared: len(env.given) > 0 && env.terminal["PATH"] != ""}
	if !s.Compared {
		return s
	}
	s.Added, s.Replaced = namesOf(journal.Added, env.given, env.terminal), namesOf(journal.Replaced, env.given, env.terminal)
	settings := h.Settings(a, launch)
	s.Endpoint = a.endpoint(launch, settings, env)
	if len(s.Endpoint) > 0 {
		s.Credentials, s.KeySettings = credentials(settings, env), settings.WithKey
	}
	return s
}

func namesOf(origin journal.Origin, env, terminal vars) (names []string) {
	const most = 200
	for name := range env {
		if journal.OriginOf(name, env, terminal) == origin && spelledWith(name, 128, "_") && !incidental(name) && !words(env[givenVar]).has(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names[:min(len(names), most)]
}

func incidental(name string) bool {
	return incidentalEnv.has(name) || incidentalPrefixes.some(func(p string) bool { return strings.HasPrefix(name, p) })
}

func toolchain(dir string, env vars) map[string]string {
	if env["PATH"] == "" {
		return nil
	}
	// With `PATH=bin:$PATH agent`, bin is meant as seen from the launch's folder.
	folders := filepath.SplitList(env["PATH"])
	for i, folder := range folders {
		folders[i] = absolute(dir, folder)
	}
	found := map[string]string{"PATH": strings.Join(folders, string(filepath.ListSeparator))}
	for name := range strings.FieldsSeq(string(toolchainEnv)) {
		if value := env[name]; value != "" && !holdsSecret(value) {
			found[name] = value
		}
	}
	return found
}

// TerminalEnv is the environment with which the terminal that pid is on began.
// It is empty if that can't be read.
func (h Host) TerminalEnv(pid int) map[string]string {
	self, ok := h.processes().lookup(pid)
	var above []process
	for p := self; ok && p.TTY == self.TTY && len(above) < deepestAncestry; {
		p, ok = h.processes().lookup(p.Parent)
		if ok {
			above = append(above, p)
		}
	}
	return h.terminalEnv(self.TTY, above)
}

// terminalEnv reads the terminal's first process if that is a plain shell. A
// command has the variables of whoever asked for it, so then it reads what made
// the terminal. above is as in a run.
func (h Host) terminalEnv(tty uint64, above []process) vars {
	n := len(above)
	if n == 0 || tty == 0 || above[n-1].TTY == tty {
		return nil
	}
	if n > 1 && shells.has(above[n-2].name()) && !slices.ContainsFunc(above[n-2].args, func(arg string) bool { return !words("-l -i --login").has(arg) }) {
		if env := h.processes().environ(above[n-2].ID.PID); len(env) > 0 { // macOS hides that of its own shells
			return parseVars(env)
		}
	}
	return parseVars(h.processes().environ(above[n-1].ID.PID))
}
