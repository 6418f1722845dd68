package server

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/restore"
)

// interrupted leaves a pane with an idle shell and a dead agent's session.
func (d *desk) interrupted() *agent {
	a := d.converse(d.newWorkspace(), "claude")
	a.exit(journal.Gasp)
	return a
}

func TestSlowRcFilesAreBlamedAfterFifteenSecondsAndMayStillGetToTheResume(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.interrupted()
		w := d.attach(240, 30)
		ask(d, wire.KindResume, wire.Target{Pane: a.Pane})
		stuck := d.resuming(a.Pane)
		d.pass(15*time.Second - moment)
		d.wantPanes("running")

		d.pass(moment)
		d.wantPanes("failed")
		w.want("failed to resume", "rc files")
		a.want(journal.Interrupted)

		d.pass(time.Hour)
		late := d.claim(a.Pane)
		late.want(journal.Live)
		d.wantPanes("running")
		w.wantNo("failed to resume")

		d.send(a.Pane, "/exit\r")
		late.exit(journal.Quit)
		d.wantPanes("running")
		if stuck.Running() || d.machine.Pane(a.Pane).Role != machine.Shell {
			t.Error("the pane did not get a shell after its agent")
		}
	})
}

func TestAResumeThatHasClaimedItsSessionHasNoTimeLimit(t *testing.T) {
	atDesk(t, func(d *desk) {
		p := d.interrupted().Pane
		ask(d, wire.KindResume, wire.Target{Pane: p})
		d.pass(14 * time.Second)
		a := d.claim(p)
		d.pass(time.Hour)
		a.want(journal.Live)
		d.wantPanes("running")
	})
}

func TestAnAgentTypedIntoAShellThatTheRcFilesStartedIsLeftRunning(t *testing.T) {
	atDesk(t, func(d *desk) {
		first := d.interrupted()
		ask(d, wire.KindResume, wire.Target{Pane: first.Pane})
		second := d.converse(first.Pane, "claude")
		d.pass(restore.Probation)
		d.send(second.Pane, "more\r")
		if !second.Running() || !strings.HasSuffix(second.Typed(), "more\r") {
			t.Error("the agent was stopped, or lost the keyboard")
		}
		second.want(journal.Live)
		first.want(journal.Interrupted)
		if carried := d.panes()[0].Agent; carried.SessionID != second.key.ID {
			t.Errorf("the pane carries %+v", carried)
		}
	})
}

func TestABootEndsAtTheFirstHookOrAfterFiveSeconds(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.converse(d.newWorkspace(), "claude")
		for i := range 5 {
			d.pass(time.Second)
			d.converse(ask(d, wire.KindSplit, wire.NewPane{Beside: fmt.Sprint("p", i+1), Down: i%2 == 0, Dir: d.home}).ID, "claude")
		}
		d.crash()
		d.attach(200, 80).press("\r")
		d.wantPanes("deferred", "deferred", "deferred", "running", "running", "running")

		d.pass(time.Second)
		d.claim("p4").hook(journal.Started)
		d.wantPanes("running", "deferred", "deferred", "running", "running", "running")
		d.pass(4*time.Second - moment)
		d.wantPanes("running", "deferred", "deferred", "running", "running", "running")
		d.pass(moment)
		d.wantPanes("running", "running", "running", "running", "running", "running")
	})
}

func TestAClaimDoesNotLoseToAnAgentThatHasJustDied(t *testing.T) {
	atDesk(t, func(d *desk) {
		p := d.interrupted().Pane
		ask(d, wire.KindResume, wire.Target{Pane: p})
		dead := d.claim(p)
		dead.End(pane.Exit{Code: 1}) // its exit waits half a second for a word from `paneward restore`

		next := &agent{Process: d.machine.Pane(d.newWorkspace()).Run("paneward", "restore"), desk: d, key: dead.key}
		if s := ask(d, wire.KindRecord, wire.Record{Event: next.event(journal.Claimed)}).Session; s.Owner != next.Owner() {
			t.Errorf("the session is %+v, want it claimed by %+v", s, next.Owner())
		}
	})
}
