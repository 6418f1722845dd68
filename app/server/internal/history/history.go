// Package history brings panes back, or in: from a snapshot, another tool or an
// archived task, or by undoing a close. It adds to the present layout, and ends nothing.
package history

import (
	"errors"
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/snapshot"
)

// History has no state of its own: snapshots are on disk, and closes with the layout.
type History struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	layout   *layout.Layout
	viewers  *viewers.Viewers
	mux      *mux.Mux
	imports  *imports.Imports
	resumes  *recovery.Resumes
}

// New returns the history.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, lay *layout.Layout, v *viewers.Viewers,
	mx *mux.Mux, im *imports.Imports, r *recovery.Resumes) *History {
	return &History{loop: l, machine: m, settings: s, store: st, layout: lay, viewers: v, mux: mx, imports: im, resumes: r}
}

// Import adds another tool's panes, but for those that came with an earlier import.
// The viewer shownTo, unless it is nil, goes to them.
func (h *History) Import(foreign snapshot.Layout, shownTo *viewers.Viewer) (added snapshot.Richness, err error) {
	foreign = importer.Result{Layout: foreign}.Without(h.layout.Imported()).Layout
	if len(foreign.Panes) == 0 {
		return added, nil
	}
	if err := errors.Join(foreign.Validate(), h.layout.RoomFor(len(foreign.Panes))); err != nil {
		return added, err
	}
	h.layout.NoteImported(foreign.Imported)
	h.loop.Emit(change.LayoutImported{})
	return h.add(foreign, shownTo), nil
}

// Return brings back the panes that an archive closed, and tells which to focus. Their conversations resume once they are visited.
func (h *History) Return(saved snapshot.Layout, done loop.Answer) {
	h.store.Read(func(disk store.Disk) loop.Step {
		sessions := sessionsOf(saved, disk)
		return func() {
			if err := h.layout.RoomFor(len(saved.Panes)); err != nil {
				done.Fail(err)
				return
			}
			for _, s := range sessions {
				h.store.Recall(s)
			}
			added, _, _ := h.place(saved, journal.Interrupted, journal.Closed)
			h.mux.EnsureWorkspace(h.settings.Home())
			focus := added.Dock.Focus
			if len(added.Workspaces) > 0 {
				focus = added.Workspaces[0].Focus
			}
			done(loop.Result{Pane: focus})
		}
	})
}

func sessionsOf(saved snapshot.Layout, disk store.Disk) (sessions []journal.Session) {
	for _, p := range saved.Panes {
		if s, found := disk.Lookup(p.Session); found {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// place adds a layout under new ids, and gives its panes back their sessions, unless another pane has those by now.
// It counts the sessions given back, and queues those whose phase is among resuming.
func (h *History) place(saved snapshot.Layout, resuming ...journal.Phase) (added snapshot.Layout, sessions int, queued []journal.Session) {
	added = h.layout.AddSaved(saved)
	h.mux.AddSaved(added.Panes)
	for _, p := range added.Panes {
		s, known := h.store.Session(p.Session)
		if !known || !restore.Returns(s, h.mux.Pane(s.Pane) != nil) {
			continue
		}
		sessions++
		h.store.Record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.ID})
		if slices.Contains(resuming, s.Phase) {
			h.store.Record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			s.Pane = p.ID
			queued = append(queued, s)
		}
	}
	return added, sessions, queued
}

// add is place for a snapshot or an import, where what the user ended or closed waits behind the banner.
func (h *History) add(saved snapshot.Layout, shownTo *viewers.Viewer) snapshot.Richness {
	saved, sessions, queued := h.place(saved, journal.Interrupted)
	added := saved.Richness()
	added.Agents = sessions
	h.mux.EnsureWorkspace(h.settings.Home())
	if w := h.layout.Workspace(saved.Current); w != nil && shownTo != nil {
		h.viewers.Focus(shownTo, w.Focus())
	}
	if h.viewers.Any() {
		h.resumes.StartFirst(queued)
	}
	h.imports.Follow()
	return added
}
