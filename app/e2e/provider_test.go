package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// In each case the key that panes begin with is in the launch's environment too, but was not the one sent.
func TestAResumeIsHeldOnceWhatBroughtItsOwnKeyIsGone(t *testing.T) {
	t.Parallel()
	const (
		endpoint = "ANTHROPIC_BASE_URL=http://127.0.0.1:1 "
		ownKey   = `{"env":{"ANTHROPIC_API_KEY":"other"}}`
	)
	for _, c := range []struct{ name, command, change, why string }{
		{"a settings file is deleted", "claude --settings key.json", "rm key.json", "--settings"},
		{"a settings file is emptied", "claude --settings key.json", "echo {} >key.json", "--settings"},
		{"the project's settings are gone", "claude", "rm -r .claude", "settings.local.json"},
		{"a launcher is uninstalled", "with-key", "rm $(command -v with-key)", "with-key"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Setenv("ANTHROPIC_API_KEY", "usual")
			m.WriteFile("project/key.json", ownKey)
			m.WriteFile("project/.claude/settings.local.json", ownKey)
			m.InstallScript("with-key", `ANTHROPIC_API_KEY=other claude "$@"; exit`)
			id := m.NewWorkspace().Converse(endpoint+c.command, "a")
			m.Crash()
			m.Plan("claude", id)

			m.Sh(c.change)
			if got := m.Try("restore", "claude", id, "--dry-run"); !strings.Contains(got.Stderr, "held") || !strings.Contains(got.Stderr, c.why) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAScriptUnderTheAgentsOwnNameDoesNotBringBackABypass(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Sh("mkdir ~/real; mv " + m.Bin + "/claude ~/real")
	m.InstallScript("claude", `~/real/claude --dangerously-skip-permissions "$@"; exit`)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	m.Plan("claude", id)

	p.Enter("/mode plan")
	rig.Eventually(t, "a hold", func() bool {
		return strings.Contains(m.Try("restore", "claude", id, "--dry-run").Stderr, "would switch off the permission prompts")
	})
}
