//go:build agents

package agents

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// The first Cline runs its conversation itself. The later ones run theirs in the daemon that it started.
func TestClinesInOneFolderComeBackEachInItsOwnPaneAndMode(t *testing.T) {
	t.Parallel()
	m := New(t)
	var panes []rig.Pane
	for _, mark := range []string{"a", "b", "c"} {
		p := launch(m, Cline)
		expectReply(t, p, ask(m, p, "MARK-"+mark), mark)
		m.AwaitBound(p.ID)
		panes = append(panes, p)
	}
	// Cline remembers the last choice of any pane, which here is to approve everything.
	for _, step := range []struct {
		pane  rig.Pane
		shows string
	}{{panes[1], "all disabled"}, {panes[2], "all disabled"}, {panes[2], "all enabled"}} {
		m.Run("send", step.pane.ID, "--key", "shift+tab")
		step.pane.Expect(step.shows)
	}
	rig.Eventually(t, "the mode to be on record", func() bool {
		return strings.HasSuffix(strings.Join(m.Plan(Cline.Name, m.AwaitBound(panes[1].ID)).Argv, " "), "--auto-approve false")
	})

	m.Recover(len(panes))
	for i, mark := range []string{"a", "b", "c"} {
		if r := ask(m, panes[i], "MARK-z"); r.Stdout != script.Reply(mark, "z")+"\n" {
			t.Errorf("pane %d gave %+v", i, r)
		}
	}
	panes[1].Expect("Auto-approve all disabled")
}

func TestGrokIsNotTakenForTheAgentWhoseHooksItRuns(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("hooks", "install", Claude.Name)
	p := launch(m, Grok)
	expectReply(t, p, ask(m, p, "MARK-a"), "a")
	m.AwaitBound(p.ID)
	if sessions := m.Sessions(); len(sessions) != 1 || sessions[0].Agent != Grok.Name {
		t.Errorf("the sessions are %+v", sessions)
	}
}

func TestTheFlagsThatPiHidesComeBack(t *testing.T) {
	t.Parallel()
	m := New(t)
	p := launchHooked(m, Pi, "--append-system-prompt", "speak of herons")
	expectReply(t, p, ask(m, p, "MARK-a"), "a")
	m.Recover(1)
	expectReply(t, p, ask(m, p, "MARK-b"), "b")
	if !strings.Contains(m.ExpectRequest("a", "b").Body, "speak of herons") {
		t.Error("the flag was lost")
	}
}

func TestPrintModeIsNoSessionThoughItsFlagIsHidden(t *testing.T) {
	t.Parallel()
	for _, agent := range []Agent{Pi, Kimi} {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.Run("hooks", "install", agent.Name)
			p := m.NewWorkspace()
			p.Expect(rig.Prompt)
			p.Enter(agent.Name + " -p 'HOLD-print MARK-a'; echo ended$?")
			m.expectPrompt("HOLD-print")
			if why := m.Run("doctor", p.ID); !strings.Contains(why, "in print mode") {
				t.Errorf("doctor says:\n%s", why)
			}
			m.Release("print")
			p.Expect("ended0")
			if sessions := m.Sessions(); slices.ContainsFunc(sessions, func(s rig.Session) bool { return s.Resumable || s.State == "interrupted" }) {
				t.Errorf("the sessions are %+v", sessions)
			}
		})
	}
}
