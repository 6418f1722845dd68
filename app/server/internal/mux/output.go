package mux

import (
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

// GiveScreen gives a pane a blank screen, if it has none yet, and returns its screen.
func (m *Mux) GiveScreen(p *Pane, cols, rows int) *Screen {
	if p.screen != nil {
		return p.screen
	}
	terminal := vt.New(cols, rows, m.settings.Config().History)
	if latest := m.viewers.Latest(); latest != nil {
		terminal.SetPalette(latest.Palette())
	}
	screen := &Screen{loop: m.loop, pane: p.id, turn: m.rewrapTurn}
	screen.Screen = m.machine.NewScreen(terminal, pane.Callbacks{
		Output: func() {
			screen.Repaint()
			m.notePrinting(p, screen)
		},
		Effects: func(e vt.Effects) { m.effects.Post(func() { m.handleEffects(p, e) }) },
		Exit: func(process pane.Process, exit pane.Exit) {
			m.loop.Post(func() {
				m.effects.Flush() // its last words come first
				m.handleExit(p, process, exit)
			})
		},
	})
	p.screen = screen
	return screen
}

// handleEffects passes on what a pane's output asked of the world outside its screen.
func (m *Mux) handleEffects(p *Pane, e vt.Effects) {
	if p.closed {
		return
	}
	if e.Err != nil {
		go m.log.Error("a pane's screen was reset", "pane", p.id, "error", e.Err)
	}
	if e.ModesChanged {
		m.loop.Emit(change.ModesChanged{Pane: p.id})
	}
	for _, status := range e.Statuses {
		m.loop.Emit(change.StatusReported{Pane: p.id, State: status.State, Message: status.Message})
	}
	for _, n := range e.Notifications {
		m.loop.Emit(change.NotificationSent{Pane: p.id, Title: n.Title, Body: n.Body})
	}
	if len(e.Clipboard) > 0 {
		m.loop.Emit(change.TextCopied{Text: string(e.Clipboard)})
	}
	if e.Bell {
		m.loop.Emit(change.BellRang{Pane: p.id})
	}
	if e.TitleChanged {
		m.loop.Emit(change.TitleChanged{Pane: p.id})
	}
}

// Explain prints a line of paneward's own in a pane, for a reason that its banner may have no room for.
func (m *Mux) Explain(p *Pane, text string) {
	cols, rows := m.viewers.PaneSize(p.id)
	screen := m.GiveScreen(p, cols, rows)
	p.blank = false
	screen.resetModes()
	screen.WhenFree(func() { screen.Terminal().Write([]byte("paneward: " + theme.Plain(text) + "\r\n")) })
}

// SetPalette tells every pane the colours and the cell size of the terminal that the user is at.
func (m *Mux) SetPalette(palette vt.Palette) {
	m.eachScreen(func(p *Pane) {
		if news := p.screen.Terminal().SetPalette(palette); len(news) > 0 && p.process != nil {
			_, _ = p.screen.Write(news) // a program that reads nothing needs no news
		}
		p.screen.Resize(p.screen.Terminal().Size()) // its cells may have other pixels
	})
}

// Handle applies a new config to the panes that are open, and undoes a Ctrl-Z.
func (m *Mux) Handle(c change.Change) {
	switch c := c.(type) {
	case change.ConfigLoaded:
		lines := m.settings.Config().History
		m.eachScreen(func(p *Pane) { p.screen.Terminal().SetHistoryLimit(lines) })
	case change.SuspendTyped:
		if p := m.PaneOrPopup(c.Pane); p != nil {
			m.undoSuspend(p)
		}
	}
}

func (m *Mux) eachScreen(use func(*Pane)) {
	for p := range m.panesAndPopups {
		if p.screen != nil {
			p.screen.WhenFree(func() { use(p) })
		}
	}
}
