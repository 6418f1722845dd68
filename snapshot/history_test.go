package snapshot

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func panesInHistory(s *Store) []int {
	var panes []int
	for _, entry := range must(s.List()) {
		panes = append(panes, entry.Panes)
	}
	return panes
}

func idsInHistory(s *Store) string {
	var ids []string
	for _, entry := range must(s.List()) {
		ids = append(ids, entry.ID+entry.Name)
	}
	return strings.Join(ids, " ")
}

func TestHistoryKeepsTheTenNewestTheRichestAndTheNamed(t *testing.T) {
	s := openAt(t, t.TempDir())
	must(s.SaveNamed("=mine", agents(9), minute(0)))
	check(errors.Join(s.Archive(agents(5), minute(0)), s.Archive(agents(4), minute(0))))
	for i := range 12 {
		check(s.Archive(shell(fmt.Sprint("/", i)), minute(0)))
	}
	wantSame(t, idsInHistory(s), "s15 s14 s13 s12 s11 s10 s9 s8 s7 s6 s2 s1=mine")
}

func TestIdenticalContentIsArchivedOnceAndBecomesTheNewest(t *testing.T) {
	s := openAt(t, t.TempDir())
	for i, n := range []int{2, 2, 3, 2} {
		check(s.Archive(agents(n), minute(9-i)))
	}
	wantSame(t, must(s.List()), []Entry{
		{ID: "s1", Created: minute(6), Richness: Richness{2, 2, 2}},
		{ID: "s2", Created: minute(7), Richness: Richness{3, 3, 3}},
	})
}

func TestListingDecodesNothing(t *testing.T) {
	s := openAt(t, t.TempDir())
	check(s.Archive(agents(3), minute(0)))
	s.exec(`UPDATE snapshots SET body = 'noise'`)
	wantSame(t, panesInHistory(s), []int{3})
	if _, _, err := s.Get("s1"); err == nil || !strings.Contains(err.Error(), "s1 is unusable") {
		t.Fatal(err)
	}
}

func TestSnapshotsAreFoundAndDeletedByIDOrName(t *testing.T) {
	s := openAt(t, t.TempDir())
	const name = "it's '; DROP TABLE snapshots"
	check(s.Archive(agents(1), minute(0)))
	saved := must(s.SaveNamed(name, agents(2), minute(1)))
	for _, ref := range []string{"s2", name} {
		entry, layout, err := s.Get(ref)
		check(err)
		wantSame(t, entry, saved)
		wantSame(t, layout, agents(2))
	}
	wantSame(t, errors.Is(s.Delete(""), ErrNotFound), true)
	check(errors.Join(s.Delete(name), s.Delete("s1")))
	wantSame(t, errors.Is(s.Delete("s1"), ErrNotFound), true)
	check(s.Archive(agents(1), minute(2)))
	wantSame(t, idsInHistory(s), "s3")
}

func TestSavingUnderATakenNameKeepsTheOldLayoutInHistory(t *testing.T) {
	s := openAt(t, t.TempDir())
	must(s.SaveNamed("=work", agents(5), minute(0)))
	must(s.SaveNamed("=work", agents(1), minute(1)))
	wantSame(t, idsInHistory(s), "s2=work s1")
	wantSame(t, panesInHistory(s), []int{1, 5})
}

func TestANameMustBePlainTextAndNotAnID(t *testing.T) {
	s := openAt(t, t.TempDir())
	for _, name := range []string{"", " ", "s12", "a\x1b[2J", "\xff", strings.Repeat("x", 101)} {
		if _, err := s.SaveNamed(name, agents(1), minute(0)); err == nil {
			t.Errorf("accepted %q", name)
		}
	}
	must(s.SaveNamed("s", agents(1), minute(0)))
}

func TestOnlyNamedSnapshotsCountForNamedSessions(t *testing.T) {
	s := openAt(t, t.TempDir())
	check(s.Archive(agents(3), minute(0)))
	must(s.SaveNamed("shells", shell("/"), minute(1)))
	named := agents(1)
	must(s.SaveNamed("mine", named, minute(2)))
	if got := must(s.NamedSessions()); len(got) != 1 || !got[named.Panes[0].Session] {
		t.Errorf("got %v, want only %v", got, named.Panes[0].Session)
	}
}
