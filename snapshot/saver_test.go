package snapshot

import (
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func minute(n int) time.Time { return time.Date(2026, 3, 1, 9, n, 0, 0, time.UTC) }

func openAt(t *testing.T, dir string) *Store {
	t.Helper()
	db, notice, err := journal.Open(dir)
	check(err)
	t.Cleanup(func() { check(db.Close()) })
	wantSame(t, notice, "")
	return NewStore(db)
}

// leftWith is a store whose last launch saved l.
func leftWith(t *testing.T, l Layout) *Store {
	t.Helper()
	s := openAt(t, t.TempDir())
	wantSame(t, must(must(s.Begin(minute(0))).Saver.Save(l, minute(0))), Saved)
	return s
}

func (s *Store) exec(statement string) {
	check(s.db.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statement)
		return err
	}))
}

func wantStored(t *testing.T, s *Store, want Layout) {
	t.Helper()
	wantSame(t, string(must(s.current()).body), string(must(want.encode())))
}

func TestAFirstLaunchStartsFreshAndSaysNothing(t *testing.T) {
	s := openAt(t, t.TempDir())
	start := must(s.Begin(minute(0)))
	wantSame(t, start.Layout, Layout{NextPane: 1, NextWorkspace: 1})
	wantSame(t, start.Notice, "")
	_, _, err := s.Current()
	wantSame(t, errors.Is(err, ErrNotFound), true)
}

func TestUnchangedBytesAreNotSavedAgain(t *testing.T) {
	s := leftWith(t, agents(2))
	start := must(s.Begin(minute(1)))
	wantSame(t, must(start.Saver.Save(start.Layout, minute(2))), Unchanged)
	layout, saved, err := s.Current()
	check(err)
	wantSame(t, layout, agents(2))
	wantSame(t, saved, minute(0))
}

func TestTheGuardHoldsAPoorerLayoutUntilItLetsGo(t *testing.T) {
	for why, letGo := range map[string]func(*Saver) time.Time{
		"five minutes pass": func(s *Saver) time.Time { return s.Expires() },
		"the user acts":     func(s *Saver) time.Time { s.Release(); return minute(11) },
		"it catches up":     func(s *Saver) time.Time { must(s.Save(agents(5), minute(11))); return minute(11) },
	} {
		t.Run(why, func(t *testing.T) {
			s := leftWith(t, agents(5))
			saver := must(s.Begin(minute(10))).Saver
			wantSame(t, saver.Expires(), minute(15))
			sessionless := agents(5)
			sessionless.Panes[0].Session = journal.Key{}
			for _, poorer := range []Layout{{}, shell("/"), agents(4), sessionless} {
				wantSame(t, must(saver.Save(poorer, minute(15).Add(-time.Millisecond))), Held)
				wantStored(t, s, agents(5))
			}
			wantSame(t, must(saver.Save(shell("/"), letGo(saver))), Saved)
			wantStored(t, s, shell("/"))
		})
	}
}

func TestFiveAgentsOutliveLaunchesThatFailToLoadThem(t *testing.T) {
	s := leftWith(t, agents(5))
	for i := range 3 {
		wantSame(t, must(must(s.Begin(minute(i))).Saver.Save(shell("/"), minute(i))), Held)
	}
	wantSame(t, must(s.Begin(minute(3))).Layout, agents(5))
	wantSame(t, len(must(s.List())), 1)
}

func TestAMissingOrUnusableLayoutFallsBackToThePreviousAsBaseline(t *testing.T) {
	for statement, why := range map[string]string{
		`DELETE FROM current_snapshot`:                  "missing",
		`UPDATE current_snapshot SET body = '{"pane'`:   "unusable",
		`UPDATE current_snapshot SET body = '{"a": 1}'`: "unusable",
	} {
		s := leftWith(t, agents(2))
		check(errors.Join(s.Archive(agents(9), minute(1)), s.Archive(agents(3), minute(2)), s.Archive(agents(4), minute(3))))
		s.exec(`UPDATE snapshots SET body = '[]' WHERE panes = 4; ` + statement)

		start := must(s.Begin(minute(4)))
		wantSame(t, start.Layout, agents(3))
		if !strings.Contains(start.Notice, why+", so this is snapshot s2") {
			t.Error(start.Notice)
		}
		wantSame(t, must(start.Saver.Save(agents(2), minute(4))), Held)
		wantSame(t, must(start.Saver.Save(agents(3), minute(4))), Saved)
	}
}

func TestAfterClosingEverythingALaunchStartsFreshAndHistoryHasTheOldLayout(t *testing.T) {
	s := openAt(t, t.TempDir())
	saver := must(s.Begin(minute(0))).Saver
	must(saver.Save(agents(5), minute(0)))
	wantSame(t, must(saver.Save(Layout{Emptied: true, Imported: []string{"cmux:1"}}, minute(1))), Saved)

	start := must(s.Begin(minute(2)))
	wantSame(t, start.Layout, Layout{NextPane: 6, NextWorkspace: 6, Imported: []string{"cmux:1"}})
	wantSame(t, start.Notice, "")
	wantSame(t, must(start.Saver.Save(shell("/"), minute(2))), Saved)
	wantSame(t, panesInHistory(s), []int{5})
}

func TestAPaneClosedAfterTheLastSaveStaysClosedAndItsIDIsNotReused(t *testing.T) {
	s := leftWith(t, agents(3))
	for _, pane := range []string{"p3", "p8"} {
		check(s.db.Commit(journal.Change{Event: journal.Event{Kind: journal.PaneClosed, Pane: pane}}))
	}
	start := must(s.Begin(minute(1)))
	want := agents(2)
	want.NextPane, want.NextWorkspace = 9, 4
	wantSame(t, start.Layout, want)
	wantSame(t, panesInHistory(s), []int{3})
	wantSame(t, must(start.Saver.Save(start.Layout, minute(1))), Saved)
}

func TestNothingIsOverwrittenUntilItHasBeenArchived(t *testing.T) {
	s := leftWith(t, agents(2))
	s.exec(`CREATE TRIGGER refuse BEFORE INSERT ON snapshots BEGIN SELECT raise(ABORT, 'no room'); END`)
	start := must(s.Begin(minute(1)))
	wantSame(t, start.Layout, agents(2))
	outcome, err := start.Saver.Save(agents(3), minute(1))
	if outcome != Failed || err == nil {
		t.Fatalf("got %v, %v", outcome, err)
	}
	wantStored(t, s, agents(2))

	s.exec(`DROP TRIGGER refuse`)
	wantSame(t, must(start.Saver.Save(agents(3), minute(2))), Saved)
	wantStored(t, s, agents(3))
	wantSame(t, panesInHistory(s), []int{2})
}

func TestAnInvalidLayoutNeitherIsSavedNorReleasesTheGuard(t *testing.T) {
	s := leftWith(t, agents(2))
	saver := must(s.Begin(minute(1))).Saver
	broken := agents(3)
	broken.Workspaces = nil
	if _, err := saver.Save(broken, minute(1)); err == nil {
		t.Fatal("saved panes that are in no workspace")
	}
	wantSame(t, must(saver.Save(agents(1), minute(1))), Held)
}

func TestTheSameLayoutIsSavedAgainAfterARepair(t *testing.T) {
	s := leftWith(t, agents(2))
	saver := must(s.Begin(minute(1))).Saver
	check(s.db.Backup())
	must(saver.Save(agents(3), minute(1)))
	must(s.db.Repair())
	wantStored(t, s, agents(2))
	wantSame(t, must(saver.Save(agents(3), minute(2))), Saved)
}
