package rig

import (
	"slices"
	"strconv"
	"syscall"

	"github.com/paneward/paneward/pane/proc"
)

// Tmux is a tmux server of a machine's own. Its socket is the default one
// there, in the machine's scratch folder.
type Tmux struct {
	m *Machine
}

// StartTmux starts a server with one session, "old", whose pane is a shell in
// the project. It skips the test if the host has no tmux.
func (m *Machine) StartTmux() Tmux {
	m.t.Helper()
	m.Need("tmux")
	tmux := Tmux{m}
	config := m.WriteFile(".tmux.conf", "set -s escape-time 0\nset -g default-terminal xterm-256color\n")
	tmux.Run("-f", config, "new-session", "-d", "-s", "old", "-x", "120", "-y", "40")
	return tmux
}

// Run runs a tmux command that must succeed, and returns its output without the last newline.
func (tmux Tmux) Run(args ...string) string {
	tmux.m.t.Helper()
	return tmux.m.succeed(append([]string{"tmux", "-u"}, args...))
}

// Attach opens a terminal on the session.
func (tmux Tmux) Attach() *Terminal {
	tmux.m.t.Helper()
	return tmux.m.OpenWindow(Window{Argv: []string{"tmux", "attach"}})
}

// Kill ends the server as kill-server does, and waits until its panes' processes have gone.
func (tmux Tmux) Kill() {
	tmux.m.t.Helper()
	server := must(strconv.Atoi(tmux.Run("display-message", "-p", "#{pid}")))(tmux.m.t)
	family := []proc.ID{tmux.m.process(server)}
	for _, p := range tmux.m.Processes() {
		if slices.ContainsFunc(family, func(id proc.ID) bool { return id.PID == p.Parent }) {
			family = append(family, p.ID)
		}
	}
	tmux.m.Signal(server, syscall.SIGTERM)
	Eventually(tmux.m.t, "tmux and its panes to end", func() bool { return !slices.ContainsFunc(family, proc.Alive) })
}

// TmuxPane is a pane of a Tmux, which need not be on any terminal's screen.
type TmuxPane struct {
	screen
	ID   string
	tmux Tmux
}

// Pane returns the pane with this id, as in "%0".
func (tmux Tmux) Pane(id string) TmuxPane {
	read := func() string { return tmux.Run("capture-pane", "-p", "-J", "-t", id) }
	p := TmuxPane{screen: screen{t: tmux.m.t, name: "tmux pane " + id, read: read}, ID: id, tmux: tmux}
	p.enter = p.Enter
	return p
}

// Open runs new-window or split-window, and returns the new pane.
func (tmux Tmux) Open(command string, args ...string) TmuxPane {
	tmux.m.t.Helper()
	return tmux.Pane(tmux.Run(append([]string{command, "-P", "-F", "#{pane_id}"}, args...)...))
}

// Enter types a line and Enter.
func (p TmuxPane) Enter(line string) {
	p.t.Helper()
	p.tmux.Run("send-keys", "-t", p.ID, "-l", line+"\r")
}
