package server

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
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
		release := d.occupy("p1")
		w.press("a" + prefix + "[qb")
		if got := shell.Typed(); got != "a" {
			t.Errorf("meanwhile the pane got %q, want only what came before copy mode", got)
		}
		release()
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

// occupy keeps a pane's screen busy until release, as a long reflow does, with a capture that nobody collects.
func (d *desk) occupy(pane string) (release func()) {
	captured := make(chan wire.Message)
	d.server.api.Serve(wire.Encode(wire.KindCapture, wire.Capture{Pane: pane}), func(m wire.Message) { captured <- m }, nil)
	synctest.Wait()
	return func() {
		<-captured
		synctest.Wait()
	}
}

func TestInputThatWaitsForAScreenOutlastsItsWindow(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		release := d.occupy("p1")
		w.press(prefix + "[qmake\r")
		w.detach()
		release()
		if got := d.machine.Pane("p1").Typed(); got != "make\r" {
			t.Errorf("the pane got %q", got)
		}
	})
}

func TestAProgramGetsTheMouseWhileItsTextIsInUse(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(80, 24)
		program := d.machine.Pane("p1")
		program.Print("\x1b[?1003h\x1b[?1006h")
		defer d.occupy("p1")()
		const motion = "\x1b[<35;5;5M"
		w.press(motion + "k")
		if got := program.Typed(); got != motion+"k" {
			t.Errorf("it got %q", got)
		}
	})
}

func TestKeysForTheNextShellAreNotSpelledAsTheDeadAgentAsked(t *testing.T) {
	atDesk(t, func(d *desk) {
		p := d.newWorkspace("claude")
		w := d.attach(80, 24)
		d.machine.Pane(p).Print("\x1b[>1u")
		release := d.occupy(p)
		d.machine.Pane(p).End(pane.Exit{})
		synctest.Wait()
		w.press("\x03")
		release()
		if got := d.machine.Pane(p).Typed(); got != "\x03" {
			t.Errorf("the shell got %q", got)
		}
	})
}
