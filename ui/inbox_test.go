package ui

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/theme"
)

func inboxScene(width, height int) *Scene {
	s := sceneOf(Layout{Width: width, Height: height, Tree: split.Leaf("p1"), InboxRows: 3, Sidebar: SidebarAuto})
	s.Now, s.Focus, s.Bottom.Counts = noon, "", Counts{theme.Blocked: 1, theme.CutOff: 1, theme.Finished: 1, theme.Working: 9}
	s.Inbox = Inbox{
		Rows: []InboxRow{
			{Workspace: "shop", Title: "Fix checkout rounding", Detail: "Bash: sed -i 's/round/floor/' cart.py", Status: theme.Blocked, Since: ago(4)},
			{Workspace: "api", Title: "Paginate the orders", Detail: "cut off", Status: theme.CutOff, Since: ago(59)},
			{Workspace: "rate-limit", Title: "Add a token bucket", Detail: "All 42 tests pass.", Status: theme.Finished, Since: noon},
		},
		Hints:      []Hint{{"tab", "type into it"}, {"enter", "go there"}, {"p", "prompt"}, {"m", "mark read"}, {"esc", "close"}},
		ShortHints: []Hint{{"tab", "type"}, {"enter", "go"}, {"p", "prompt"}, {"m", "read"}, {"esc", "close"}},
	}
	return s
}

func TestInboxAtADeskAndOnAPhone(t *testing.T) {
	wantScreen(t, show(inboxScene(80, 9)), `
━ Inbox ━━━━━━━━━━━━━━━━━━━━━━━ 1 blocked · 1 cut off · 1 finished · 9 working ━
 > ! shop        Fix checkout rounding   4 min  Bash: sed -i 's/round/floor/' …
   ! api         Paginate the orders    59 min  cut off
   ✓ rate-limit  Add a token bucket        now  All 42 tests pass.
─ p1 zsh ───────────────────────────────────────────────────────────────────────



 Inbox  tab type into it · enter go there · p prompt · m mark read · esc close`)
	wantScreen(t, show(inboxScene(45, 9)), `
━ Inbox ━━━━━━━━━━━━━━━━━━━━━━━━━━ !2 ✓1 ●9 ━
 > ! shop        Fix checkout rounding    4m
   ! api         Paginate the orders     59m
   ✓ rate-limit  Add a token bucket      now
─ p1 zsh ────────────────────────────────────



 tab type · enter go · p prompt · esc close`)
}

func TestInboxClicksFindRowsAndHints(t *testing.T) {
	s := inboxScene(80, 9)
	if row, hint := s.HitTest(9, 2), s.HitTest(29, 8); row != (Hit{Target: HitInbox, Line: 1}) || hint != (Hit{Target: HitKey, Key: "enter"}) {
		t.Errorf("got %+v and %+v", row, hint)
	}
}

func TestALongDraftShowsItsCursor(t *testing.T) {
	s := inboxScene(45, 9)
	s.Inbox.Draft = &Draft{"To 2 agents", strings.Repeat("x", 99) + "before", "語after" + strings.Repeat("y", 99)}
	if got := show(s).lastLine(); !strings.HasPrefix(got, " To 2 agents  …x") || !strings.Contains(got, "before語after") {
		t.Errorf("got %q", got)
	}
}

func TestInboxShowsOnlyTextAtAnySize(t *testing.T) {
	const evil = "\x1b]52;c;eA==\a\x1b[41m\u009b2J\n\u202e日本"
	for width := 0; width < 130; width += 3 {
		for _, height := range []int{0, 1, 2, 3, 4, 5, 12} {
			s := inboxScene(width, height)
			s.Inbox.Rows[0] = InboxRow{Workspace: evil, Title: evil, Detail: evil, Ticked: true}
			s.Inbox.Draft = &Draft{evil, evil, evil}
			s.Panes["p1"] = Pane{Title: evil, Subtitle: evil}
			st := show(s)
			st.forget()
			if out := st.paint(); strings.Contains(out, "\x1b]52") || strings.Contains(out, "\x1b[41m") || strings.Contains(out, ";41m") || strings.ContainsAny(out, "\u009b\u202e") {
				t.Fatalf("at %dx%d the terminal got %q", width, height, out)
			}
			s.Inbox = Inbox{}
			show(s)
		}
	}
}
