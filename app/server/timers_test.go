package server

import (
	"slices"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func TestAnAgentThatReportsNothingIsNotProtectedAfterFiveSeconds(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(220, 30)
		d.machine.Pane("p1").Run("claude").Print("Welcome")
		d.pass(5 * time.Second)
		w.wantNo("not protected")
		d.pass(time.Second)
		w.want("is not protected", "it has not reported yet")
	})
}

func TestACommandWithAPhraseIsSavedOnlyIfItStartsNoAgentInFiveSeconds(t *testing.T) {
	atDesk(t, func(d *desk) {
		plain := []string{"watch", "git status"}
		d.newWorkspace(plain...)
		wrapper := d.newWorkspace("wrapper", "fix the tests")
		d.pass(4 * time.Second)
		d.startAgent(wrapper, "claude")
		for _, p := range d.saved().Panes {
			if p.Command != nil {
				t.Errorf("%q was saved early", p.Command)
			}
		}
		d.pass(2 * time.Second)
		if saved := d.saved().Panes; !slices.Equal(saved[0].Command, plain) || saved[1].Command != nil {
			t.Errorf("saved are %q and %q, want only the first", saved[0].Command, saved[1].Command)
		}
	})
}

func TestAPoorerLayoutIsSavedOnlyWhenTheLaunchIsFiveMinutesOld(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "claude")
		d.pass(time.Second)
		d.crash()
		w := d.attach(120, 40)
		w.press(escape)
		w.press(prefix + ":dismiss\ry") // loses a session, but edits no layout
		a.want(journal.Ended)

		d.pass(5*time.Minute - moment)
		if d.saved().Richness().Agents != 1 {
			t.Fatal("the poorer layout was saved while the launch was young")
		}
		d.pass(moment)
		if d.saved().Richness().Agents != 0 {
			t.Error("the poorer layout is still held back")
		}
	})
}

func TestAServerThatNobodyUsesEndsAfterFiveSeconds(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.pass(5*time.Second - moment)
		if !d.running() {
			t.Fatal("it ended early")
		}
		d.pass(moment)
		if d.running() {
			t.Error("it still runs")
		}
	})
}

func TestAnIdleServerLooksAtNothing(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.attach(120, 40)
		d.converse("p1", "claude").Print("> ")
		d.pass(time.Minute)
		before := d.machine.Reads()
		d.pass(24 * time.Hour)
		if reads := d.machine.Reads() - before; reads != 0 {
			t.Errorf("it asked the machine %d things", reads)
		}
	})
}

func TestAStatusThatFlickersIsSavedOnceASecond(t *testing.T) {
	atDesk(t, func(d *desk) {
		p := d.machine.Pane(d.newWorkspace("build"))
		report := func(state string) (saved string) {
			p.Print("\x1b]7501;state=" + state + "\a")
			d.pass(10 * time.Millisecond)
			return d.saved().Panes[0].Unread.Reason
		}
		d.pass(time.Second)
		for range 3 {
			if working, done := report("working"), report("done"); working == done {
				t.Fatalf("both are saved as %q", done)
			}
		}
		held := report("working")
		d.pass(time.Second)
		if now := d.saved().Panes[0].Unread.Reason; held != "finished" || now != "cut_off" {
			t.Errorf("it was saved as %q, and then as %q", held, now)
		}
	})
}
