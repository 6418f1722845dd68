package survey

import (
	"os"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

func TestOnlyTheVeryProcessKeepsASessionFromBeingOffered(t *testing.T) {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		change  func(*journal.Process)
		offered int
	}{
		"it still runs":             {func(*journal.Process) {}, 0},
		"its pid was reused":        {func(p *journal.Process) { p.Start-- }, 1},
		"the same, in another boot": {func(p *journal.Process) { p.Boot = "another" }, 1},
	} {
		owner, state := journal.Process(self.ID), journal.NewState(nil, nil)
		c.change(&owner)
		state.Apply(journal.Event{Kind: journal.Prompted, At: oClock(9), Key: numbered(1), Pane: "p1", Owner: owner})
		restore.Reconcile(snapshot.Layout{}, state, Alive, oClock(10))
		if got := len(restore.Candidates(state)); got != c.offered {
			t.Errorf("%s: %d are offered, want %d", name, got, c.offered)
		}
	}
}

func TestAnAgentOfAnEarlierBootHeldNothingSinceThisOne(t *testing.T) {
	first, err := proc.Lookup(1)
	if err != nil {
		t.Skip("this system hides when it booted")
	}
	boot := int(first.Started.Sub(oClock(0)) / time.Hour)
	d := newDesk(t)
	d.converse(1, boot-4, boot-3, "")
	d.converse(2, boot+3, boot+4, "")
	lost := d.lost("p1", 1, boot+5)
	lost.Seated, lost.Owner.Boot = oClock(boot-5), "earlier"
	d.expect([]journal.Session{lost}, "1")
}

// start has an agent with no id start in a pane at nine.
func (d desk) start(pane string, pid int) journal.Event {
	owner := journal.Process{PID: pid}
	e := journal.Event{Kind: journal.Started, At: oClock(9), Key: journal.Placeholder("claude", pane, owner), Pane: pane,
		Owner: owner, Launch: journal.Launch{Dir: d.project}, Silent: true}
	d.state.Apply(e)
	return e
}

func TestADeathThatNobodyJournaledDoesNotCutALifeShort(t *testing.T) {
	d := newDesk(t)
	s, _ := d.state.Session(d.start("p1", 1).Key)
	d.converse(1, 10, 11, "")
	d.expect([]journal.Session{s.Observed(Alive)}, "1")
}

func TestWhatAnAgentThatTheUserLeftMayHaveHeldIsOnlyAGuess(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*journal.Event)
		want   string
	}{
		"closed":      {func(e *journal.Event) { e.Kind = journal.PaneClosed }, "1?"},
		"quit":        {func(e *journal.Event) { e.Kind, e.Typed = journal.Exited, true }, "1?"},
		"told its id": {func(e *journal.Event) { e.Key = numbered(2) }, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			stays, leaves := d.start("p1", 1), d.start("p2", 2)
			d.converse(1, 10, 11, "")
			leaves.At = oClock(12)
			c.change(&leaves)
			d.state.Apply(leaves)
			d.state.Apply(journal.Event{Kind: journal.Exited, At: oClock(13), Key: stays.Key, Owner: stays.Owner})
			s, _ := d.state.Session(stays.Key)
			d.expect([]journal.Session{s}, c.want)
		})
	}
}
