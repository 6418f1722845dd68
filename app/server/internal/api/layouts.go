package api

import (
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/snapshot"
)

// layouts serves the requests about snapshots and imports.
type layouts struct{ history *history.History }

func (ls layouts) importLayout(r *request, foreign snapshot.Layout) {
	added, err := ls.history.Import(foreign, nil)
	r.finish(wire.Reply{Added: added}, err)
}

func (ls layouts) restore(r *request, s wire.Snapshot) {
	ls.history.Restore(s.Ref, s.Workspace, nil, func(added snapshot.Richness, err error) { r.finish(wire.Reply{Added: added}, err) })
}

func (ls layouts) save(r *request, s wire.Snapshot) {
	ls.history.Save(s.Ref, func(id string, err error) { r.finish(wire.Reply{ID: id}, err) })
}

func (ls layouts) delete(r *request, s wire.Snapshot) { ls.history.Delete(s.Ref, r.answer) }
