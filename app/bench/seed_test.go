//go:build linux

package main

import (
	"testing"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

func TestTheSeedHoldsWhatThePickerRowsClaim(t *testing.T) {
	dir := t.TempDir()
	if err := seed(t.TempDir(), dir, 8, 20); err != nil {
		t.Fatal(err)
	}
	db, err := journal.OpenReadOnly(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	layout, _, err := snapshot.NewStore(db).Current()
	if want := (snapshot.Richness{Panes: 8, Workspaces: 2, Agents: 4}); err != nil || layout.Richness() != want {
		t.Errorf("the layout has %+v, %v; want %+v", layout.Richness(), err, want)
	}
	sessions, err := db.Sessions()
	open := 0
	for _, s := range sessions {
		if s.Open() {
			open++
		}
	}
	if err != nil || len(sessions) != 24 || open != 4 {
		t.Errorf("%d sessions, %d of them open, %v; want 24 and 4", len(sessions), open, err)
	}
}
