package dialogs

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/journal"
)

// States keeps open lists of conversations up to date, since agents go on working behind them.
type States struct {
	Store     *store.Store
	Labels    labels.Labels
	Terminals *terminal.List
}

// stateList is a dialog that shows the states of sessions.
type stateList interface {
	SetState(agent, id, state string) (news bool)
}

// Handle passes on each state that may have changed.
func (d States) Handle(c change.Change) {
	switch c := c.(type) {
	case change.StatusChanged:
		d.showPane(c.Pane)
	case change.AttentionChanged:
		d.showPane(c.Pane)
	case change.SessionsChanged:
		for _, s := range c.Put {
			d.show(s)
		}
	}
}

func (d States) showPane(pane string) {
	if s, carried := d.Store.Carried(pane); carried {
		d.show(s)
	}
}

func (d States) show(s journal.Session) {
	for _, t := range d.Terminals.All() {
		if list, ok := t.Dialog.Current().(stateList); ok && list.SetState(s.Agent, s.ID, stateOf(s, d.Labels)) {
			t.Dialog.Refresh()
		}
	}
}

// stateOf is the status of a live session's agent, if that is known, and else the session's phase.
func stateOf(s journal.Session, l labels.Labels) string {
	if s.Phase == journal.Live {
		return cmp.Or(string(l.Status(s.Pane)), string(s.Phase))
	}
	return string(s.Phase)
}
