package history

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// Reopen undoes the last close, and returns the pane to focus. The conversations resume once they are visited.
func (h *History) Reopen() (focus string, err error) {
	panes, focus, err := h.layout.Reopen()
	h.mux.AddSaved(panes)
	for _, p := range panes {
		if s, known := h.store.Session(p.Session); known && s.Phase == journal.Closed && s.Resumable {
			h.store.Record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.ID})
			h.store.Record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			h.holdUntilGone(p.ID, s.Owner)
		}
	}
	return focus, err
}

// holdUntilGone keeps a reopened pane from resuming while its old agent is still on its way out.
func (h *History) holdUntilGone(id string, owner journal.Process) {
	release := h.resumes.Hold(id)
	h.loop.Do(func() loop.Step {
		machine.WaitFor(h.machine, 2*pane.Grace, owner)
		return release
	})
}
