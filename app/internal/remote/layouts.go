package remote

import (
	"errors"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// Import adds another tool's layout. It starts the server if need be.
func (s Server) Import(layout snapshot.Layout) error {
	_, err := s.startAndAsk(wire.Encode(wire.KindImport, layout))
	return err
}

// RestoreSnapshot adds a saved layout's workspaces, and counts what came. It starts the server if need be.
func (s Server) RestoreSnapshot(which wire.Snapshot) (snapshot.Richness, error) {
	got, err := s.startAndAsk(wire.Encode(wire.KindRestoreSnapshot, which))
	return got.Added, err
}

// SaveSnapshot keeps the present layout under a name: with no server, the one saved last.
func (s Server) SaveSnapshot(name string) (Created, error) {
	return createdBy(s.askOrWrite(wire.Encode(wire.KindSaveSnapshot, wire.Snapshot{Ref: name}), func(store *journal.Store) (wire.Reply, error) {
		history := snapshot.NewStore(store)
		saved, _, err := history.Current()
		if errors.Is(err, snapshot.ErrNotFound) {
			return wire.Reply{}, errors.New("there is no layout to save yet; run paneward first")
		}
		if err != nil {
			return wire.Reply{}, err
		}
		entry, err := history.SaveNamed(name, saved, time.Now())
		return wire.Reply{ID: entry.ID}, err
	}))
}

// DeleteSnapshot deletes a saved layout by id or name, with or without a server.
func (s Server) DeleteSnapshot(ref string) error {
	_, err := s.askOrWrite(wire.Encode(wire.KindDeleteSnapshot, wire.Snapshot{Ref: ref}), func(store *journal.Store) (wire.Reply, error) {
		return wire.Reply{}, snapshot.NewStore(store).Delete(ref)
	})
	return err
}
