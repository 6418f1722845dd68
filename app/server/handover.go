package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/snapshot"
)

// note is what the keeper holds for the next server about a running pane. It
// is one line of JSON, followed after a restart by the screen. A newer server
// reads an older one's notes, so fields are added and never changed.
type note struct {
	Role    role            `json:"role"`
	Modes   vt.Modes        `json:"modes"`
	Name    journal.Name    `json:"name,omitzero"`
	Hosted  bool            `json:"hosted,omitempty"`
	Agent   journal.Process `json:"agent,omitzero"`
	Heard   bool            `json:"heard,omitempty"`
	Status  hooks.Status    `json:"status,omitempty"`
	Doubted journal.Process `json:"doubted,omitzero"`
	// Unsent is input that the process had not taken yet.
	Unsent []byte `json:"unsent,omitempty"`
}

func (p *slot) note(unsent []byte) []byte {
	line, _ := json.Marshal(note{Role: p.role, Modes: p.screen.Terminal().Modes(), Name: p.name, Hosted: p.hosted, // plain data cannot fail
		Agent: p.agent.owner, Heard: p.agent.heard, Status: p.agent.status, Doubted: p.doubted, Unsent: unsent})
	return append(line, '\n')
}

func (m *model) leaveNote(p *slot) {
	if p.process != nil {
		m.keeper.SetNote(p.id, p.note(nil))
	}
}

// idleScreen is what a pane with no process shows. A restart carries these in its parcel.
type idleScreen struct {
	Cols int    `json:"cols"`
	Rows int    `json:"rows"`
	Dump []byte `json:"dump"`
}

// handOver lets go of every process, and leaves its whole screen for the next
// server. It returns the other screens, if there are any, as a parcel.
func (m *model) handOver() (parcel []byte) {
	idle := map[string]idleScreen{}
	for _, p := range m.panes {
		switch {
		case p.process != nil:
			unsent := p.screen.Release()
			m.keeper.SetNote(p.id, slices.Concat(p.note(unsent), p.screen.Terminal().Dump()))
		case p.screen != nil:
			cols, rows := p.screen.Terminal().Size()
			idle[p.id] = idleScreen{cols, rows, p.screen.Terminal().Dump()}
		}
	}
	if len(idle) > 0 {
		parcel, _ = json.Marshal(idle) // plain data cannot fail
	}
	return parcel
}

// adoptIdle leaves the panes that had no process as the last server had them.
func (m *model) adoptIdle(saved snapshot.Layout, parcel []byte) {
	var screens map[string]idleScreen
	_ = json.Unmarshal(parcel, &screens) // a crash leaves none
	for _, was := range saved.Panes {
		p := m.panes[was.ID]
		if p.phase != deferred {
			continue
		}
		if was.Exited {
			p.phase, p.problem = exited, was.Exit
		}
		if screen, ok := screens[p.id]; ok {
			m.giveScreen(p, screen.Cols, screen.Rows)
			p.screen.Terminal().Write(screen.Dump)
		}
	}
}

const textLost = "paneward: this pane's text was lost in a crash of the server; its process still runs\r\n"

// adopt takes over a process that outlived the last server.
func (m *model) adopt(held keeper.Held, crashes int) {
	if m.state.IsClosed(held.Pane) {
		held.Process.HangUp()
		return
	}
	p := m.panes[held.Pane]
	line, screen, _ := bytes.Cut(held.Note, []byte("\n"))
	if crashes > 1 {
		screen = nil // it may be what the servers die of
	}
	var n note
	_ = json.Unmarshal(line, &n) // without one, the pane starts from the defaults

	m.giveScreen(p, held.Cols, held.Rows)
	if terminal := p.screen.Terminal(); len(screen) > 0 {
		terminal.Write(screen)
	} else {
		if n.Agent.PID == 0 && !n.Modes.AltScreen { // the others repaint
			terminal.Write([]byte(textLost))
		}
		terminal.SetModes(n.Modes)
	}
	p.role, p.name, p.hosted, p.claimed = cmp.Or(n.Role, shellRole), n.Name, n.Hosted, true
	p.agent = agent{owner: n.Agent, heard: n.Heard, status: n.Status, seenAt: m.started}
	if s, _ := m.state.Carried(p.id); s.Phase == journal.Live && !s.Resuming {
		p.agent.owner, p.hosted = s.Owner, true // the journal may be ahead of the note
	}
	m.watch(p.agent.owner)
	_, _ = p.screen.Write(n.Unsent) // it fitted before
	tty, _ := proc.Device(held.Process.TTY())
	m.attach(p, held.Process, tty)
	m.outlastGoodbye(p, n.Doubted)
	m.outlastGoodbye(p, n.Agent) // it may have left while there was no server
	if len(screen) == 0 {
		p.screen.Nudge()
	}
}
