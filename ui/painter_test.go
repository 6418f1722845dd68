package ui

import (
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/pane/vt"
)

// tty is an outer terminal that takes no output until it is thawed.
type tty struct {
	thaw chan struct{}

	mu     sync.Mutex
	screen *vt.Terminal
	raw    strings.Builder
}

func newTTY() *tty { return &tty{thaw: make(chan struct{}), screen: vt.New(40, 5, 0)} }

func (t *tty) Write(p []byte) (int, error) {
	<-t.thaw
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Write(p)
	return t.raw.Write(p)
}

// settle waits until the painter has nothing left to do, and returns what it wrote.
func (t *tty) settle() string {
	time.Sleep(time.Second) // on the test's own clock
	synctest.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.raw.Reset()
	return t.raw.String()
}

func TestRestoreUndoesEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outer, s := newTTY(), sceneOf(lone(40, 5))
		close(outer.thaw)
		outer.screen.Write([]byte("$ paneward"))
		s.Mouse, s.WindowTitle = true, "shop"
		s.Panes["p1"].Terminal.Write([]byte("\x1b[5 q\x1b[31mred"))
		p := NewPainter(outer, nil)
		p.SetScene(s)
		outer.settle()
		want := vt.Modes{
			AltScreen: true, Mouse: vt.MouseDrag, MouseEncoding: vt.MouseSGR, Paste: true, Focus: true,
			ModifyOtherKeys: 2, KittyFlags: 5, ColorScheme: true, CursorShape: 5,
		}
		if got := outer.screen.Modes(); got != want || outer.screen.Title() != "shop" {
			t.Errorf("got modes %+v and title %q", got, outer.screen.Title())
		}
		p.Close()
		<-p.Done()
		outer.screen.Write([]byte("\x1b]8;;cut off" + Restore))
		if got := outer.screen.Modes(); got != (vt.Modes{}) || strings.TrimSpace(outer.screen.Text(false)) != "$ paneward" {
			t.Errorf("got modes %+v and text %q", got, outer.screen.Text(false))
		}
	})
}

func TestStalledTerminalHoldsUpNobodyAndThenCatchesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outer, s := newTTY(), sceneOf(lone(40, 5))
		p := NewPainter(outer, nil)
		defer p.Close()
		outer.settle()
		for range 2000 {
			s.Panes["p1"].Terminal.Write([]byte("skipped\r\n"))
			p.Wake("p1")
			p.SetScene(s)
			p.Notify("title", "body")
			p.Copy("old")
		}
		s.Panes["p1"].Terminal.Write([]byte("\x1b[2Jlatest"))
		p.Copy("new")
		close(outer.thaw)
		out := outer.settle()
		if len(out) > 2*maxQueued || strings.Contains(out, "skipped") || !strings.Contains(out, "latest") {
			t.Errorf("%d bytes gave:\n%s", len(out), outer.screen.Text(false))
		}
		if strings.Count(out, "\x1b]52;") != 1 || !strings.Contains(out, "\x1b]52;c;bmV3") {
			t.Error("only the last copy should reach the clipboard")
		}
	})
}

func TestCloseDoesNotWaitForAStalledTerminal(t *testing.T) {
	synctest.Test(t, func(*testing.T) {
		r, w := io.Pipe()
		p := NewPainter(w, nil)
		synctest.Wait()
		p.Close()
		_ = r.Close()
		<-p.Done()
	})
}

func TestLastFrameOfAFloodIsDrawnWithoutAnotherWake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outer, s := newTTY(), sceneOf(lone(40, 5))
		close(outer.thaw)
		p := NewPainter(outer, nil)
		defer p.Close()
		p.SetScene(s)
		for _, text := range append(strings.SplitAfter(floodText(0, 100), "\n"), "the end") {
			s.Panes["p1"].Terminal.Write([]byte(text))
			p.Wake("p1")
			synctest.Wait()
		}
		outer.settle()
		if got := outer.screen.Text(false); !strings.Contains(got, "the end") {
			t.Errorf("got:\n%s", got)
		}
		outer.screen.Write([]byte("\x1b[2J"))
		p.Redraw()
		p.Bell()
		p.Query()
		if out := outer.settle(); !strings.Contains(out, "\a") || !strings.Contains(out, queries()) || !strings.Contains(outer.screen.Text(false), "the end") {
			t.Errorf("after a redraw got %q", out)
		}
	})
}

func TestNotificationSuitsTheTerminal(t *testing.T) {
	for env, want := range map[string]string{
		"TERM=xterm-ghostty":     "\x1b]777;notify;4,1;a b\a",
		"LC_TERMINAL=iTerm2":     "\x1b]9;4,1 · a b\a",
		"VTE_VERSION=7600":       "\x1b]777;notify;4,1;a b\a\a",
		"TERM_PROGRAM=vscode":    "\x1b]9;4,1 · a b\a\a",
		"WT_SESSION=1":           "\x1b]9;4,1 · a b\a\a",
		"TERM_PROGRAM=iTerm.app": "\x1b]9;4,1 · a b\a",
	} {
		if got := notification([]string{env}, "4;1", "a\nb"); got != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

func TestEachNotificationInKittyHasAnIDOfItsOwn(t *testing.T) {
	parts := regexp.MustCompile(`^\x1b]99;i=(\w+):d=0:e=1;NCwx\a\x1b]99;i=(\w+):p=body:e=1;YSBi\a$`)
	seen := map[string]bool{}
	for range 2 {
		got := notification([]string{"TERM=xterm-kitty"}, "4;1", "a\nb")
		ids := parts.FindStringSubmatch(got)
		if ids == nil || ids[1] != ids[2] || seen[ids[1]] {
			t.Fatalf("got %q after %v", got, seen)
		}
		seen[ids[1]] = true
	}
}
