package restore

import (
	"slices"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func TestThoseOnScreenStartFirstAndThenTheMostRecent(t *testing.T) {
	var sessions []journal.Session
	for minute, pane := range []string{"shown-old", "old", "shown-new", "new"} {
		sessions = append(sessions, journal.Session{Seat: journal.Seat{Pane: pane}, LastActive: time.Unix(int64(60*minute), 0)})
	}
	var got []string
	for _, s := range StartOrder(sessions, func(pane string) bool { return pane[0] == 's' }) {
		got = append(got, s.Pane)
	}
	if want := []string{"shown-new", "shown-old", "new", "old"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// pacerOf queues a pane for each letter.
func pacerOf(panes string) *Pacer {
	p := &Pacer{}
	for _, pane := range panes {
		p.Add(string(pane))
	}
	return p
}

func expectStarts(t *testing.T, p *Pacer, want string) {
	t.Helper()
	got := ""
	for pane, ok := p.Next(); ok; pane, ok = p.Next() {
		got += pane
	}
	if got != want {
		t.Errorf("started %q, want %q", got, want)
	}
}

func TestAtMostThreeBootAtATime(t *testing.T) {
	p := pacerOf("abcadef")
	expectStarts(t, p, "abc")
	p.Add("a")
	p.Booted("b")
	p.Booted("b")
	expectStarts(t, p, "d")
	p.Remove("a")
	p.Remove("e")
	expectStarts(t, p, "f")
}

func TestThreeFailuresInARowPauseBeforeAFourthIsTried(t *testing.T) {
	p := pacerOf("abcde")
	expectStarts(t, p, "abc")
	for _, pane := range []string{"b", "a", "c"} {
		if p.Paused() {
			t.Errorf("paused before %s failed", pane)
		}
		p.Failed(pane)
		expectStarts(t, p, "")
	}
	if !p.Paused() {
		t.Error("not paused")
	}
	p.Reset()
	p.Add("e")
	expectStarts(t, p, "e")
}

func TestAResumeThatWorksBreaksARunOfFailures(t *testing.T) {
	p := pacerOf("abcdef")
	expectStarts(t, p, "abc")
	p.Failed("a")
	p.Booted("b")
	p.Failed("c")
	expectStarts(t, p, "de")
	p.Failed("d")
	p.Failed("unpaced")
	p.Booted("e")
	expectStarts(t, p, "f")
}

func TestAFailureCountsEvenAfterTheAgentHasBooted(t *testing.T) {
	p := pacerOf("abc")
	expectStarts(t, p, "abc")
	for _, pane := range []string{"a", "b", "c"} {
		p.Booted(pane)
		p.Failed(pane)
		p.Booted(pane)
	}
	if !p.Paused() {
		t.Error("not paused")
	}
}
