//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// seed leaves the state of a machine that died an hour into its work, with four
// panes to a workspace and a conversation in every second pane.
func seed(home, stateDir string, panes, past int) error {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return err
	}
	db, _, err := journal.Open(stateDir)
	if err != nil {
		return err
	}
	defer db.Close()
	began := time.Now().Add(-time.Hour)
	if err := db.NoteStart(began); err != nil {
		return err
	}

	var changes []journal.Change
	report := func(n int, pane string, kinds ...journal.Kind) journal.Key {
		state, key := journal.NewState(nil, nil), journal.Key{Agent: "claude", ID: sessionID(n)}
		for _, kind := range kinds {
			if change, ok := state.Apply(journal.Event{
				Kind: kind, At: began.Add(time.Duration(len(changes)) * time.Millisecond), Key: key, Pane: pane,
				Owner:  journal.Process{PID: 100 + n, Start: 1, Boot: "an earlier boot"},
				Launch: journal.Launch{Argv: []string{"claude", "--effort", "low"}, Dir: home},
				Mode:   "auto", Transcript: transcriptPath(home, n),
			}); ok {
				changes = append(changes, change)
			}
		}
		return key
	}
	for n := range past {
		report(panes+n, fmt.Sprint("p", 1+n%panes), journal.Started, journal.Prompted, journal.Quit, journal.Exited)
	}

	layout := snapshot.Layout{Current: "w1", NextPane: panes + 1, NextWorkspace: panes/4 + 1}
	for n := range panes {
		pane := snapshot.Pane{ID: fmt.Sprint("p", n+1), Dir: home}
		if n%2 == 0 {
			pane.Session = report(n, pane.ID, journal.Started, journal.Prompted)
			line := fmt.Sprintf(`{"type":"user","message":{"role":"user","content":"Task %d"},"entrypoint":"cli","cwd":%q,"sessionId":%q}`, n, home, sessionID(n))
			if err := writeFile(transcriptPath(home, n), line+"\n"); err != nil {
				return err
			}
		}
		layout.Panes = append(layout.Panes, pane)
	}
	for four := range slices.Chunk(layout.Panes, 4) {
		column := func(i int) *split.Node {
			return split.Join(split.Column, 0.5, split.Leaf(four[i].ID), split.Leaf(four[i+1].ID))
		}
		layout.Workspaces = append(layout.Workspaces, snapshot.Workspace{
			ID: fmt.Sprint("w", len(layout.Workspaces)+1), Tree: split.Join(split.Row, 0.5, column(0), column(2)), Focus: four[0].ID,
		})
	}

	if err := db.Commit(changes...); err != nil {
		return err
	}
	start, err := snapshot.NewStore(db).Begin(began)
	if err != nil {
		return err
	}
	if _, err := start.Saver.Save(layout, time.Now()); err != nil {
		return err
	}
	return db.NoteAlive(time.Now())
}
