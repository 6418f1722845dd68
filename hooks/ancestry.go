package hooks

import (
	"os"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

const (
	// An agent starts its hook itself or through `sh -c`; a user may add a script and a relay.
	stepsAboveHook  = 4
	deepestAncestry = 32
	// relays only run a command and wait for it.
	relays words = "timeout gtimeout setsid flock time"
)

// run is one running agent.
type run struct {
	agent *Agent
	// layers are the agent's own processes: the one that does the work, then
	// those that only started it, such as its npm launcher.
	layers []process
	// above are the ancestors on the agent's terminal or on none, nearest
	// first, and then the first that is on another: whatever made the terminal.
	above []process
	// env and command are those of the innermost layer.
	env     vars
	command command
	// presumed means that nothing but its hook says which agent this is.
	presumed bool
}

func (r *run) inner() process { return r.layers[0] }
func (r *run) outer() process { return r.layers[len(r.layers)-1] }

// reveal gives a run the arguments that its process has overwritten.
func (r *run) reveal(args []string) {
	r.layers[0].args, r.command = args, r.agent.grammar().parse(args)
}

// printing reports whether an agent that hides its arguments is in print mode. Any other takes its keys one by one.
func (h Host) printing(r *run) bool {
	tty := r.env[ttyVar]
	return r.agent.spec.Retitles && h.processes().device(tty) == r.inner().TTY && h.processes().readsLines(tty)
}

// caller finds the agent that ran a's hook, whose parent is pid, or else nil.
func (h Host) caller(a *Agent, pid int) *run {
	for range stepsAboveHook + 1 {
		switch p, ok := h.processes().lookup(pid); {
		case !ok:
			return nil
		case p.agent != nil:
			return h.trace(p)
		case p.isShell(), relays.has(p.name()):
			pid = p.Parent
		default:
			return h.presume(a, p)
		}
	}
	return nil
}

// presume takes a pane's own program for the agent whose hook it runs, as a
// link or a build under another name would otherwise go unprotected.
func (h Host) presume(a *Agent, p process) *run {
	p.agent = a
	r := h.trace(p)
	r.presumed = len(r.layers) == 1
	if h.pane(r) == "" || h.nested(r) {
		return nil
	}
	return r
}

// trace describes the run whose innermost process is p.
func (h Host) trace(p process) *run {
	r := &run{agent: p.agent, layers: []process{p}, env: parseVars(h.processes().environ(p.ID.PID))}
	r.command = r.agent.grammar().parse(p.args)
	for range deepestAncestry {
		parent, ok := h.processes().lookup(p.Parent)
		if !ok {
			break
		}
		if len(r.above) == 0 && h.sameRun(parent, p) {
			r.layers = append(r.layers, parent)
		} else {
			r.above = append(r.above, parent)
		}
		if parent.TTY != r.inner().TTY {
			break
		}
		p = parent
	}
	return r
}

// sameRun tells an agent's launcher, which passes its arguments on to another
// program, from an agent that has started a second one as a tool.
func (h Host) sameRun(parent, child process) bool {
	a := child.agent
	if a == nil || parent.agent != a || parent.TTY != child.TTY || parent.Group != child.Group {
		return false
	}
	table, up, down := h.processes(), parent.ID.PID, child.ID.PID
	if parent.interpreter != "" && parent.path != child.path {
		return !slices.ContainsFunc(parent.args, func(arg string) bool { return !slices.Contains(child.args, arg) })
	}
	// What is left is a version manager's shim, a relaunch or a subshell.
	return slices.Equal(parent.args, child.args) &&
		(a.spec.Respawns || table.exe(up) != table.exe(down) || slices.Equal(table.environ(up), table.environ(down)))
}

// nested reports whether another agent started this one.
func (h Host) nested(r *run) bool {
	tty, paneTTY := r.inner().TTY, h.processes().device(r.env[ttyVar])
	direct := true // only shells in between
	for _, p := range r.above {
		if p.agent != nil && (direct || p.TTY != 0 && (p.TTY == tty || p.TTY == paneTTY)) {
			return true
		}
		direct = direct && p.isShell()
	}
	if paneTTY == 0 || paneTTY == tty || len(r.above) == 0 {
		return false
	}
	// The pane's agent may have made this terminal for a tool.
	p, ok := r.above[len(r.above)-1], true
	for i := 0; ok && i < deepestAncestry; i++ {
		p, ok = h.processes().lookup(p.Parent)
		if p.TTY == paneTTY && p.agent != nil {
			return true
		}
	}
	return false
}

const (
	paneVar  = "PANEWARD_PANE"
	ttyVar   = "PANEWARD_TTY"
	stateVar = "PANEWARD_STATE_DIR"
)

// pane names the pane whose terminal the agent is on. Variables alone prove
// nothing, as daemons and other terminals inherit them. They are read from the
// agent because the hook script overwrites the state folder with its own.
func (h Host) pane(r *run) string {
	tty := r.inner().TTY
	if tty == 0 {
		return ""
	}
	if h.processes().device(r.env[ttyVar]) == tty && sameFolder(r.env[stateVar], h.StateDir) {
		return r.env[paneVar]
	}
	pane := r.env["TMUX_PANE"]
	if len(r.above) == 0 || !strings.HasPrefix(pane, "%") || !spelledWith(pane, 16, "%") {
		return ""
	}
	_, pid := tmuxServer(r.env)
	if server := r.above[len(r.above)-1]; server.ID.PID == pid {
		return journal.TmuxPane(journal.Process(server.ID), pane)
	}
	return ""
}

func sameFolder(a, b string) bool {
	return a == b || os.SameFile(orZero(os.Stat(a)), orZero(os.Stat(b)))
}
