package server

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/paneward/paneward/app/wire"
)

func TestKeysThatComeTogetherFollowThePaneThatOneOfThemOpens(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.attach(120, 40).press("one" + prefix + "ctwo" + prefix + "1three")
		if first, second := d.machine.Pane("p1").Typed(), d.machine.Pane("p2").Typed(); first != "onethree" || second != "two" {
			t.Errorf("the panes got %q and %q", first, second)
		}
	})
}

func TestWhileAPanesTextIsInUseKeysReachItAndCopyModeWaitsItsTurn(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		shell := d.machine.Pane("p1")
		shell.Print("some text")
		// A capture that nobody collects keeps the screen busy, as a long reflow does.
		captured := make(chan wire.Message)
		d.server.api.Serve(wire.Encode(wire.KindCapture, wire.Capture{Pane: "p1"}), func(m wire.Message) { captured <- m }, nil)

		w.press("a" + prefix + "[qb")
		if got := shell.Typed(); got != "a" {
			t.Errorf("meanwhile the pane got %q, want only what came before copy mode", got)
		}
		<-captured
		synctest.Wait()
		if got := shell.Typed(); got != "ab" {
			t.Errorf("in the end the pane got %q, want q to have left copy mode", got)
		}
	})
}

func TestCopyModeFollowsAResize(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(60, 10)
		d.machine.Pane("p1").Print(strings.Repeat(strings.Repeat("x", 50)+"\r\n", 18))
		w.press(prefix + "[")
		w.want("copy 0/10")
		w.screen.Resize(30, 10)
		w.sizes <- wire.Encode(wire.KindResize, wire.Size{Cols: 30, Rows: 10})
		w.want("copy 18/28")
	})
}
