package restore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

func TestMoreLostSessionsThanPanesStillGiveALayoutThatCanBeSaved(t *testing.T) {
	lost := make([]journal.Session, split.MaxPanes+5)
	for i := range lost {
		lost[i] = journal.Session{Key: journal.Key{Agent: "claude", ID: fmt.Sprint(i)}, Phase: journal.Interrupted, Resumable: true}
	}
	layout, _ := restore.Reconcile(snapshot.Layout{}, journal.NewState(lost, nil), nobodyRuns, time.Unix(1, 0))
	if err := layout.Validate(); err != nil || len(layout.Panes) != split.MaxPanes {
		t.Errorf("%d panes: %v", len(layout.Panes), err)
	}
}

func TestARestartDoesNotTurnAQuitIntoACrash(t *testing.T) {
	for before, want := range map[journal.Ending]restore.Opening{journal.CleanQuit: restore.CarryOn, journal.Crashed: restore.Ask} {
		if got := restore.Open([]journal.Run{{Ending: journal.Restarted}, {Ending: before}}, restore.Ask); got != want {
			t.Errorf("%s and then restarted: opening %d, want %d", before, got, want)
		}
	}
}

func nobodyRuns(journal.Process) bool { return false }

// prompted is the first prompt of conversation n, in a process of its own.
func prompted(n int, pane string, at time.Time) journal.Event {
	return journal.Event{Kind: journal.Prompted, At: at, Key: journal.Key{Agent: "claude", ID: fmt.Sprint(n)}, Pane: pane, Owner: journal.Process{PID: n}}
}

func TestAnAgentIdleForAWeekIsStillOffered(t *testing.T) {
	now, state := time.Unix(1e9, 0), journal.NewState(nil, nil)
	state.Apply(prompted(1, "p1", now.AddDate(0, 0, -8)))
	layout, _ := restore.Reconcile(snapshot.Layout{}, state, nobodyRuns, now)
	if got := restore.Candidates(state); len(got) != 1 || len(layout.Panes) != 1 || layout.Panes[0].Session != got[0].Key {
		t.Errorf("%+v are offered in %+v", got, layout.Panes)
	}
}

func TestBothAgentsOfAPaneResumeUnaskedAfterAQuit(t *testing.T) {
	now, state := time.Unix(1e9, 0), journal.NewState(nil, nil)
	for n := 1; n <= 2; n++ {
		e := prompted(n, "p1", now)
		state.Apply(e)
		e.Kind = journal.Suspended
		state.Apply(e)
	}
	restore.Reconcile(snapshot.Layout{NextPane: 2}, state, nobodyRuns, now)
	if got := restore.Candidates(state); len(got) != 2 || got[0].Pane == got[1].Pane || !got[0].Suspended || !got[1].Suspended {
		t.Errorf("got %+v, want both suspended, each in a pane", got)
	}
}
