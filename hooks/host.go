package hooks

import "github.com/paneward/paneward/pane/proc"

// Host is the machine as one paneward process sees it. Its methods do I/O and
// are safe to call at the same time.
type Host struct {
	Home     string
	StateDir string
	// Script is the path that agents run, with their name as its argument.
	Script string
	// Env is this process's environment, as NAME=value.
	Env []string
	// Launchers are the wrappers declared in the config.
	Launchers []Launcher

	table processTable // the real one if nil
	// likely is the agent whose hook runs. It is asked first, so that the others' manifests are seldom read.
	likely *Agent
}

// command is the text of an agent's hook. It must never change: an agent may ask
// the user to trust it again if it does, and uninstall finds it by its text.
func (h Host) command(agent string) string { return shellQuote(h.Script) + " " + agent }

func (h Host) processes() recognizer {
	if h.table == nil {
		return recognizer{system{}, h.likely}
	}
	return recognizer{h.table, h.likely}
}

// processTable inspects processes. What can't be read comes back empty.
type processTable interface {
	lookup(pid int) (process, bool)
	children(pid int) []proc.Info
	environ(pid int) []string
	cwd(pid int) string
	exe(pid int) string
	openFiles(pid int) []string
	device(tty string) uint64
	// readsLines reports whether a terminal passes on nothing before Enter.
	readsLines(tty string) bool
	// tmux runs a tmux command with the program, folder and environment of the process like, and returns its output.
	tmux(like int, args ...string) string
}

type process struct {
	proc.Info
	argv []string
	program
	// agent is the one that it runs, if any.
	agent *Agent
}

type system struct{}

func (system) lookup(pid int) (process, bool) {
	info, err := proc.Lookup(pid)
	if err != nil {
		return process{}, false
	}
	argv := orZero(proc.Argv(pid))
	return process{Info: info, argv: argv, program: programOf(argv)}, true
}

func (system) children(pid int) []proc.Info { return proc.Children(pid) }
func (system) environ(pid int) []string     { return orZero(proc.Environ(pid)) }
func (system) cwd(pid int) string           { return orZero(proc.Cwd(pid)) }
func (system) exe(pid int) string           { return orZero(proc.Exe(pid)) }
func (system) openFiles(pid int) []string   { return orZero(proc.OpenFiles(pid)) }
func (system) device(tty string) uint64     { return orZero(proc.Device(tty)) }
func (system) readsLines(tty string) bool   { return proc.ReadsLines(tty) }

func orZero[T any](value T, err error) T {
	if err != nil {
		var zero T
		return zero
	}
	return value
}
