package attention

import (
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// saved is the mark that a pane would have if everything died now. A crash gives
// no warning, so a turn is saved as cut off from the moment that it begins.
func (a *Attention) saved(pane string) snapshot.Unread {
	if a.midTurn[pane] {
		return snapshot.Unread{Reason: string(CutOff)}
	}
	m := a.marks[pane]
	return snapshot.Unread{Reason: string(m.reason), Since: m.since}
}

// Restore takes up the marks of the last server, once its processes have been adopted. None of them is news.
func (a *Attention) Restore(panes []snapshot.Pane) {
	for _, saved := range panes {
		a.restore(saved)
		a.told[saved.ID] = a.Of(saved.ID)
		a.publish(saved.ID)
		a.readTurn(saved.ID)
	}
}

func (a *Attention) restore(saved snapshot.Pane) {
	m := mark{reason: Reason(saved.Unread.Reason), since: saved.Unread.Since}
	s, carried := a.store.Carried(saved.ID)
	switch {
	case m.reason == Blocked || !slices.Contains(Reasons, m.reason):
		return
	case m.reason == Bell:
	case m.reason == Failed && (saved.Exited || !carried):
		m.detail = saved.Exit
	case !carried:
		return
	case m.since.IsZero() && s.Phase == journal.Live: // only the server died
		a.midTurn[saved.ID] = true
		return
	default:
		m.session = s.Key
	}
	if m.reason == CutOff {
		m.detail = cutOffDetail
	}
	if m.since.IsZero() {
		m.since = time.Now()
	}
	a.marks[saved.ID] = m
}
