//go:build agents

package agents

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestClaudesReplyArrivesThoughTheServerDiedInMidTurn(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term)
	Claude.Submit(term, "slowly MARK-a HOLD-turn")
	m.ExpectRequest("a")
	id, claude := m.AwaitBound("p1"), m.ClaudePIDs()

	m.AwaitNewServer(m.KillServer())
	term.Expect("slowly MARK-a")
	m.Pane("p1").ExpectStatus("working")
	m.Release("turn")
	term.Expect(script.Reply("a"))
	term.Screenshot("claude-survived")
	m.Pane("p1").ExpectStatus("idle")

	// Shift+Enter shows that the keyboard mode came back too.
	term.Type("one")
	settle(term)
	term.Press("shift+enter")
	settle(term)
	Claude.Say(term, "MARK-b", "a", "b")
	if got := m.ExpectRequest("a", "b").Prompt; got != "one\nMARK-b" {
		t.Errorf("the model was sent %q", got)
	}
	m.ExpectSession(id, "live")
	if now := m.ClaudePIDs(); !slices.Equal(now, claude) || term.Shows("Recover sessions") || term.Shows("was interrupted") {
		t.Errorf("Claude was process %v and is %v, under this screen:\n%s", claude, now, term.Text())
	}
}

func TestVimKeepsUnsavedTextThroughTheServersDeath(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Need("vim")
	term := m.Open()
	term.Expect(rig.Prompt)
	term.Enter("vim -N -n -u NONE -i NONE notes")
	term.Expect(`"notes" [New`)
	term.Press("i")
	term.Type("not yet saved")
	term.Expect("not yet saved")

	m.AwaitNewServer(m.KillServer())
	m.Pane("p1").Expect("not yet saved")
	rig.Eventually(t, "vim to take keys again", func() bool {
		term.Type("!")
		settle(term)
		return term.Shows("not yet saved!")
	})
	term.Press("esc")
	term.ExpectGone("INSERT")
	term.Enter(`:s/!\+//|wq`)
	rig.EventuallyEqual(t, "the file", func() string { return m.ReadFile("project/notes") }, "not yet saved\n")
}
