package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func minute(n int) time.Time { return time.Date(2026, 3, 1, 9, n, 0, 0, time.UTC) }

func mustDo(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// valueOf panics on an error, which fails the test with the caller's line in the trace.
func valueOf[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func openStore(t testing.TB, dir string) (*Store, string) {
	t.Helper()
	s, notice, err := Open(dir)
	mustDo(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s, notice
}

func openViewer(t *testing.T, dir string) *Store {
	t.Helper()
	s := valueOf(OpenReadOnly(dir))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// stored is the change that leaves a session in a phase, last active at a minute.
func stored(id string, phase Phase, at int) Change {
	key := Key{Agent: "claude", ID: id}
	return Change{
		Event: Event{Kind: Prompted, At: minute(at), Key: key},
		Put: []Session{{
			Key: key, Phase: phase, Resumable: true, LastActive: minute(at),
			Launch: Launch{Argv: []string{"claude", "--model", "it's \"opus\""}, Dir: "/home/dev/my shop"},
		}},
	}
}

func manyStored(prefix string, count int, phase Phase) []Change {
	changes := make([]Change, count)
	for i := range changes {
		changes[i] = stored(fmt.Sprint(prefix, i), phase, i)
	}
	return changes
}

func idsOf(sessions []Session, err error) string {
	var ids []string
	for _, s := range valueOf(sessions, err) {
		ids = append(ids, s.ID)
	}
	return strings.Join(ids, " ")
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := make(map[string]string)
	for _, entry := range valueOf(os.ReadDir(dir)) {
		files[entry.Name()] = string(valueOf(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return files
}

func TestCommittedSessionsSurviveReopeningWhateverThePath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b?mode=ro#%41&é'\n")
	s, notice := openStore(t, dir)
	wantSame(t, notice, "")
	change := stored("a", Live, 1)
	mustDo(t, s.Commit(change))
	mustDo(t, s.Backup())
	for name := range filesIn(t, dir) {
		wantSame(t, valueOf(os.Stat(filepath.Join(dir, name))).Mode(), 0o600)
	}
	wantSame(t, valueOf(os.Stat(dir)).Mode().Perm(), 0o700)
	mustDo(t, s.Close())

	s, notice = openStore(t, dir)
	wantSame(t, notice, "")
	wantSame(t, valueOf(s.Sessions()), change.Put)
	wantSame(t, valueOf(s.Events()), []Event{change.Event})
}

func TestCommitsGoThroughASyncedLog(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	var settings string
	mustDo(t, s.Write(func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT journal_mode || ' ' || synchronous FROM pragma_journal_mode, pragma_synchronous`).Scan(&settings)
	}))
	wantSame(t, settings, "wal 2")
}

func TestAFailedCommitWritesNoneOfItsChanges(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	bad := stored("b", Live, 2)
	bad.Event.At = minute(0).AddDate(9000, 0, 0)
	if s.Commit(stored("a", Live, 1), bad) == nil {
		t.Fatal("committed a time that JSON can't hold")
	}
	wantSame(t, idsOf(s.Sessions()), "")
	wantSame(t, len(valueOf(s.Events())), 0)
}

func TestLoadHoldsOpenSessionsAndRecallFetchesTheRest(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	mustDo(t, s.Commit(stored("live", Live, 1), stored("ended", Ended, 4), stored("lost", Interrupted, 2), stored("dropped", Live, 3),
		Change{Event: Event{Kind: PaneClosed, Pane: "p12"}, Drop: []Key{{Agent: "claude", ID: "dropped"}}}))

	state := valueOf(s.Load())
	wantSame(t, idsOf(state.Sessions(), nil), "lost live")
	wantSame(t, state.IsClosed("p12"), true)
	wantSame(t, valueOf(s.HighestPane()), 12)
	mustDo(t, s.Recall(state, Event{Key: Key{Agent: "claude", ID: "ended"}}))
	wantSame(t, idsOf(state.Sessions(), nil), "ended lost live")
	wantSame(t, idsOf(s.Sessions()), "ended lost live")
}

func TestNamedFindsOneTeamsSessionsNewestFirst(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	for i, name := range []Name{{"shop", "tester"}, {"", "tester"}, {"shop", "tester"}, {"shop", "' OR 1 --"}} {
		change := stored(fmt.Sprint(i), Ended, i)
		change.Put[0].Name = name
		mustDo(t, s.Commit(change))
	}
	wantSame(t, idsOf(s.Named(Name{"shop", "tester"})), "2 0")
	wantSame(t, idsOf(s.Named(Name{"shop", "' OR 1 --"})), "3")
}

func TestOldEventsGoAndTheFileStopsGrowing(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	mustDo(t, s.Commit(stored("first", Live, 0)))
	var sizes []int64
	for round := range 3 {
		var changes []Change
		for i := range keptClosedPanes + compactEvery {
			changes = append(changes, Change{Event: Event{Kind: PaneClosed, Pane: fmt.Sprintf("p%d%04d", round+1, i)}})
		}
		mustDo(t, s.Commit(changes...))
		mustDo(t, s.checkpoint())
		sizes = append(sizes, sizeOf(s.path()))
	}
	if sizes[2] > sizes[1]+8192 {
		t.Errorf("the file keeps growing: %v", sizes)
	}
	wantSame(t, len(valueOf(s.Events())), keptEvents+1)
	closed := valueOf(s.ClosedPanes())
	wantSame(t, closed[len(closed)-1], "p32249")
	wantSame(t, len(closed), keptClosedPanes+1)
	wantSame(t, idsOf(s.Sessions()), "first")
}

func TestOnlyTheOldestSettledUnnamedSessionsAreCapped(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	named := stored("named", Ended, 1)
	named.Put[0].Name.Label = "tester"
	mustDo(t, s.Commit(stored("open", Interrupted, 0), named, stored("oldest", Ended, 2), stored("kept", Ended, 3)))
	mustDo(t, s.Write(func(tx *sql.Tx) error { return compact(tx, 1) }))
	wantSame(t, idsOf(s.Sessions()), "kept named open")
}

func TestReadersSeeWholeCommitsWhileAWriterBacksUp(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	viewer := openViewer(t, s.dir)
	var group sync.WaitGroup
	repeat := func(times int, do func(i int) error) {
		group.Go(func() {
			for i := range times {
				if err := do(i); err != nil {
					t.Error(err)
				}
			}
		})
	}
	repeat(20, func(i int) error { return s.Commit(manyStored(fmt.Sprint(i, "-"), 2, Live)...) })
	repeat(3, func(int) error { return s.Backup() })
	for _, reader := range []*Store{s, viewer} {
		repeat(20, func(int) error {
			sessions, err := reader.Sessions()
			if len(sessions)%2 != 0 {
				return errors.New("saw half a commit")
			}
			return err
		})
	}
	group.Wait()
	wantSame(t, len(valueOf(viewer.Sessions())), 40)
}

func TestAViewerCreatesNothingAndCannotWrite(t *testing.T) {
	dir := t.TempDir()
	viewer := openViewer(t, dir)
	wantSame(t, idsOf(viewer.Sessions()), "")
	mustDo(t, viewer.Check())
	wantError(t, viewer.Commit(stored("a", Live, 1)), ErrReadOnly)
	wantError(t, viewer.Backup(), ErrReadOnly)
	wantSame(t, filesIn(t, dir), map[string]string{})
}

func TestRunsTellHowAndWhenEachLaunchEnded(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	wantSame(t, EarlyCrashes(valueOf(s.Runs())), 0)
	mustDo(t, errors.Join(
		s.NoteStart(minute(0)), s.NoteEnd(CleanQuit, minute(0)),
		s.NoteStart(minute(1)), s.NoteAlive(minute(5)),
		s.NoteStart(minute(6)),
		s.NoteStart(minute(7))))
	runs := valueOf(s.Runs())
	wantSame(t, runs, []Run{
		{minute(7), minute(7), Crashed}, {minute(6), minute(6), Crashed},
		{minute(1), minute(5), Crashed}, {minute(0), minute(0), CleanQuit},
	})
	wantSame(t, EarlyCrashes(runs), 2)
	wantSame(t, EarlyCrashes(slices.Delete(runs, 1, 3)), 1)

	mustDo(t, s.NoteStart(minute(7)))
	wantSame(t, valueOf(s.Runs())[1].Started, minute(6))
	for i := range keptRuns {
		mustDo(t, s.NoteStart(minute(8+i)))
	}
	wantSame(t, len(valueOf(s.Runs())), keptRuns)
}

func TestAFlagIsSetOnce(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	mustDo(t, errors.Join(s.SetFlag("import"), s.SetFlag("hooks:codex"), s.SetFlag("import")))
	wantSame(t, valueOf(s.Flags()), []string{"hooks:codex", "import"})
}

func TestEachFormatHasOneNumberedMigration(t *testing.T) {
	entries := valueOf(migrations.ReadDir("migrations"))
	wantSame(t, len(entries), Format)
	for i, entry := range entries {
		wantSame(t, entry.Name()[:4], fmt.Sprintf("%03d_", i+1))
	}
}

func BenchmarkFirstOpen(b *testing.B) {
	root := b.TempDir()
	for i := 0; b.Loop(); i++ {
		s, _ := openStore(b, filepath.Join(root, fmt.Sprint(i)))
		valueOf(s.Load())
		b.StopTimer()
		mustDo(b, s.Close())
		b.StartTimer()
	}
}

func BenchmarkOpenAndLoad(b *testing.B) {
	for _, past := range []int{0, 500, 2000, 20000} {
		b.Run(fmt.Sprint(past, " past sessions"), func(b *testing.B) {
			s, _ := openStore(b, b.TempDir())
			mustDo(b, s.Commit(append(manyStored("past", past, Ended), manyStored("open", 20, Live)...)...))
			mustDo(b, s.Close())
			for b.Loop() {
				s, _ = openStore(b, s.dir)
				valueOf(s.Load())
				mustDo(b, s.Close())
			}
		})
	}
}

func BenchmarkCommit(b *testing.B) {
	s, _ := openStore(b, b.TempDir())
	for i := 0; b.Loop(); i++ {
		mustDo(b, s.Commit(stored("a", Live, i)))
	}
}

func TestTheLogStartsOverBeforeItWouldBeCutBack(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	for n := range 120 { // more than 2 MB of pages
		mustDo(t, s.Commit(stored(fmt.Sprint(n), Live, n)))
		if size := sizeOf(s.path() + logSuffix); size >= 1<<20 {
			t.Fatalf("after %d commits the log has %d bytes", n+1, size)
		}
	}
}
