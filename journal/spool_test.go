package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func everyoneLives(Process) bool { return true }

func spoolEvent(t *testing.T, dir string, kind Kind, id string, pid, at int) {
	t.Helper()
	mustDo(t, Spool(dir, Event{Kind: kind, At: minute(at), Key: Key{Agent: "claude", ID: id}, Owner: Process{PID: pid, Start: 1}}))
}

func TestTheSpoolListsInTimeOrderAndSkipsTornFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not yet made")
	spoolEvent(t, dir, Quit, "a", 1, 3)
	spoolEvent(t, dir, Started, "a", 1, 1)
	spoolEvent(t, dir, Prompted, "a", 1, 2)
	spoolEvent(t, dir, Prompted, "a", 1, 2)
	spool := filepath.Join(dir, spoolName)
	mustDo(t, os.WriteFile(filepath.Join(spool, "0-torn.json"), []byte(`{"kind":"sta`), 0o600))

	spooled := valueOf(ReadSpool(dir))
	var kinds []Kind
	for _, e := range spooled.Events {
		kinds = append(kinds, e.Kind)
	}
	wantSame(t, kinds, []Kind{Started, Prompted, Prompted, Quit})

	spoolEvent(t, dir, Started, "meanwhile", 2, 4)
	mustDo(t, spooled.Remove())
	wantSame(t, len(filesIn(t, spool)), 1)
	wantSame(t, valueOf(ReadSpool(dir)).Events[0].ID, "meanwhile")
	wantSame(t, sizeOf(filepath.Join(dir, fileName)), -1)
}

func TestTheDraftOfAKilledHookIsSweptAndOneInProgressIsNot(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	spoolEvent(t, s.dir, Started, "a", 1, 1)
	old, fresh := filepath.Join(s.dir, spoolName, "1.json"+draftSuffix), filepath.Join(s.dir, spoolName, "2.json"+draftSuffix)
	yesterday := time.Now().AddDate(0, 0, -1)
	mustDo(t, errors.Join(os.WriteFile(old, nil, 0o600), os.WriteFile(fresh, nil, 0o600), os.Chtimes(old, yesterday, yesterday)))
	mustDo(t, s.Drain(everyoneLives))
	wantSame(t, []int64{sizeOf(old), sizeOf(fresh)}, []int64{-1, 0})
}

func TestOverlayShowsWhatDrainThenCommits(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	old := stored("old", Ended, 1)
	old.Put[0].Name.Label = "tester"
	mustDo(t, s.Commit(stored("untouched", Ended, 0), old))
	spoolEvent(t, s.dir, Started, "old", 1, 5)
	spoolEvent(t, s.dir, Prompted, "new", 2, 6)
	spoolEvent(t, s.dir, Gasp, "new", 2, 7)

	overlay := valueOf(openViewer(t, s.dir).Overlay(everyoneLives))
	wantSame(t, idsOf(overlay, nil), "new old untouched")
	wantSame(t, []Phase{overlay[0].Phase, overlay[1].Phase}, []Phase{Interrupted, Live})
	wantSame(t, overlay[1].Name.Label, "tester")
	wantSame(t, idsOf(s.Sessions()), "old untouched")

	mustDo(t, s.Drain(everyoneLives))
	wantSame(t, valueOf(s.Sessions()), overlay)
	wantSame(t, len(valueOf(ReadSpool(s.dir)).Events), 0)
}

func TestTheLatestSessionsAreTheStartOfAllWithThoseInTheSpool(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	mustDo(t, s.Commit(stored("a", Ended, 1), stored("b", Live, 2), stored("c", Ended, 3), stored("d", Live, 3), stored("e", Ended, 3)))
	for count := range 6 {
		wantSame(t, idsOf(s.OverlayLatest(count, everyoneLives)), idsOf(valueOf(s.Sessions())[:count], nil))
	}
	spoolEvent(t, s.dir, Prompted, "new", 2, 6)
	wantSame(t, idsOf(s.OverlayLatest(1, everyoneLives)), "new e")
}

func TestAFailedDrainKeepsTheSpool(t *testing.T) {
	dir := t.TempDir()
	spoolEvent(t, dir, Prompted, "a", 1, 1)
	if err := openViewer(t, dir).Drain(everyoneLives); !errors.Is(err, ErrReadOnly) {
		t.Fatal(err)
	}
	s, _ := openStore(t, dir)
	mustDo(t, s.Drain(everyoneLives, Event{Kind: Named, Key: Key{Agent: "claude", ID: "a"}, Name: Name{Label: "tester"}}))
	wantSame(t, idsOf(s.Named(Name{Label: "tester"})), "a")
}
