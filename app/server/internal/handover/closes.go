package handover

import (
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// RestoreCloses journals the closes that the last server could not save. It runs at the launch,
// and returns the layout without those panes.
func (h *Handover) RestoreCloses(saved snapshot.Layout, running []keeper.Held) snapshot.Layout {
	for _, held := range running {
		n, _ := readNote(held.Note)
		for _, pane := range n.Closed {
			if h.store.Record(journal.Event{Kind: journal.PaneClosed, Pane: pane}) {
				saved = saved.Without(h.store.IsClosed)
				saved.NextPane = max(saved.NextPane, numberAfter(pane)) // its opening may have been refused too
				h.store.ReleaseGuard()
				h.noteCloseIfRefused(pane) // the disk may still be full
			}
		}
	}
	return saved
}

// noteCloseIfRefused puts a close in every note, since any of the other panes may be the next to go.
func (h *Handover) noteCloseIfRefused(pane string) {
	h.store.Read(func(store.Disk) loop.Step {
		return func() {
			if h.store.SaveError() == nil || !h.store.IsClosed(pane) {
				return
			}
			h.unsavedCloses = append(h.unsavedCloses, pane)
			for _, p := range h.mux.Panes() {
				h.outdated[p.ID()] = true
			}
		}
	})
}
