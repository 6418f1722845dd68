//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

func picker(row string, panes, past int) func(*session) figures {
	return func(s *session) figures {
		s.check(seed(s.home, s.path(volatile+"/paneward"), panes, past))
		unix.Sync() // or the launch's first commit would wait for the seed's files
		s.launch()
		s.expect("", "Recover sessions")
		took := time.Since(s.started)
		s.pause(time.Second)
		return figures{row: millis(took), row + "-memory": memoryMB(s.processes())}
	}
}

// listSessions times `paneward sessions` until it has printed a screenful, as into a pager.
func listSessions(s *session) figures {
	s.check(seed(s.home, s.path(volatile+"/paneward"), 100, 50_000))
	var times []float64
	for range 3 * s.runs {
		list := s.command(subject, "sessions")
		out, err := list.StdoutPipe()
		began := time.Now()
		if s.check(errors.Join(err, list.Start())); s.err != nil {
			return nil
		}
		for lines, seen := bufio.NewScanner(out), 0; seen < termRows; seen++ {
			if !lines.Scan() {
				s.check(fmt.Errorf("sessions printed only %d lines", seen))
			}
		}
		times = append(times, millis(time.Since(began)))
		_, _ = list.Process.Kill(), list.Wait() // the pager was quit
	}
	return figures{"sessions": median(times)}
}

func sessionID(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

var notInFolderName = regexp.MustCompile(`[^A-Za-z0-9]`)

// transcriptPath is that of a Claude Code that was started in its home folder.
func transcriptPath(home string, n int) string {
	return filepath.Join(home, ".claude/projects", notInFolderName.ReplaceAllString(home, "-"), sessionID(n)+".jsonl")
}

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
