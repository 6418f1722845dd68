package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

func TestBusyScreen(t *testing.T) {
	s := sceneOf(busy(100, 13))
	s.Panes["p2"] = Pane{Terminal: s.Panes["p2"].Terminal, Title: "Refunds", Status: theme.Working}
	s.Panes["p3"] = Pane{Title: "codex", Marks: []string{"not protected"}, Placeholder: "starts on visit"}
	st := show(s)
	st.print("p1", "$ ls")
	st.paint()
	wantScreen(t, st, `
▌1 shop  main       ┌━ p1 zsh ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━┬─ p2 Refunds ────────────── ● working ─
▌  ● Refunds        │ Claude Code was int… · ^b enter resume│
 2 api              │$ ls                                   │
                    │                                       │
                    │                                       ├─ p3 codex ──────────── not protected ─
                    │                                       │
                    │                                       │            starts on visit
                    │                                       │
                    ├─ p4 zsh ─────────────────────────────────────────────────────────────── Dock ─
                    │
                    │
                    │
 shop                                                                                 ctrl+b ? help`)
}

func TestLonePaneHasNoFrameAndItsMarksGoToTheBottomLine(t *testing.T) {
	s := sceneOf(lone(40, 3))
	s.Panes["p1"] = Pane{Terminal: s.Panes["p1"].Terminal, Marks: []string{"not protected"}}
	st := show(s)
	st.print("p1", "one\r\ntwo")
	st.paint()
	wantScreen(t, st, `
one
two
 shop  not protected      ctrl+b ? help`)
}

func TestZoomedPaneFillsTheWorkspaceAndSaysSo(t *testing.T) {
	l := pair(30, 3)
	l.Zoomed = "p2"
	if got, _, _ := strings.Cut(show(sceneOf(l)).text(), "\n"); got != "─ p2 zsh ──────────── zoomed ─" {
		t.Errorf("got %q", got)
	}
}

func TestBannerKeepsWhatMattersAsItNarrows(t *testing.T) {
	for width, want := range map[int]string{
		100: "Claude Code was interrupted · Fix checkout rounding · ctrl+b enter resume · ctrl+b backspace dismiss",
		92:  "Claude Code was interrupted · Fix checkout… · ctrl+b enter resume · ctrl+b backspace dismiss",
		79:  "Claude Code was interrupted · ctrl+b enter resume · ctrl+b backspace dismiss",
		65:  "Claude Code was interrupted · ^b enter resume · ^b bksp dismiss",
		50:  "Claude Code was interrupted · ctrl+b enter resume",
		30:  "Claude Code… · ^b enter resume",
		16:  "^b enter resume",
	} {
		if got := joinParts(interrupted.fit(width)); got != want {
			t.Errorf("at %d got %q, want %q", width, got, want)
		}
	}
	titled := interrupted
	titled.Subject = "Claude Code"
	for width, want := range map[int]string{
		45: "Claude Code was interrupted · ^b enter resume",
		38: "…was interrupted · ctrl+b enter resume",
		34: "…was interrupted · ^b enter resume",
		30: "Claude Code… · ^b enter resume",
	} {
		if got := joinParts(titled.fit(width)); got != want {
			t.Errorf("with a subject, at %d got %q, want %q", width, got, want)
		}
	}
	failed := Banner{Headline: "Could not start", Detail: "zsh: no such file or directory", Dismiss: Hint{"ctrl+b backspace", "close"}}
	if got := joinParts(failed.fit(60)); got != "Could not start · zsh: no such file or dire… · ^b bksp close" {
		t.Errorf("got %q", got)
	}
	for width := range 110 {
		for _, b := range []Banner{interrupted, titled, failed, {Headline: "Exited"}} {
			if got := joinParts(b.fit(width)); theme.Width(got) > width {
				t.Errorf("%q is wider than %d", got, width)
			}
		}
	}
}

func TestBottomLineShowsOneThingAtATime(t *testing.T) {
	hints := []Hint{{"%", "split"}, {"z", "zoom"}, {"c", "new workspace"}}
	for want, b := range map[string]BottomLine{
		" shop  % split  z zoom  c new workspace": {Hints: hints, Message: "hidden"},
		" shop  Saved              ctrl+b ? help": {Message: "Saved", Notice: "hidden"},
		" ! The disk is full; nothing is saved":   {Message: "The disk is full; nothing is saved", Tone: Error},
		" tmux is running, and can … esc dismiss": {Notice: "tmux is running, and can be imported", Dismiss: Hint{"esc", "dismiss"}},
	} {
		s := sceneOf(lone(40, 2))
		b.Workspace, b.Help = s.Bottom.Workspace, s.Bottom.Help
		s.Bottom = b
		if got := show(s).lastLine(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSidebarKeepsTheCurrentWorkspaceInView(t *testing.T) {
	for _, height := range []int{1, 2, 3, 4, 24} {
		for _, current := range []int{1, 21, 22, 150, 300} {
			s := sceneOf(busy(100, height))
			s.Workspaces = nil
			for n := 1; n <= 300; n++ {
				s.Workspaces = append(s.Workspaces, Workspace{Number: n, Name: "job", Current: n == current})
			}
			if got := show(s).text(); !strings.Contains(got, fmt.Sprintf("▌%3d job", current)) {
				t.Errorf("workspace %d is missing from:\n%s", current, got)
			}
		}
	}
}

func TestSidebarHidesWhenNarrowUnlessAskedFor(t *testing.T) {
	for l, want := range map[*Layout]int{
		{Width: 99, Height: 24, Sidebar: SidebarAuto}:  0,
		{Width: 100, Height: 24, Sidebar: SidebarAuto}: 20,
		{Width: 80, Height: 24, Sidebar: SidebarOn}:    20,
		{Width: 200, Height: 24, Sidebar: SidebarOff}:  0,
	} {
		if got := l.Arrange().Sidebar.W; got != want {
			t.Errorf("%+v: got width %d, want %d", *l, got, want)
		}
	}
}

func TestForeignTextStaysText(t *testing.T) {
	const evil = "\x1b]52;c;eA==\a\x1b[41m\u009b2J\n"
	s := sceneOf(busy(200, 30))
	s.WindowTitle = evil
	s.Bottom = BottomLine{Workspace: evil, Message: evil, Help: Hint{evil, evil}}
	s.Workspaces = []Workspace{{Name: evil, Folder: evil, Branch: evil, Repository: evil + "x", Agents: []Agent{{Name: evil}}}}
	s.Panes["p1"] = Pane{Title: evil, Placeholder: evil, Marks: []string{evil}, Banner: Banner{Headline: evil, Detail: evil}}
	st := show(s)
	st.forget()
	st.title = ""
	out := st.paint()
	for _, bad := range []string{"\x1b]52", "\x1b[41", ";41m", "\u009b", "\n"} {
		if strings.Contains(out, bad) {
			t.Errorf("%q reached the terminal", bad)
		}
	}
	if got := strings.Count(st.text(), "]52;c;"); got != 12 {
		t.Errorf("the text shows %d times in:\n%s", got, st.text())
	}
}

func TestClicksFindWhatIsDrawn(t *testing.T) {
	s := sceneOf(busy(200, 31))
	rows := strings.Split(show(s).text(), "\n")
	on := func(text string) Hit {
		for y, row := range rows {
			if before, _, ok := strings.Cut(row, text); ok {
				return s.HitTest(theme.Width(before), y)
			}
		}
		t.Fatalf("%q is not on the screen", text)
		return Hit{}
	}
	p2, _ := s.Geometry.Pane("p2")
	dividers := s.Geometry.Workspace.Dividers
	for i, c := range []struct{ got, want Hit }{
		{on("api"), Hit{Target: HitWorkspace, Workspace: "w2"}},
		{on("Refunds"), Hit{Target: HitWorkspace, Workspace: "w1", Pane: "p2"}},
		{on("resume"), Hit{Target: HitResume, Pane: "p1"}},
		{on("ctrl+b backspace"), Hit{Target: HitDismiss, Pane: "p1"}},
		{on("p2 zsh"), Hit{Target: HitTitle, Pane: "p2"}},
		{on("p3 zsh"), Hit{Target: HitDivider, Pane: "p3", Divider: dividers[1]}},
		{on("p4 zsh"), Hit{Target: HitDockEdge, Pane: "p4", InDock: true}},
		{on("help"), Hit{Target: HitHelp}},
		{s.HitTest(p2.Content.X-1, 3), Hit{Target: HitDivider, Divider: dividers[0]}},
		{s.HitTest(p2.Content.X+4, p2.Content.Y+2), Hit{Target: HitPane, Pane: "p2"}},
		{s.HitTest(500, -1), Hit{}},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %+v, want %+v", i, c.got, c.want)
		}
	}
}

func TestDockEdgeFollowsADragAndFocusCrossesIt(t *testing.T) {
	l := busy(100, 30)
	l.DockHeight = l.Arrange().DockHeightAt(12)
	g := l.Arrange()
	if box, _ := g.Pane("p4"); box.Title.Y != 12 {
		t.Errorf("the edge is on row %d", box.Title.Y)
	}
	if got := g.Neighbour("p3", split.Down); got != "p4" {
		t.Errorf("below p3 is %q", got)
	}
}

func TestSplitIsAllowedOnlyIfBothHalvesWillShow(t *testing.T) {
	for size := 1; size < 8; size++ {
		for _, dir := range []split.Dir{split.Row, split.Column} {
			l := lone(size, size)
			allowed := l.Arrange().CanSplit("p1", dir)
			l.Tree = l.Tree.Split("p1", dir, "p2")
			if shown := len(l.Arrange().Panes); allowed != (shown == 2) {
				t.Errorf("%s at size %d: allowed is %v, and %d show", dir, size, allowed, shown)
			}
		}
	}
}

func TestTheScreenBehindADialogIsDimmedUntilItCloses(t *testing.T) {
	s := sceneOf(lone(20, 6))
	s.Dialog = "box"
	st := show(s)
	st.print("p1", "\x1b[1;31;44mred")
	st.paint()
	styleAt := func(x, y int) vt.Style { return frameOf(st.outer).Rows[y].Cells[x].Style }
	if behind, box := styleAt(0, 0), styleAt(8, 2); behind != (vt.Style{FG: vt.Indexed(1), Attrs: vt.Dim}) || box != (vt.Style{}) {
		t.Errorf("the pane is %+v and the dialog %+v", behind, box)
	}
	closed := *s
	closed.Dialog = ""
	st.setScene(&closed)
	st.paint()
	if got := styleAt(0, 0); got != (vt.Style{FG: vt.Indexed(1), BG: vt.Indexed(4), Attrs: vt.Bold}) {
		t.Errorf("afterwards the pane is %+v", got)
	}
}
