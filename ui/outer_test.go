package ui

import (
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/paneward/paneward/pane/vt"
)

func TestAHiddenCursorIsPlacedForTheInputMethod(t *testing.T) {
	st := show(sceneOf(pair(40, 8)))
	st.print("p1", "\x1b[?25l\x1b[5;10H")
	st.print("p2", "a neighbour draws")
	st.paint()
	if got := frameOf(st.outer).Cursor; got != (vt.Cursor{X: 9, Y: 5}) {
		t.Errorf("got %+v", got)
	}
}

func TestALineThatWrapsInAFullWidthPaneWrapsOutsideToo(t *testing.T) {
	const url = "https://example.com/a/long/path/to/a/page"
	s := sceneOf(lone(16, 6))
	s.Bottom = BottomLine{}
	st := show(s)
	st.print("p1", url)
	st.paint()
	wantScreen(t, st, url)

	rapid.Check(t, func(t *rapid.T) {
		s := sceneOf(lone(rapid.IntRange(3, 20).Draw(t, "w"), 5))
		st := show(s)
		pieces := rapid.SampledFrom([]string{"a", url, "          ", "日本語", "\r\n", "\x1b[H", "\x1b[2;99H", "\x1b[K", "\x1b[L", "\x1b[41m", "\x1b[m"})
		for range 10 {
			st.print("p1", strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "output"), ""))
			st.paint()
			inner, outer := frameOf(s.Panes["p1"].Terminal), frameOf(st.outer)
			sameScreen(t, outer, inner)
			for y, row := range inner.Rows[:3] {
				if row.Wrapped != outer.Rows[y].Wrapped {
					t.Fatalf("row %d does not wrap", y)
				}
			}
		}
	})
}

func TestALinkKeepsItsID(t *testing.T) {
	st := show(sceneOf(pair(20, 5)))
	st.print("p1", "\x1b]8;id=7;http://a\aa link of two rows\x1b]8;id=8;http://a\a!")
	st.paint()
	row := frameOf(st.outer).Rows[2].Cells
	if first, last := row[0].Style, row[strings.Index(strings.Split(st.text(), "\n")[2], "!")].Style; first.LinkID.String() != "7" || last.LinkID.String() != "8" {
		t.Errorf("got %+v and %+v", first, last)
	}
}

func TestCursorIsPlacedAgainAfterALetterThatSomeTerminalsJoin(t *testing.T) {
	for _, letters := range []string{"ทำ", "का", "ｶﾞ"} {
		st := show(sceneOf(lone(10, 2)))
		st.print("p1", letters+"x")
		if out := st.paint(); !strings.Contains(out, "\x1b[3Gx") {
			t.Errorf("got %q", out)
		}
	}
}

func TestCursorColourAndProgressArePassedOnAndTakenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outer, s := newTTY(), sceneOf(pair(40, 5))
		close(outer.thaw)
		want := func(color vt.Color, progress vt.Progress) {
			t.Helper()
			outer.settle()
			if f := frameOf(outer.screen); f.CursorColor != color || f.Progress != progress {
				t.Errorf("got colour %x and %+v, want %x and %+v", f.CursorColor, f.Progress, color, progress)
			}
		}
		p := NewPainter(outer, nil)
		p.SetScene(s)
		if out := outer.settle(); strings.Contains(out, "]9;") || strings.Contains(out, "]112") {
			t.Errorf("nobody asked for either, yet got %q", out)
		}
		s.Panes["p1"].Terminal.Write([]byte("\x1b]12;#ff0000\a\x1b]9;4;1;40\a"))
		p.Wake("p1")
		red, busy := vt.RGB(255, 0, 0), vt.Progress{State: 1, Percent: 40}
		want(red, busy)
		other := *s
		other.Focus = "p2"
		p.SetScene(&other)
		want(0, busy)
		p.SetScene(s)
		want(red, busy)
		p.Close()
		want(0, vt.Progress{})
	})
}
