package survey

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// desk is a home with one project, Claude Code's store, and a journal.
type desk struct {
	t       *testing.T
	host    hooks.Host
	project string
	state   *journal.State
}

func newDesk(t *testing.T, known ...journal.Session) desk {
	return desk{t, hooks.Host{Home: t.TempDir()}, t.TempDir(), journal.NewState(known, nil)}
}

func oClock(hour int) time.Time { return time.Date(2026, 12, 25, hour, 0, 0, 0, time.UTC) }

// numbered is the key of conversation n, from 1 to 9.
func numbered(n int) journal.Key {
	return journal.Key{Agent: "claude", ID: fmt.Sprintf("%d0000000-2222-4333-8444-555555555555", n)}
}

// converse writes conversation n, held between two hours, with the user's title for it.
func (d desk) converse(n, began, active int, title string) {
	d.t.Helper()
	dir := filepath.Join(d.host.Home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(d.project, "-"))
	path := filepath.Join(dir, numbered(n).ID+".jsonl")
	text := fmt.Sprintf(`{"type":"user","message":{"content":"hello"},"cwd":%q,"timestamp":%q}
{"type":"custom-title","customTitle":%q}
`, d.project, oClock(began).Format(time.RFC3339), title)
	for _, err := range []error{os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, oClock(active), oClock(active))} {
		if err != nil {
			d.t.Fatal(err)
		}
	}
}

// lost is an agent that ran between two hours and never told its id.
func (d desk) lost(pane string, from, to int) journal.Session {
	owner := journal.Process{PID: from}
	return journal.Session{Key: journal.Placeholder("claude", pane, owner), Phase: journal.Interrupted, Gone: true,
		Seat: journal.Seat{Pane: pane, Owner: owner}, Launch: journal.Launch{Dir: d.project}, Seated: oClock(from), Left: oClock(to)}
}

// expect takes, for each session, its matches' numbers and a "?" for a guess, or else its obstacle.
func (d desk) expect(sessions []journal.Session, want ...string) {
	d.t.Helper()
	var got []string
	for _, f := range Examine(d.host, WithRivals(d.state, sessions...), d.state.Session)[:len(sessions)] {
		text := ""
		for _, c := range f.Matches {
			text += c.ID[:1]
		}
		switch {
		case f.Obstacle != nil:
			text += f.Obstacle.Reason
		case !slices.Contains(f.Plan.Argv, f.Likeliest().ID):
			d.t.Errorf("the plan %q is not for %s", f.Plan.Argv, f.Likeliest().ID)
		case f.Guess:
			text += "?"
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		d.t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneMatchIsCertainAndSeveralAreAGuess(t *testing.T) {
	d := newDesk(t)
	lost := []journal.Session{d.lost("p1", 9, 14)}
	d.converse(1, 1, 2, "before its time")
	d.converse(2, 15, 16, "after its time")
	d.expect(lost, "id is unknown")
	d.converse(3, 10, 11, "")
	d.expect(lost, "3")
	d.converse(4, 12, 13, "")
	d.expect(lost, "43?")
	d.state.Recall(journal.Session{Key: numbered(4)})
	d.expect(lost, "3")
}

func TestEachOfSeveralBatchesOfSessionsIsPlanned(t *testing.T) {
	d := newDesk(t)
	d.converse(1, 1, 2, "")
	var sessions []journal.Session
	var want []string
	for n := range 2*planBatch + 1 {
		sessions = append(sessions, journal.Session{Key: numbered(1 + n%2), Phase: journal.Interrupted, Gone: true, Resumable: true, Launch: journal.Launch{Dir: d.project}})
		want = append(want, []string{"", "transcript is missing"}[n%2])
	}
	d.expect(sessions, want...)
}

func TestTwoLostIDsNeverGetTheSameConversation(t *testing.T) {
	d := newDesk(t)
	lost := []journal.Session{d.lost("p1", 9, 20), d.lost("p2", 11, 20)}
	d.converse(1, 12, 13, "")
	d.expect(lost, "id is unknown", "1?")
	// The first agent's was active last, but began before the second agent did.
	d.converse(2, 10, 15, "")
	d.expect(lost, "21?", "12?")
}

func TestARunningAgentsConversationIsNotGivenToADeadOne(t *testing.T) {
	d := newDesk(t)
	running := d.lost("p2", 11, 0)
	running.Phase, running.Gone, running.Left = journal.Live, false, time.Time{}
	d.state.Recall(running)
	d.converse(1, 12, 13, "")
	d.expect([]journal.Session{d.lost("p1", 9, 20)}, "id is unknown")
}

func TestAGuessIsToldWithItsAlternatives(t *testing.T) {
	d := newDesk(t)
	d.converse(1, 10, 11, "first")
	d.converse(2, 12, 13, "second")
	got := Examine(d.host, []journal.Session{d.lost("p1", 9, 14)}, d.state.Session)[0].GuessNotices()
	want := []string{"the id was lost; " + numbered(2).ID + ` ("second") is a guess`, "it may also be " + numbered(1).ID + ` ("first")`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpawnFallsBackToATitleThatIsNobodyElses(t *testing.T) {
	d := newDesk(t, journal.Session{Key: numbered(2), Name: journal.Name{Team: "blue", Label: "ada"}})
	d.converse(1, 1, 2, "red-ada")
	d.converse(2, 3, 4, "ada")
	request := restore.SpawnRequest{Name: journal.Name{Team: "red", Label: "ada"}}
	if got := Spawn(d.host, request, d.project, nil, d.state.Session); got.Verdict != restore.ResumeNamed || got.Session.Key != numbered(1) {
		t.Errorf("got %+v, want conversation 1 resumed", got)
	}
	if got := Spawn(d.host, request, t.TempDir(), nil, d.state.Session); got.Verdict != restore.StartFresh {
		t.Errorf("in another folder got %+v, want a fresh start", got)
	}
}

func TestSpawnTreatsALostIDLikeAnyOther(t *testing.T) {
	d := newDesk(t)
	lost := d.lost("p1", 9, 14)
	lost.Name.Label = "ada"
	spawn := func(fresh bool) restore.Spawning {
		return Spawn(d.host, restore.SpawnRequest{Name: lost.Name, Fresh: fresh}, d.project, []journal.Session{lost}, d.state.Session)
	}
	if got := spawn(false); got.Verdict != restore.StartFresh || !strings.Contains(got.Notice, "id is unknown") {
		t.Errorf("with no match got %+v", got)
	}
	d.converse(1, 10, 11, "")
	if got := spawn(false); got.Verdict != restore.ResumeNamed || got.Session.Key != lost.Key {
		t.Errorf("with a match got %+v", got)
	}
	if got := spawn(true); got.Verdict != restore.StartFresh {
		t.Errorf("asked to be fresh, got %+v", got)
	}
}
