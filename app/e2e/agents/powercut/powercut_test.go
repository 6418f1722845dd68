//go:build agents

package powercut

import (
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/agents"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestMain(m *testing.M) { agents.MainAsRoot(m) }

// The first cut meets a conversation whose files are all new, and the second one that has been resumed.
func TestEveryTurnIsBackWhenThePowerIsCutASecondAfterTheLast(t *testing.T) {
	for name, c := range map[string]struct {
		agents.Agent
		hooks bool
		args  []string
	}{
		"claude":            {Agent: agents.Claude},
		"claude, no hooks":  {Agent: agents.Claude, args: []string{"--bare"}},
		"codex":             {Agent: agents.Codex, hooks: true},
		"codex, no hooks":   {Agent: agents.Codex},
		"gemini":            {Agent: agents.Gemini, hooks: true},
		"gemini, no hooks":  {Agent: agents.Gemini},
		"copilot":           {Agent: agents.Copilot, hooks: true},
		"copilot, no hooks": {Agent: agents.Copilot},
		"opencode":          {Agent: agents.Opencode},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := agents.New(t)
			m.UseDisk()
			if c.hooks {
				m.Run("hooks", "install", c.Name)
			}
			term := m.Open()
			c.Start(term, c.args...)

			marks := []string{"a", "b", "c", "d", "e"}
			for _, said := range []int{2, 4} {
				c.Say(term, "hello MARK-"+marks[said-2], marks[:said-1]...)
				c.Submit(term, "again MARK-"+marks[said-1])
				term.Expect(script.Reply(marks[:said]...))
				time.Sleep(time.Second)
				m.CutPower()

				term = m.Open()
				term.Expect("Recover sessions", "[x]")
				term.Press("enter")
				c.AwaitResumed(term, marks[:said]...)
			}
			c.Say(term, "last MARK-e", marks...)
			m.ExpectRequest(marks...)
		})
	}
}
