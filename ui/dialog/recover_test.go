package dialog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/input"
)

const crashed = "paneward stopped unexpectedly 4 min ago with 5 agent sessions open."

func lostSessions() []RecoverRow {
	const id = "97fe9235-1c1e-4b5e-9c55-0a4f6d2b7e11"
	return []RecoverRow{
		{ID: "p1", Workspace: "shop", Agent: "Claude Code", Folder: "/home/dev/shop", Conversation: Conversation{
			id, "Fix checkout rounding", "also cover refunds", ago(2),
			[]string{"claude", "--resume", id, "--effort", "low", "--permission-mode", "plan"},
		}},
		{ID: "p2", Workspace: "api", Agent: "Codex", Conversation: Conversation{SessionID: "b", Title: "Paginate the orders list", LastActive: ago(9)}},
		{ID: "p3", Workspace: "docs", Agent: "Claude Code", Conversation: Conversation{SessionID: "c", Title: "Rewrite the install page", LastActive: ago(70)}},
		{ID: "p4", Workspace: "old-ui", Agent: "Claude Code", Conversation: Conversation{Title: "Port the settings page"}, Reason: "folder is missing"},
	}
}

func manyLost(n int) []RecoverRow {
	rows := make([]RecoverRow, n)
	for i := range rows {
		rows[i] = lostSessions()[0]
		rows[i].ID, rows[i].Title = fmt.Sprint("p", i), fmt.Sprint("Task ", i)
	}
	return rows
}

func TestPickerShowsWhatWasLostAndWhatEnterWillDo(t *testing.T) {
	const want = `╭─ Recover sessions ───────────────────────────────────────────────────────────╮
│                                                                              │
│ paneward stopped unexpectedly 4 min ago with 5 agent sessions open.          │
│                                                                              │
│ > [x] shop    Claude Code  Fix checkout rounding      2 min ago   starts now │
│   [x] api     Codex        Paginate the orders list   9 min ago   starts now │
│   [x] docs    Claude Code  Rewrite the install page   1 h ago     on visit   │
│   [ ] old-ui  Claude Code  Port the settings page     folder is missing      │
├──────────────────────────────────────────────────────────────────────────────┤
│ ~/shop · last prompt: "also cover refunds"                                   │
│ claude --resume 97fe9235-… --effort low --permission-mode plan               │
│                                                                              │
│ enter recover · space toggle · a all · / filter · esc later                  │
╰──────────────────────────────────────────────────────────────────────────────╯`
	if got := screen(NewPicker(testEnv(), crashed, lostSessions(), 2)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUntickingPassesTheEarlyStartOn(t *testing.T) {
	p := NewPicker(testEnv(), crashed, lostSessions(), 1)
	press(p, " ")
	expect(t, p, `\[ \] shop.*later`, `api.*starts now`, `docs.*on visit`)
	wantIntent(t, press(p, enter), Recover{[]Pick{{"p2", "b"}, {"p3", "c"}}})
}

func TestARowWithAReasonIsNeverTicked(t *testing.T) {
	p := NewPicker(testEnv(), crashed, lostSessions(), 3)
	wantIntent(t, press(p, "a", end, " ", enter), Recover{})
	press(p, "a")
	expect(t, p, `\[x\] shop`, `\[x\] docs`, `\[ \] old-ui`)
}

func TestAFailedResumeStartsUntickedButCanBeTried(t *testing.T) {
	rows := lostSessions()[1:2]
	rows[0].Note = "last resume failed"
	p := NewPicker(testEnv(), crashed, rows, 3)
	expect(t, p, `\[ \] api.*last resume failed`)
	wantIntent(t, press(p, " ", enter), Recover{[]Pick{{"p2", "b"}}})
}

func TestGuessesAndBypassesStayMarkedWhenNarrow(t *testing.T) {
	rows := lostSessions()[1:2]
	rows[0].Bypass, rows[0].Notices = true, []string{"router is not on PATH"}
	rows[0].Alternatives = []Conversation{{SessionID: "other", Title: "Another"}}
	p := NewPicker(testEnv(), crashed, rows, 3)
	expect(t, p, `\(guess\) \(bypass\)`)
	p.SetSize(44, 11)
	expect(t, p, `Paginate.* \? !`, "without permission prompts", "Guess 1 of 2", "router is not on PATH")
	press(p, tab)
	p.SetRows(rows)
	expect(t, p, "Another", "Guess 2 of 2")
	wantIntent(t, press(p, enter), Recover{[]Pick{{"p2", "other"}}})
}

func TestFilterNarrowsTheViewAndKeepsHiddenTicks(t *testing.T) {
	p := NewPicker(testEnv(), crashed, lostSessions(), 3)
	wantIntent(t, press(p, "/", "INSTALL claude", enter, "a"), nil)
	expect(t, p, `> \[ \] docs`, "2 of 4 ticked")
	expectNo(t, p, "shop")
	wantIntent(t, press(p, esc), nil)
	expect(t, p, `\[x\] shop`, `> \[ \] docs`)
}

func TestLateTitlesKeepCursorAndTicks(t *testing.T) {
	p := NewPicker(testEnv(), crashed, lostSessions(), 3)
	press(p, down, " ")
	rows := lostSessions()[1:]
	rows[0].Title, rows[1].Reason = "Arrived late", "transcript is gone"
	p.SetRows(rows)
	expect(t, p, `> \[ \] api .*Arrived late`, `\[ \] docs.*transcript is gone`)
}

func TestPickerWorksByMouseAlone(t *testing.T) {
	p := NewPicker(testEnv(), crashed, lostSessions(), 3)
	clickOn(t, p, "[x] shop")
	clickOn(t, p, "Paginate")
	expect(t, p, `\[ \] shop`, `> \[x\] api`)
	clickOn(t, p, "Paginate")
	send(p, input.Mouse{Button: input.WheelDown})
	expect(t, p, `> \[x\] docs`)
	wantIntent(t, clickOn(t, p, "enter recover"), Recover{[]Pick{{"p3", "c"}}})
}

func TestLongPickerPagesAndKeepsItsPlaceOnResize(t *testing.T) {
	p := NewPicker(testEnv(), crashed, manyLost(1000), 3)
	press(p, end)
	clickOn(t, p, "Task 998")
	p.SetSize(100, 12)
	expect(t, p, `> .*Task 998`, "999/1000")
}

func BenchmarkPickerOpensWith1000Rows(b *testing.B) {
	env, rows := testEnv(), manyLost(1000)
	for b.Loop() {
		NewPicker(env, crashed, rows, 3).View()
	}
}

func BenchmarkPickerKeyWith1000Rows(b *testing.B) {
	p := NewPicker(testEnv(), crashed, manyLost(1000), 3)
	for b.Loop() {
		press(p, " ")
		p.View()
	}
}

func TestPickerHasRoomForALongPathAndItsRemedy(t *testing.T) {
	rows := lostSessions()[3:]
	rows[0].Notices = []string{"transcript is missing: /home/dev/.claude/projects/-home-dev-ui/97fe9235-1c1e-4b5e-9c55-0a4f6d2b7e11.jsonl; put it back, then resume again"}
	picker := NewPicker(testEnv(), crashed, rows, 3)
	picker.SetSize(80, 24)
	if view := picker.View(); !strings.Contains(view, " ~/.claude/") || !strings.Contains(view, "resume again") {
		t.Errorf("got\n%s", view)
	}
}
