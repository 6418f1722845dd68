package server

import (
	"fmt"
	"strings"
	"syscall"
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

// conversations fills one workspace with prompted agents, each a second after the one before.
func (d *desk) conversations(count int) {
	d.converse(d.newWorkspace(), "claude")
	for i := range count - 1 {
		d.pass(time.Second)
		d.converse(ask(d, wire.KindSplit, wire.NewPane{Beside: fmt.Sprint("p", i+1), Down: i%2 == 0, Dir: d.home}).ID, "claude")
	}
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
		d.conversations(6)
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

func TestASpooledStartReplacesTheLaunchOfAnAgentThatDiedInTheSpoolToo(t *testing.T) {
	atDesk(t, func(d *desk) {
		old := d.interrupted()
		slowDisk := make(chan struct{})
		d.inUpdate(func() { d.server.ending.store.WhenWritten(func(error) { <-slowDisk }) })
		time.AfterFunc(time.Second, func() { close(slowDisk) })

		var last *agent
		for _, argv := range [][]string{{"claude", "--dangerously-skip-permissions"}, {"claude"}} {
			if last != nil {
				last.End(pane.Exit{Signal: syscall.SIGKILL})
			}
			last = &agent{Process: d.machine.Pane(old.Pane).Run(argv...), desk: d, key: old.key}
			e := last.event(journal.Started)
			e.Launch.Argv = argv
			d.check(journal.Spool(d.dir.Path, e))
			d.pass(moment)
		}
		last.hook(journal.Active)
		if s := last.session(); s.Owner != last.Owner() || len(s.Launch.Argv) != 1 {
			t.Errorf("the session is run by %+v, and was launched as %q", s.Owner, s.Launch.Argv)
		}
	})
}

func TestSpawnWaitsForThePaneOfAnAgentThatHasJustDied(t *testing.T) {
	atDesk(t, func(d *desk) {
		spawn := wire.Spawn{SpawnRequest: restore.SpawnRequest{Name: journal.Name{Label: "bob"}}, Dir: d.home}
		p := ask(d, wire.KindSpawn, spawn).ID
		wrapper, a := d.machine.Pane(p), d.converse(p, "claude")
		d.restart()
		a.exit(journal.Gasp)
		time.AfterFunc(100*time.Millisecond, func() { wrapper.End(pane.Exit{}) })
		if reply := ask(d, wire.KindSpawn, spawn); d.resuming(p) == nil {
			t.Errorf("nothing resumes in %s; the reply is %+v", p, reply)
		}
	})
}
