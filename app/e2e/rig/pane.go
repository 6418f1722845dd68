package rig

import (
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/wire"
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
	read := func() string { return m.capture(id) }
	p := Pane{screen: screen{t: m.t, name: "pane " + id, read: read}, ID: id, m: m}
	p.enter = p.Enter
	return p
}

// capture sends the request of `paneward capture` itself: steps poll it, and a process
// for each try is slow. A pane that cannot be read shows why, since it may be about to appear.
func (m *Machine) capture(id string) string {
	server, shown := remote.At(m.State()), make(chan string, 1)
	go func() {
		var text strings.Builder
		if err := server.Capture(wire.Capture{Pane: id}, &text); err != nil {
			text.WriteString("paneward: " + err.Error() + "\n")
		}
		shown <- text.String()
	}()
	select {
	case text := <-shown:
		return text
	case <-time.After(2 * Patience):
		m.t.Errorf("the server never answered a capture of %s", id)
		return ""
	}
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

// ExpectInbox waits until the pane is in the inbox for that reason, with a detail that holds the text.
func (p Pane) ExpectInbox(reason, text string) (found InboxItem) {
	p.t.Helper()
	var items []InboxItem
	if !poll(func() bool {
		items = JSON[[]InboxItem](p.m, "inbox")
		return slices.ContainsFunc(items, func(item InboxItem) bool {
			found = item
			return item.Pane == p.ID && item.Reason == reason && strings.Contains(item.Detail, text)
		})
	}) {
		p.t.Fatalf("%s was never %s with %q in the inbox: %+v\n%s", p.name, reason, text, items, framed(p.Text()))
	}
	return found
}
