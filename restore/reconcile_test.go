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
	layout, _ := restore.Reconcile(snapshot.Layout{}, journal.NewState(lost, nil), func(journal.Process) bool { return false }, time.Unix(1, 0))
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
