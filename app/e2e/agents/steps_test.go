//go:build agents

package agents

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestMain(m *testing.M) { Main(m) }

// launch starts an agent as a pane's own command, and does not wait for it.
func launch(m *Machine, agent Agent, args ...string) rig.Pane {
	return m.NewWorkspace(append([]string{"--", agent.Name}, args...)...)
}

// launchHooked is launch with the agent's hooks, which Codex first asks about.
func launchHooked(m *Machine, agent Agent, args ...string) rig.Pane {
	if agent.Name != Cline.Name { // which has none
		m.Run("hooks", "install", agent.Name)
	}
	if agent.Name == Codex.Name {
		args = append(args, "--dangerously-bypass-hook-trust")
	}
	return launch(m, agent, args...)
}

func ask(m *Machine, p rig.Pane, prompt string) rig.Result {
	return m.Exec(rig.Command{Argv: []string{"paneward", "ask", p.ID, "-", "--timeout", "170s"}, Stdin: prompt})
}

// expectReply fails unless the reply is to the prompt with this mark, which is then the last that the model has seen.
func expectReply(t *testing.T, p rig.Pane, r rig.Result, mark string) {
	t.Helper()
	if r.Code != 0 || !strings.HasPrefix(r.Stdout, "REPLY") || !strings.HasSuffix(strings.ReplaceAll(r.Stdout, "=", ","), ","+mark+"\n") {
		t.Fatalf("the prompt with MARK-%s gave %+v; the pane shows:\n%s", mark, r, p.Text())
	}
}

func (m *Machine) expectPrompt(text string) {
	m.t.Helper()
	rig.Eventually(m.t, text+" to reach the model", func() bool {
		requests := m.API.Requests()
		return len(requests) > 0 && strings.Contains(requests[len(requests)-1].Prompt, text)
	})
}
