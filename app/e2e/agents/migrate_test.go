//go:build agents

package agents

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestClaudeInTmuxComesOverInItsLaterConversation(t *testing.T) {
	t.Parallel()
	for name, hooks := range map[string]bool{"with hooks installed": true, "started before any hook": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			if hooks {
				m.Run("hooks", "install", "claude")
			}
			tmux := m.StartTmux()
			old := tmux.Attach()
			Claude.Start(old, "--permission-mode plan")
			Claude.Say(old, "hello MARK-early", "early")

			tmux.Run("new-window")
			old.ExpectGone("MARK-early")
			Claude.Start(old)
			Claude.Say(old, "hello MARK-done", "done")

			tmux.Run("new-window")
			old.ExpectGone("MARK-done")
			Claude.Start(old)

			m.Run("hooks", "install", "claude")
			m.Run("import", "tmux")
			m.ExpectShape("w1 [p1]", "w2 [p2]", "w3 [p3]")

			tmux.Run("select-window", "-t", ":1")
			old.Expect("MARK-done")
			Claude.Quit(old)
			tmux.Run("select-window", "-t", ":0")
			old.Expect("MARK-early")
			Claude.Submit(old, "/clear")
			old.ExpectGone("MARK-early")
			Claude.Say(old, "hello MARK-late", "late")
			tmux.Kill()

			term := m.Open()
			for _, pane := range []string{"p2", "p3"} {
				m.Run("focus", pane)
				m.Pane(pane).Expect(rig.Prompt)
				if agent := m.Pane(pane).Info().Agent; agent.Kind != "" {
					t.Errorf("pane %s carries %+v", pane, agent)
				}
			}
			m.Run("focus", "p1")
			term.Expect("Claude Code was interrupted")
			term.Screenshot("claude-migrated")
			term.Chord("enter")
			Claude.AwaitResumed(term, "late")
			term.Expect("plan mode on")
			Claude.Say(term, "again MARK-here", "late", "here")
			m.ExpectRequest("late", "here")
		})
	}
}

// takeOver imports tmux, whose one pane runs an agent, and has paneward stop and resume that.
func takeOver(m *Machine) *rig.Terminal {
	m.t.Helper()
	m.Run("import", "tmux")
	term := m.Open()
	term.Expect("is still running in tmux")
	term.Chord("enter")
	term.Expect("Stop it in tmux")
	term.Press("y")
	return term
}

func TestClaudeIsTakenOverFromTmux(t *testing.T) {
	t.Parallel()
	m := New(t)
	old := m.StartTmux().Attach()
	Claude.Start(old)
	Claude.Say(old, "hello MARK-a", "a")

	term := takeOver(m)
	Claude.AwaitResumed(term, "a")
	Claude.Say(term, "again MARK-b", "a", "b")
}

func TestCodexIsTakenOverFromTmuxOnceItsDaemonLetsGo(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("hooks", "install", "codex")
	old := m.StartTmux().Attach()
	Codex.Start(old)
	Codex.Say(old, "hello MARK-a", "a")

	term := takeOver(m)
	term.Expect(script.Reply("a"), "open in another app")
	for _, daemon := range m.CodexDaemons() {
		m.Kill(daemon) // or it would take a minute
	}
	term.Press("r")
	term.ExpectGone("open in another app")
	Codex.AwaitResumed(term, "a")
	Codex.Say(term, "again MARK-b", "a", "b")
	m.ExpectSession(m.AwaitBound("p1"), "live")
}
