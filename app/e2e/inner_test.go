package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestAnAgentOnAnInnerTerminalShowsItsStatusInThatPaneAndIsOfferedThere(t *testing.T) {
	t.Parallel()
	for _, wrapper := range []string{"tmux -L inner", "vim -u NONE -c 'terminal ++curwin'"} {
		for _, agent := range []string{"claude", "gemini"} { // only the first has hooks
			t.Run(wrapper+" "+agent, func(t *testing.T) {
				t.Parallel()
				m := rig.New(t)
				m.Need(strings.Fields(wrapper)[0])
				m.NewWorkspace()
				p := m.NewWorkspace()
				enterInner(p, wrapper)
				id := p.Converse(agent, "a")
				if agent == "claude" {
					p.Enter("ASK")
					m.Run("wait", p.ID, "--status", "blocked")
				} else {
					wantBound(p, "", "live")
				}
				m.Run("focus", p.ID) // answered once everything before it is on disk

				m.Crash()
				term := m.Open()
				term.Expect(pickerTitle, "1 agent session")
				term.Press("enter")
				p.Expect("--resume "+id, "seen=a")
				m.ExpectShape("w1 [p1]", "w2 [p2]")
			})
		}
	}
}

// enterInner starts a program that runs a shell on a terminal of its own, and waits for that shell.
func enterInner(p rig.Pane, wrapper string) {
	p.TB().Helper()
	p.Expect(rig.Prompt)
	p.Enter(wrapper)
	rig.Eventually(p.TB(), "the inner shell", func() bool { return !p.Shows(wrapper) && p.Shows(rig.Prompt) })
}

func TestAnAgentInTmuxOutlivesAQuitAndFollowsItsTmuxToAnotherPane(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Need("tmux")
	first := m.NewWorkspace()
	enterInner(first, "tmux -L inner")
	id := first.Converse("claude", "a")
	m.Run("quit")
	m.ExpectSession(id, "live")

	second := m.NewWorkspace()
	second.Enter("tmux -L inner attach")
	second.Expect("seen=a")
	second.Say("again MARK-b", "a", "b")
	wantBound(second, id, "live")
	wantBound(first, "", "")
	m.Run("close", first.ID)
	m.ExpectSession(id, "live")
}
