package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestTheServerFindsTheAgentOfASandboxedHook(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "gemini")
	p := m.NewWorkspace()
	id := p.Converse("SANDBOX=sandbox-exec gemini --model flash", "a")
	wantBound(p, id, "live")
	p.Enter("ASK")
	p.ExpectStatus("blocked") // which only a hook tells
	expectOutput(t, strings.Join(m.Plan("gemini", id).Argv, " "), "--model flash")
	if log := m.Log(); strings.Contains(log, "sandboxed") {
		t.Errorf("the hooks had to look for themselves:\n%s", log)
	}

	// With no server to ask, what the payload says is still recorded.
	m.Crash()
	const other = "11111111-2222-4333-8444-555555555555"
	m.Hook("gemini", `{"hook_event_name":"BeforeAgent","session_id":"`+other+`","cwd":`+script.Quote(m.Project)+`}`, "SANDBOX=sandbox-exec")
	if got := m.Session(other).Agent; got != "gemini" {
		t.Errorf("the session is of %q", got)
	}
}
