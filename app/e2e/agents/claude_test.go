//go:build agents

package agents

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/pane/vt"
)

func TestClaudeCodeComesBackAfterACrashWithHistoryFlagsAndMode(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term, "--disallowedTools Write --permission-mode plan")
	Claude.Say(term, "hello MARK-shop", "shop")

	term.Chord("c")
	term.ExpectGone(script.Reply("shop"))
	Claude.Start(term)
	Claude.Say(term, "hello MARK-closed", "closed")
	closed := m.Pane("p2").Info().Agent.SessionID

	term.Chord("c")
	term.ExpectGone(script.Reply("closed"))
	Claude.Start(term)
	Claude.Say(term, "hello MARK-api", "api")
	m.Run("close", "p2")
	m.AwaitSaved(2)

	m.Crash()
	term = m.Open()
	term.Expect("Recover sessions", "2 agent sessions")
	term.Screenshot("claude-picker")
	term.Press("enter")
	m.ExpectShape("w1 [p1]", "w3 [p3]")
	term.ExpectGone("Recover sessions")
	Claude.AwaitResumed(term, "api")
	Claude.Say(term, "again MARK-api2", "api", "api2")
	withTool := m.ExpectRequest("api", "api2")

	term.Chord("1")
	Claude.AwaitResumed(term, "shop")
	term.Expect("plan mode on")
	Claude.Say(term, "again MARK-shop2", "shop", "shop2")
	term.Screenshot("claude-restored")
	withoutTool := m.ExpectRequest("shop", "shop2")

	const tool = `"name":"Write"`
	if !strings.Contains(withTool.Body, tool) || strings.Contains(withoutTool.Body, tool) {
		t.Error("Write should be missing from the conversation that disallowed it, and from that one only")
	}
	m.ExpectSession(closed, "closed")
}

func TestClaudeCodeKeepsAModeChosenWithShiftTab(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term)
	for !term.Shows("accept edits on") {
		before := term.Text()
		term.Press("shift+tab")
		rig.Eventually(t, "the next mode", func() bool { return term.Text() != before })
		settle(term)
	}
	Claude.Say(term, "hello MARK-a", "a")

	term = m.Recover(1)
	Claude.AwaitResumed(term, "a")
	term.Expect("accept edits on")
}

func TestClaudeCodeTakesShiftEnterPasteAndEsc(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term)

	term.Type("first MARK-a")
	term.Expect("MARK-a")
	settle(term)
	term.Press("shift+enter")
	settle(term)
	term.Paste("日本語 👩‍💻\npasted")
	term.Expect("pasted")
	Claude.Say(term, " FANCY", "a")
	term.Screenshot("claude-fancy")
	if got, want := m.ExpectRequest("a").Prompt, "first MARK-a\n日本語 👩‍💻\npasted FANCY"; !strings.Contains(got, want) {
		t.Errorf("the model was sent %q, want %q", got, want)
	}

	Claude.Submit(term, "MARK-b HOLD-never")
	m.ExpectRequest("a", "b")
	m.Pane("p1").ExpectStatus("working")
	term.Press("esc")
	m.Pane("p1").ExpectStatus("idle") // no hook tells of Esc
}

func TestClaudeCodeIsBlockedAtAPermissionDialogUntilAnswered(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term, "--permission-mode default")
	Claude.Submit(term, "MARK-a ASK")
	term.Expect(script.Question)
	m.Run("wait", "p1", "--status", "blocked", "--timeout", rig.Patience.String())
	settle(term)
	term.Screenshot("claude-blocked")
	term.Press("esc")
	term.ExpectGone(script.Question)
	m.Pane("p1").ExpectStatus("idle") // no hook tells of a refusal
}

func TestClaudesLinksReachTheUsersTerminal(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.API.Lines = []mockapi.Line{{Prompt: "Where is the manual", Reply: "It is [here](https://example.com/manual)."}}
	term := m.Open()
	Claude.Start(term)
	Claude.Submit(term, "Where is the manual")
	rig.Eventually(t, "a link", func() bool {
		return slices.ContainsFunc(term.Frame().Rows, func(row vt.Row) bool {
			return slices.ContainsFunc(row.Cells, func(c vt.Cell) bool { return c.Style.Link == "https://example.com/manual" })
		})
	})
}
