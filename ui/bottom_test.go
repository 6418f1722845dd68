package ui

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

func TestANoticeGivesUpItsKeysBeforeItsTextButKeepsOne(t *testing.T) {
	for width, want := range map[int]string{
		80: " A newer paneward is here · ctrl+b enter restart       ctrl+b backspace dismiss",
		63: " A newer paneward is here · ^b enter restart   ^b bksp dismiss",
		44: " A newer paneward is here  ^b enter restart",
		30: " A newer pa… ^b enter restart",
	} {
		s := sceneOf(lone(width, 3))
		s.Bottom.Notice, s.Bottom.Accept, s.Bottom.Dismiss = "A newer paneward is here", Hint{"ctrl+b enter", "restart"}, interrupted.Dismiss
		if got := show(s).lastLine(); got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
		last := HitNotice
		if strings.HasSuffix(want, "dismiss") {
			last = HitNoticeDismiss
		}
		if left, right := s.HitTest(2, 2).Target, s.HitTest(width-2, 2).Target; left != HitNotice || right != last {
			t.Errorf("at %d: clicks find %v and %v", width, left, right)
		}
	}
}

func TestAgentsOutOfSightCallFromTheBottomLine(t *testing.T) {
	for width, want := range map[int]string{
		70: " shop  ! api blocked · ✓ docs finished · ctrl+b a go    ctrl+b ? help",
		60: " shop  ! api blocked · ctrl+b a go            ctrl+b ? help",
	} {
		s := sceneOf(lone(width, 3))
		s.Bottom.Calls, s.Bottom.Answer = []Call{{"api", theme.Blocked}, {"docs", theme.Finished}}, Hint{"ctrl+b a", "go"}
		s.Bottom.Notice = "this can wait"
		if got := show(s).lastLine(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheFocusedPaneShowsAtAnySize(t *testing.T) {
	for size := 1; size < 12; size++ {
		for _, id := range []string{"p1", "p2", "p3", "p4"} {
			l := busy(size, size)
			l.Focus = id
			if _, shown := l.Arrange().Pane(id); !shown {
				t.Errorf("%s is out of view at size %d", id, size)
			}
		}
	}
}

func TestAPointFindsTheCellThatIsShownOfAClippedTerminal(t *testing.T) {
	box, _ := lone(10, 6).Arrange().Pane("p1")
	large := vt.New(40, 20, 0)
	large.Write([]byte("\x1b[20;15H"))
	if x, y := box.Cell(large, 2, 1); x != 7 || y != 16 {
		t.Errorf("in a larger terminal: got %d,%d", x, y)
	}
	if x, y := box.Cell(vt.New(4, 2, 0), 9, -3); x != 3 || y != 0 {
		t.Errorf("beside a smaller terminal: got %d,%d", x, y)
	}
}

func TestCountsShowAtEveryWidth(t *testing.T) {
	counted := func(width int) *Scene {
		s := sceneOf(lone(width, 3))
		s.Bottom.Counts, s.Bottom.Inbox = Counts{theme.Blocked: 2, theme.Finished: 1, theme.Working: 9, theme.Idle: 4}, Hint{"ctrl+b i", "inbox"}
		return s
	}
	for width, want := range map[int]string{
		70: " shop              2 blocked · 1 finished · 9 working  ctrl+b i inbox",
		45: " shop               !2 ✓1 ●9  ctrl+b i inbox",
		20: " shop      !2 ✓1 ●9",
	} {
		if got := show(counted(width)).lastLine(); got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
	}
	for width := 20; width < 130; width++ {
		for _, add := range []func(*BottomLine){
			func(b *BottomLine) { b.Calls = []Call{{"a-long-workspace", theme.Blocked}, {"docs", theme.Finished}} },
			func(b *BottomLine) { b.Notice, b.Dismiss = "tmux is running, and can be imported", Hint{"x", "no"} },
		} {
			s := counted(width)
			add(&s.Bottom)
			if got := show(s).lastLine(); !strings.Contains(got, "!2 ✓1 ●9") && !strings.Contains(got, "2 blocked · 1 finished · 9 working") {
				t.Errorf("at %d: got %q", width, got)
			}
		}
	}
}
