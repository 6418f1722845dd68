package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

func (p *pending) wantAwaited(want wire.Awaited) {
	p.desk.t.Helper()
	p.desk.pass(time.Second)
	if reply, answered := p.answer(); !answered || reply.Awaited != want || reply.Error != "" {
		p.desk.t.Fatalf("answered: %v, with %+v %q; want %+v", answered, reply.Awaited, reply.Error, want)
	}
}

func TestAWaitForSeveralStatusesSaysWhichCame(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "claude")
		a.report(hooks.Working)
		waited := begin(d, wire.KindWaitFor, wire.WaitFor{Pane: a.Pane, Statuses: []hooks.Status{hooks.Idle, hooks.Blocked}})
		waited.wantWaiting()
		a.report(hooks.Blocked)
		waited.wantAwaited(wire.Awaited{Status: hooks.Blocked})
	})
}

func TestAFloodOfTitlesLosesNoStatus(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "claude")
		waitFor := func(status hooks.Status) *pending {
			return begin(d, wire.KindWaitFor, wire.WaitFor{Pane: a.Pane, Statuses: []hooks.Status{status}})
		}
		reportInFlood := func(states ...string) {
			for range 50 {
				d.machine.Pane(a.Pane).Print("\x1b]2;busy\a")
				d.pass(0)
			}
			for _, state := range states {
				d.machine.Pane(a.Pane).Print("\x1b]7501;state=" + state + "\a")
			}
		}

		brief := waitFor(hooks.Working)
		brief.wantWaiting()
		reportInFlood("working", "done")
		brief.wantAwaited(wire.Awaited{Status: hooks.Working})

		reportInFlood("blocked")
		d.restart()
		waitFor(hooks.Blocked).wantAwaited(wire.Awaited{Status: hooks.Blocked})
	})
}

func TestAWaitForAnExitGetsItsCodeBeforeOrAfter(t *testing.T) {
	atDesk(t, func(d *desk) {
		failing, agent, closed := d.newWorkspace("make"), d.newWorkspace("claude"), d.newWorkspace("vim")
		waitFor := func(id string) *pending { return begin(d, wire.KindWaitFor, wire.WaitFor{Pane: id, Exit: true}) }
		forFailing, forAgent, forClosed := waitFor(failing), waitFor(agent), waitFor(closed)
		d.machine.Pane(failing).End(pane.Exit{Code: 2})
		forFailing.wantAwaited(wire.Awaited{ExitCode: 2})
		waitFor(failing).wantAwaited(wire.Awaited{ExitCode: 2})
		d.machine.Pane(agent).End(pane.Exit{Signal: 9}) // its pane gets a shell
		forAgent.wantAwaited(wire.Awaited{ExitCode: 137})
		ask(d, wire.KindClose, wire.Target{Pane: closed})
		forClosed.wantError("has been closed")
	})
}

func TestAWaitForAMatchSeesTheScreenAndAllThatFollowsButNoHistory(t *testing.T) {
	atDesk(t, func(d *desk) {
		id := d.newWorkspace("make")
		process, scroll := d.machine.Pane(id), strings.Repeat("...\r\n", 500)
		waitFor := func(pattern string) *pending {
			return begin(d, wire.KindWaitFor, wire.WaitFor{Pane: id, Match: pattern})
		}
		process.Print("ready 1\r\n" + scroll + "on screen\r\n")
		waitFor("screen$").wantAwaited(wire.Awaited{Line: "on screen"})

		ready, last, never := waitFor(`^ready \d`), waitFor("last"), waitFor("never")
		d.pass(time.Minute)
		ready.wantWaiting()
		process.Print("ready 2\r\n" + scroll)
		ready.wantAwaited(wire.Awaited{Line: "ready 2"})
		process.Print("last words")
		process.End(pane.Exit{Code: 1})
		last.wantAwaited(wire.Awaited{Line: "last words"})
		never.wantError("ended with no match")
	})
}

func (d *desk) eventsSince(seq int64) []wire.Event {
	return ask(d, wire.KindEvents, wire.Events{Since: &seq}).Events
}

func TestEventsTellWhatHappenedInOrder(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		seq := ask(d, wire.KindEvents, wire.Events{}).Seq
		reader := begin(d, wire.KindEvents, wire.Events{Since: &seq})
		reader.wantWaiting()
		a := d.converse(d.newWorkspace(), "claude")
		if reply, _ := reader.answer(); len(reply.Events) == 0 || reply.Events[0].Seq != seq+1 {
			t.Errorf("a reader at %d got %+v", seq, reply.Events)
		}
		a.report(hooks.Blocked)
		ask(d, wire.KindClose, wire.Target{Pane: a.Pane})

		var got []string
		for _, e := range d.eventsSince(seq) {
			if e.Pane == a.Pane {
				got = append(got, strings.TrimSpace(e.Kind+" "+string(e.Status)+e.State))
			}
		}
		if want := []string{"opened", "session live", "status blocked", "attention", "session closed", "closed"}; !slices.Equal(got, want) {
			t.Errorf("the events are %q, want %q", got, want)
		}
	})
}

func TestAReaderThatFallsBehindIsToldWhatItMissed(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "claude")
		stalled := ask(d, wire.KindEvents, wire.Events{}).Seq
		for ask(d, wire.KindEvents, wire.Events{}).Seq < 9000 {
			a.Print(strings.Repeat("\x1b]7501;state=working\x1b\\\x1b]7501;state=idle\x1b\\", 5))
		}
		events := d.eventsSince(stalled)
		if missed := events[0]; missed.Kind != "missed" || stalled+missed.Count+1 != events[1].Seq || len(events) < 4096 {
			t.Errorf("after %d come %+v and %+v, of %d", stalled, missed, events[1], len(events))
		}

		latest := events[len(events)-1].Seq
		d.restart()
		if missed := d.eventsSince(latest)[0]; missed.Kind != "missed" || missed.Count != 0 || missed.Seq <= latest {
			t.Errorf("the next server follows %d with %+v", latest, missed)
		}
	})
}

func TestAnAgentsNameStandsForItsPane(t *testing.T) {
	atDesk(t, func(d *desk) {
		panes := map[string]string{}
		for _, name := range []journal.Name{{Label: "lead"}, {Team: "shop", Label: "lead"}, {Team: "shop", Label: "qa"}, {Team: "shop", Label: "dev"}, {Team: "api", Label: "dev"}} {
			a := d.converse(d.newWorkspace(), "claude")
			named := a.event(journal.Named)
			named.Name = name
			ask(d, wire.KindRecord, wire.Record{Event: named})
			panes[fmt.Sprint(name.Team, "/", name.Label)] = a.Pane
		}
		for ref, want := range map[string]string{"lead": "/lead", "shop/lead": "shop/lead", "qa": "shop/qa", "api/dev": "api/dev"} {
			d.send(ref, "["+ref+"]")
			if typed := d.machine.Pane(panes[want]).Typed(); !strings.Contains(typed, "["+ref+"]") {
				t.Errorf("what was sent to %s did not reach %s", ref, want)
			}
			ask(d, wire.KindFocus, wire.Target{Pane: ref})
		}
		begin(d, wire.KindFocus, wire.Target{Pane: "dev"}).wantError("2 agents are called")
		begin(d, wire.KindCapture, wire.Capture{Pane: "nobody"}).wantError("no pane")
	})
}
