package history

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// List gets the snapshots, the newest first.
func (h *History) List(then func([]snapshot.Entry, error)) {
	h.store.Read(func(disk store.Disk) loop.Step {
		entries, err := disk.Snapshots.List()
		return func() { then(entries, err) }
	})
}

// Get gets one snapshot's layout.
func (h *History) Get(ref string, then func(snapshot.Layout, error)) {
	disk := h.store.Disk()
	h.loop.Do(func() loop.Step {
		_, saved, err := disk.Snapshots.Get(ref)
		return func() { then(saved, err) }
	})
}

// Save keeps the present layout under a name.
func (h *History) Save(name string, then func(id string, err error)) {
	present := h.mux.Snapshot()
	h.store.Write(func(disk store.Disk) loop.Step {
		entry, err := disk.Snapshots.SaveNamed(name, present, time.Now())
		return func() {
			h.loop.Emit(change.SnapshotsChanged{})
			then(entry.ID, err)
		}
	})
}

// Delete removes a snapshot.
func (h *History) Delete(ref string, done loop.Answer) {
	h.store.Write(func(disk store.Disk) loop.Step {
		err := disk.Snapshots.Delete(ref)
		return func() {
			h.loop.Emit(change.SnapshotsChanged{})
			done(loop.Result{Err: err})
		}
	})
}

// Restore adds a snapshot, or one workspace of it, after archiving the present layout.
// The viewer shownTo, unless it is nil, goes there.
func (h *History) Restore(ref, workspace string, shownTo *viewers.Viewer, then func(added snapshot.Richness, err error)) {
	home := h.settings.Home()
	h.restore(ref, shownTo, then, func(saved, _ snapshot.Layout) (snapshot.Layout, error) {
		if workspace == "" {
			return saved, nil
		}
		return restore.OneWorkspace(saved, workspace, home)
	})
}

// RestoreNotOpen is Restore for those of a snapshot's workspaces that are not open already.
func (h *History) RestoreNotOpen(ref string, shownTo *viewers.Viewer, then func(added snapshot.Richness, err error)) {
	h.restore(ref, shownTo, then, restore.NotOpen)
}

// AlreadyOpen lists what RestoreNotOpen would skip of a layout, by workspace id.
func (h *History) AlreadyOpen(saved snapshot.Layout) map[string]bool {
	return restore.AlreadyOpen(saved, h.mux.Snapshot())
}

// restore adds the part of a snapshot that pick returns.
func (h *History) restore(ref string, shownTo *viewers.Viewer, then func(snapshot.Richness, error),
	pick func(saved, present snapshot.Layout) (snapshot.Layout, error)) {
	present := h.mux.Snapshot()
	h.store.Write(func(disk store.Disk) loop.Step {
		// Reading comes first, as archiving may rotate the entry out.
		_, saved, err := disk.Snapshots.Get(ref)
		if err == nil {
			saved, err = pick(saved, present)
		}
		if err == nil {
			err = disk.Snapshots.Archive(present, time.Now())
		}
		sessions := sessionsOf(saved, disk)
		return func() {
			if err := cmp.Or(err, h.layout.RoomFor(len(saved.Panes))); err != nil {
				then(snapshot.Richness{}, err)
				return
			}
			for _, s := range sessions {
				h.store.Recall(s)
			}
			then(h.add(saved, shownTo), nil)
		}
	})
}
