package server

import (
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// moment is what separates "just in time" from "just too late".
const moment = time.Millisecond

func TestAnUnclearGoodbyeIsAQuitOnlyWithinThreeSecondsOfTyping(t *testing.T) {
	atDesk(t, func(d *desk) {
		quick, slow := d.converse(d.newWorkspace(), "gemini"), d.converse(d.newWorkspace(), "gemini")
		d.pass(3 * time.Second)
		quick.exit(journal.Farewell)
		d.pass(moment)
		slow.exit(journal.Farewell)
		quick.want(journal.Ended)
		slow.want(journal.Interrupted)
	})
}

func TestAnAgentThatIsThePanesCommandIsJudgedBeforeTheNewShellForgetsTheTyping(t *testing.T) {
	atDesk(t, func(d *desk) {
		p := d.newWorkspace("gemini")
		a := agent{Process: d.machine.Pane(p), desk: d}.begin("gemini")
		a.prompt()
		d.send(p, "/quit\r")
		a.exit(journal.Farewell)
		a.want(journal.Ended)
		if role := d.machine.Pane(p).Role; role != machine.Shell {
			t.Errorf("the pane runs a %s, want a shell", role)
		}
	})
}

func TestAnUnclearGoodbyeBecomesAQuitOnceThePaneHasOutlivedIt(t *testing.T) {
	atDesk(t, func(d *desk) {
		typed, resumed := d.converse(d.newWorkspace(), "gemini"), d.converse(d.newWorkspace(), "gemini")
		resumed.exit("")
		resumed.want(journal.Interrupted)
		ask(d, wire.KindResume, wire.Target{Pane: resumed.Pane})
		resumed = d.claim(resumed.Pane)
		resumed.hook(journal.Started)
		d.pass(time.Minute)

		typed.exit(journal.Farewell)
		resumed.exit(journal.Farewell)
		d.pass(30*time.Second - moment)
		typed.want(journal.Interrupted)
		resumed.want(journal.Interrupted)
		d.pass(moment)
		typed.want(journal.Ended)
		resumed.want(journal.Ended)
	})
}

func TestAnUnclearGoodbyeStaysAnInterruptionIfThePaneDiesToo(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "gemini")
		d.pass(time.Minute)
		a.exit(journal.Farewell)
		d.pass(29 * time.Second)
		d.machine.Pane(a.Pane).End(pane.Exit{Code: 1})
		d.pass(time.Hour)
		a.want(journal.Interrupted)
	})
}

func TestTheWaitAfterAnUnclearGoodbyeOutlastsAServerButNotALaunch(t *testing.T) {
	atDesk(t, func(d *desk) {
		lost := d.converse(d.newWorkspace(), "gemini")
		d.pass(time.Minute)
		lost.exit(journal.Farewell)
		d.crash()
		w := d.attach(120, 40)
		w.want("Recover sessions")
		w.press(escape)
		d.wantPanes("running")

		quit, unseen := d.converse(d.newWorkspace(), "gemini"), d.converse(d.newWorkspace(), "gemini")
		d.pass(time.Minute)
		quit.exit(journal.Farewell)
		d.restart()
		d.killServer()
		d.check(journal.Spool(d.dir.Path, unseen.event(journal.Farewell)))
		unseen.End(pane.Exit{})
		d.launch()
		quit.want(journal.Interrupted)
		unseen.want(journal.Interrupted)

		d.pass(30 * time.Second)
		quit.want(journal.Ended)
		unseen.want(journal.Ended)
		lost.want(journal.Interrupted)
	})
}

func TestAShellsExitClosesItsPaneOnlyWithinTwoSecondsOfTyping(t *testing.T) {
	atDesk(t, func(d *desk) {
		quick, slow, killed := d.newWorkspace(), d.newWorkspace(), d.newWorkspace()
		for _, p := range []string{quick, slow, killed} {
			d.send(p, "exit\r")
		}
		d.machine.Pane(killed).End(pane.Exit{Signal: syscall.SIGHUP})
		d.pass(2 * time.Second)
		d.machine.Pane(quick).End(pane.Exit{})
		d.pass(moment)
		d.machine.Pane(slow).End(pane.Exit{})
		d.pass(moment)
		d.wantPanes("exited", "exited")
		if left := d.panes(); left[0].ID != slow || left[1].ID != killed {
			t.Errorf("left are %+v, want %s and %s", left, slow, killed)
		}
	})
}

func TestACloseIsOnDiskBeforeItsProcessIsHungUp(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		a := d.converse(d.newWorkspace(), "claude")
		slowDisk := make(chan struct{})
		d.inUpdate(func() { d.server.ending.store.WhenWritten(func(error) { <-slowDisk }) })
		answered := make(chan wire.Message, 1)
		d.server.api.Serve(wire.Encode(wire.KindClose, wire.Target{Pane: a.Pane}), func(m wire.Message) { answered <- m }, nil)
		d.pass(time.Second)
		d.wantPanes("running")
		if !a.Running() || len(answered) > 0 {
			t.Error("the close took effect before it was written")
		}
		close(slowDisk)
		<-answered
		a.want(journal.Closed)
		if a.Running() {
			t.Error("the agent still runs")
		}
	})
}
