package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"pgregory.net/rapid"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/theme"
)

func anyOutput() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"a", "hello ", "          ", "日本語", "é", "e\u0301", "👍", "👩‍👩‍👧", "─", "✳", "\r\n", "\r", "\b", "\t",
		"\x1b[m", "\x1b[1;31m", "\x1b[2;3;9m", "\x1b[7m", "\x1b[44m", "\x1b[93m", "\x1b[38;5;200m", "\x1b[48;2;1;2;3m",
		"\x1b[4:3;58;5;1m", "\x1b]8;;https://example.com\x1b\\", "\x1b]8;;\x1b\\",
		"\x1b[H", "\x1b[2;4H", "\x1b[99;99H", "\x1b[K", "\x1b[2J", "\x1b[P", "\x1b[L", "\x1b[?25l", "\x1b[?25h", "\x1b[5 q",
		"\x1b[?1049h", "\x1b[?1049l", "\x1b]8;id=7;https://example.com\a", "ทำ", "काम", "ｶﾞ", "✌🏽",
	})
	return rapid.Map(rapid.SliceOfN(piece, 1, 25), func(s []string) string { return strings.Join(s, "") })
}

func sameScreen(t rapid.TB, got, want vt.Frame) {
	t.Helper()
	for y, row := range want.Rows {
		if got.Rows[y].Wrapped && !row.Wrapped {
			t.Fatalf("row %d should not run on into the next", y)
		}
		for x, cell := range row.Cells {
			if got.Rows[y].Cells[x] != cell {
				t.Fatalf("cell %d,%d is %+v, want %+v", x, y, got.Rows[y].Cells[x], cell)
			}
		}
	}
	if !want.Cursor.Visible {
		got.Cursor.Shape = want.Cursor.Shape
	}
	if got.Cursor != want.Cursor {
		t.Fatalf("the cursor is %+v, want %+v", got.Cursor, want.Cursor)
	}
}

func TestOuterTerminalMirrorsALonePane(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := sceneOf(lone(rapid.IntRange(1, 30).Draw(t, "w"), rapid.IntRange(1, 8).Draw(t, "h")))
		st := show(s)
		for _, output := range rapid.SliceOfN(anyOutput(), 1, 10).Draw(t, "output") {
			st.print("p1", output)
			st.paint()
			sameScreen(t, frameOf(st.outer), frameOf(s.Panes["p1"].Terminal))
		}
	})
}

func TestDiffedFramesEqualAFullRedraw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := sceneOf(busy(rapid.IntRange(1, 60).Draw(t, "w"), rapid.IntRange(1, 16).Draw(t, "h")))
		st := show(s)
		for range 12 {
			pane := rapid.SampledFrom(s.Geometry.Panes).Draw(t, "pane").ID
			switch rapid.IntRange(0, 6).Draw(t, "step") {
			case 0, 3:
				next := *st.scene
				next.Focus = rapid.SampledFrom([]string{next.Focus, pane}).Draw(t, "focus")
				next.Dialog = rapid.SampledFrom([]string{"", "╭─╮\n\x1b[1m日本語の窓\x1b[m\n╰─╯", "╭─╮\n日本語のmd\nx", "odd", "old"}).Draw(t, "dialog")
				st.setScene(&next)
			case 2:
				next := *st.scene
				next.Bottom.Counts = Counts{theme.Blocked: rapid.IntRange(0, 12).Draw(t, "blocked")}
				st.setScene(&next)
			case 1:
				s.Panes[pane].Terminal.Resize(rapid.IntRange(1, 40).Draw(t, "cols"), rapid.IntRange(1, 12).Draw(t, "rows"))
				st.markChanged(pane)
			default:
				st.print(pane, anyOutput().Draw(t, "output"))
			}
			st.paintAfter(time.Duration(rapid.IntRange(0, 20).Draw(t, "ms")) * time.Millisecond)
		}
		st.paint()
		sameScreen(t, frameOf(st.outer), frameOf(show(st.scene).outer))
	})
}

func TestEverySmallSizeShowsAPane(t *testing.T) {
	for width := 1; width <= 45; width++ {
		for height := 1; height <= 9; height++ {
			st := show(sceneOf(busy(width, height)))
			st.print("p1", "@")
			st.paint()
			if !strings.Contains(st.text(), "@") {
				t.Fatalf("at %dx%d:\n%s", width, height, st.text())
			}
		}
	}
}

func TestEchoIsOneByteAndIdlenessNone(t *testing.T) {
	st := show(sceneOf(busy(200, 50)))
	st.print("p1", "$ ")
	st.paint()
	for _, key := range "echo日本" {
		st.print("p1", string(key))
		if out, next := st.paintAfter(time.Millisecond); out != string(key) || !next.IsZero() {
			t.Errorf("%q was drawn as %q, with more due at %v", key, out, next)
		}
	}
	st.setScene(st.scene)
	if out, next := st.paintAfter(0); out != "" || !next.IsZero() {
		t.Errorf("an unchanged scene wrote %q, with more due at %v", out, next)
	}
}

func floodText(n, lines int) string {
	var text strings.Builder
	for i := range lines {
		for word := range 12 {
			fmt.Fprintf(&text, "\x1b[38;2;%d;%d;9m%d ", (n+i)%256, word, (n*lines+i+1)*7919*(word+1)%1000000)
		}
		text.WriteString("\r\n")
	}
	return text.String()
}

func TestFloodIsPacedWhileAnEchoBesideItIsNot(t *testing.T) {
	st := show(sceneOf(pair(200, 50)))
	sent, frames := 0, 0
	for n := range 250 { // one second
		st.print("p2", floodText(n, 5))
		out, next := st.paintAfter(4 * time.Millisecond)
		sent += len(out)
		if out != "" {
			frames++
			continue
		}
		if !next.After(st.now) {
			t.Fatal("a skipped frame is not due later")
		}
		if n%10 == 0 {
			st.print("p1", "x")
			if out, _ := st.paintAfter(0); !strings.HasSuffix(out, "x") || len(out) > 16 {
				t.Fatalf("the echo was drawn as %q", out)
			}
		}
	}
	if frames < 25 || frames > 55 || sent > 900_000 {
		t.Errorf("%d frames and %d bytes were sent", frames, sent)
	}
	st.paint()
	sameScreen(t, frameOf(st.outer), frameOf(show(st.scene).outer))
}

func TestSynchronizedUpdateIsHeldUntilItEndsOrTimeRunsOut(t *testing.T) {
	st := show(sceneOf(lone(20, 3)))
	st.print("p1", "\x1b[?2026hhalf")
	if out, next := st.paintAfter(0); out != "" || next != st.now.Add(maxHold) {
		t.Fatalf("got %q, with more due at %v", out, next)
	}
	st.print("p1", "way\x1b[?2026l")
	if out, _ := st.paintAfter(0); !strings.HasSuffix(out, "halfway") {
		t.Fatalf("got %q", out)
	}
	st.print("p1", "\x1b[?2026hstuck")
	st.paintAfter(0)
	if out, next := st.paintAfter(maxHold); out != "stuck" || !next.IsZero() {
		t.Fatalf("got %q, with more due at %v", out, next)
	}
}

func TestLargerTerminalIsClippedAroundItsCursor(t *testing.T) {
	s := sceneOf(lone(4, 3))
	s.Bottom = BottomLine{}
	s.Panes["p1"].Terminal.Resize(10, 5)
	st := show(s)
	st.print("p1", "first\r\nsecond\r\nthird")
	st.paint()
	wantScreen(t, st, "\ncond\nird")
}

func TestColoursFallBackToWhatTheTerminalHas(t *testing.T) {
	for env, want := range map[string]vt.Color{
		"TERM=xterm-256color COLORTERM=truecolor": vt.RGB(255, 0, 0),
		"TERM=xterm-256color":                     vt.Indexed(196),
		"TERM=linux":                              vt.Indexed(9),
		"TERM=xterm-256color NO_COLOR=yes":        vt.Indexed(196),
	} {
		st := newStage(sceneOf(lone(10, 2)), colorProfile(strings.Fields(env)))
		st.print("p1", "\x1b[1;38;2;255;0;0mx")
		st.paint()
		if got := frameOf(st.outer).Rows[0].Cells[0].Style; got != (vt.Style{FG: want, Attrs: vt.Bold}) {
			t.Errorf("%s: got %+v", env, got)
		}
	}
}

func TestCursorIsPlacedAgainAfterAnEmoji(t *testing.T) {
	st := show(sceneOf(lone(10, 2)))
	st.print("p1", "❤️x")
	if out := st.paint(); !strings.Contains(out, "❤️\x1b[3Gx") {
		t.Errorf("got %q", out)
	}
}

func TestMotionIsReportedOnlyWhileAPaneWantsIt(t *testing.T) {
	s := sceneOf(pair(20, 5))
	s.Mouse = true
	st := show(s)
	var got []vt.MouseMode
	for _, output := range []string{"", "\x1b[?1003h", "\x1b[?1003l"} {
		st.print("p2", output)
		st.paint()
		got = append(got, st.outer.Modes().Mouse)
	}
	if want := []vt.MouseMode{vt.MouseDrag, vt.MouseMotion, vt.MouseDrag}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDialogIsCentredOverLivePanes(t *testing.T) {
	s := sceneOf(lone(9, 4))
	s.Dialog, s.Bottom = "\x1b[1m[ok]\x1b[m", BottomLine{}
	st := show(s)
	st.print("p1", "\r\na日本語xy")
	st.paint()
	wantScreen(t, st, "\n\na [ok] xy")
	if f := frameOf(st.outer); f.Cursor.Visible || f.Rows[1].Cells[2].Style.Attrs != vt.Bold {
		t.Error("the dialog should be bold, and hide the cursor")
	}
}

func TestCopyModeStaysPutAndShowsPositionAndPrompt(t *testing.T) {
	s := sceneOf(lone(20, 4))
	s.Bottom = BottomLine{}
	terminal := s.Panes["p1"].Terminal
	terminal.Write([]byte("1\r\n2\r\n3\r\n4\r\n5"))
	mode := copymode.New(terminal, 20, 3)
	mode.Enter()
	for _, key := range []string{"g", "/", "x"} {
		mode.Key(input.Key{Name: key, Text: key})
	}
	s.Panes["p1"] = Pane{Terminal: terminal, Copy: mode.View()}
	st := show(s)
	st.print("p1", "\r\n6")
	st.paint()
	wantScreen(t, st, `
1          copy 3/3
2
 search down: x
   Copy mode`)
}

// BenchmarkEcho includes the emulator's share of a keystroke.
func BenchmarkEcho(b *testing.B) {
	keys := [][]byte{[]byte("a"), []byte("\b \b")}
	benchmarkFrames(b, func(c *compositor, n int) {
		c.scene.Panes["p1"].Terminal.Write(keys[n%2])
		c.markChanged("p1")
	})
}

func BenchmarkFloodFrame(b *testing.B) {
	pages := [][]byte{[]byte(floodText(0, 50)), []byte(floodText(1, 50))}
	benchmarkFrames(b, func(c *compositor, n int) {
		c.scene.Panes["p1"].Terminal.Write(pages[n%2])
		c.markChanged("p1")
	})
}

func BenchmarkNewScene(b *testing.B) {
	benchmarkFrames(b, func(c *compositor, n int) {
		next := *c.scene
		next.Focus = []string{"p1", "p2"}[n%2]
		c.setScene(&next)
	})
}

func BenchmarkSameScene(b *testing.B) {
	benchmarkFrames(b, func(c *compositor, _ int) {
		next := *c.scene
		c.setScene(&next)
	})
}

func benchmarkFrames(b *testing.B, change func(c *compositor, n int)) {
	st := newStage(sceneOf(busy(200, 50)), colorprofile.TrueColor)
	var out []byte
	b.ReportAllocs()
	for n := 1; b.Loop(); n++ {
		change(st.compositor, n)
		out, _ = st.frame(out[:0], st.now.Add(time.Duration(n)*time.Second))
	}
	b.ReportMetric(float64(len(out)), "bytes/frame")
}
