//go:build agents

package agents

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestClaudeCodeComesBackAfterACrashWithHistoryFlagsAndMode(t *testing.T) {
	m := New(t)
	term := m.Open()
	Claude.Start(term, "--disallowedTools WebFetch --permission-mode plan")
	Claude.Say(term, "hello MARK-shop", "shop")

	term.Press(rig.Prefix, "c")
	term.ExpectGone("MARK-shop")
	Claude.Start(term)
	Claude.Say(term, "hello MARK-closed", "closed")
	closed := m.Pane("p2").Info().Agent.SessionID

	term.Press(rig.Prefix, "c")
	term.ExpectGone("MARK-closed")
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

	term.Press(rig.Prefix, "1")
	Claude.AwaitResumed(term, "shop")
	term.Expect("plan mode on")
	Claude.Say(term, "again MARK-shop2", "shop", "shop2")
	term.Screenshot("claude-restored")
	withoutTool := m.ExpectRequest("shop", "shop2")

	const tool = `"name":"WebFetch"`
	if !strings.Contains(withTool.Body, tool) || strings.Contains(withoutTool.Body, tool) {
		t.Error("WebFetch should be missing from the conversation that disallowed it, and from that one only")
	}
	m.ExpectSession(closed, "closed")
}
