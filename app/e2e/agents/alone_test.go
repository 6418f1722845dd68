//go:build agents

package agents

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/script"
)

// These tests have no paneward in them. When one fails, an agent or the mock
// has changed, and the failures of the others mean little.

func TestAloneEachAgentKeepsItsHistoryThroughACrash(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Agent
		fresh, again string
	}{
		{Claude, "", "--continue"},
		{Codex, "--no-daemon", "--no-daemon resume --last"},
		{Gemini, "", "--resume latest"},
		{Copilot, "", "--continue"},
		{Opencode, "", "--continue"},
	} {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			m := Bare(t)
			term := m.OpenShell()
			c.Start(term, c.fresh)
			c.Say(term, "hello MARK-a", "a")
			m.Crash()

			term = m.OpenShell()
			term.Enter(c.Name + " " + c.again)
			c.AwaitResumed(term, "a")
			c.Submit(term, "slowly MARK-b HOLD-turn")
			m.ExpectRequest("a", "b")
			m.Release("turn")
			term.Expect(script.Reply("a", "b"))
			term.Screenshot("alone-" + c.Name)
		})
	}
}

func TestAloneClaudeRunsToolsAndAsksFirst(t *testing.T) {
	t.Parallel()
	m := Bare(t)
	term := m.OpenShell()
	Claude.Start(term, "--permission-mode default")
	Claude.Submit(term, "MARK-a ASK")
	term.Expect(script.Question)
	settle(term)
	term.Press("enter")
	term.Expect(script.Reply("a"))
	m.Sh("test -e asked")
}

func TestAloneCodexRunsHooksOnceTrusted(t *testing.T) {
	t.Parallel()
	m := Bare(t)
	m.WriteFile(".codex/hooks.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"cat >~/payload"}]}]}}`)
	term := m.OpenShell()
	Codex.Start(term, "--no-daemon")
	Codex.Say(term, "hello MARK-a", "a")
	var payload struct{ Prompt string }
	if err := json.Unmarshal([]byte(m.ReadFile("payload")), &payload); err != nil || !strings.Contains(payload.Prompt, "MARK-a") {
		t.Errorf("the hook got %+v, %v", payload, err)
	}
}
