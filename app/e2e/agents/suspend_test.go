//go:build agents

package agents

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestAResumedClaudeGoesOnAfterCtrlZ(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"claude", "sr claude proxy"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.InstallStandIn("sr")
			if command != "claude" {
				m.Unsetenv("ANTHROPIC_API_KEY") // the router brings a token
			}
			term := m.Open()
			Claude.startAs(term, command)
			Claude.Say(term, "hello MARK-a", "a")
			m.Crash()

			term = m.Open()
			term.Expect("Recover sessions")
			term.Press("enter")
			term.ExpectGone("Recover sessions")
			Claude.AwaitResumed(term, "a")
			expectClaudeGoesOnAfterCtrlZ(term)
		})
	}
}

func TestASpawnedClaudeGoesOnAfterCtrlZ(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("spawn", "reviewer")
	term := m.Open()
	Claude.AwaitReady(term)
	Claude.Say(term, "hello MARK-a", "a")
	expectClaudeGoesOnAfterCtrlZ(term)
}

func expectClaudeGoesOnAfterCtrlZ(term *rig.Terminal) {
	term.TB().Helper()
	before := len(term.Raw())
	term.Press("ctrl+z")
	rig.Eventually(term.TB(), "it to let go of the screen", func() bool { return len(term.Raw()) > before })
	Claude.AwaitResumed(term, "a")
	Claude.Say(term, "again MARK-b", "a", "b")
}
