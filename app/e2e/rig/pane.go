package rig

import (
	"github.com/paneward/paneward/app/e2e/script"
)

// Pane is a pane as a script reaches it, through paneward's commands. It need
// not be on any terminal's screen, and stays good across a crash.
type Pane struct {
	screen
	ID string
	m  *Machine
}

// Pane returns the pane with this id.
func (m *Machine) Pane(id string) Pane {
	// A pane that cannot be read shows why, since it may be about to appear.
	read := func() string { r := m.Try("capture", id); return r.Stdout + r.Stderr }
	return Pane{screen: screen{t: m.t, name: "pane " + id, read: read}, ID: id, m: m}
}

// NewWorkspace runs `paneward new` and returns the pane.
func (m *Machine) NewWorkspace(args ...string) Pane {
	m.t.Helper()
	return m.Pane(m.Run(append([]string{"new"}, args...)...))
}

// Split runs `paneward split` on this pane and returns the new one.
func (p Pane) Split(args ...string) Pane {
	p.t.Helper()
	return p.m.Pane(p.m.Run(append([]string{"split", "--pane", p.ID}, args...)...))
}

// Enter types a line and Enter.
func (p Pane) Enter(line string) {
	p.t.Helper()
	p.m.Run("send", "--enter", "--", p.ID, line)
}

// Say gives the stand-in a prompt, and waits for the reply that lists these marks.
func (p Pane) Say(prompt string, marks ...string) {
	p.t.Helper()
	p.Enter(prompt)
	p.Expect(script.Reply(marks...))
}

// Converse starts a stand-in at the pane's shell, prompts it once with
// MARK-mark, and returns its session's id.
func (p Pane) Converse(command, mark string) string {
	p.t.Helper()
	p.Expect(Prompt)
	p.Enter(command)
	id := p.SessionID()
	p.Say("hello MARK-"+mark, mark)
	return id
}

// Info returns what ls says of the pane, or the zero PaneInfo.
func (p Pane) Info() PaneInfo {
	p.t.Helper()
	for _, info := range p.m.Ls().Panes() {
		if info.ID == p.ID {
			return info
		}
	}
	return PaneInfo{}
}

// ExpectState waits until the pane is running, deferred, exited or failed.
func (p Pane) ExpectState(state string) {
	p.t.Helper()
	EventuallyEqual(p.t, "the state of "+p.name, func() string { return p.Info().State }, state)
}

// ExpectStatus waits until the pane's agent is working, blocked or idle.
func (p Pane) ExpectStatus(status string) {
	p.t.Helper()
	EventuallyEqual(p.t, "the status in "+p.name, func() string { return p.Info().Agent.Status }, status)
}
