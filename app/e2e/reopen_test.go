package e2e

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestReopeningAPanePutsItBackWithItsConversation(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Chord("u")
	term.Expect("nothing has been closed")
	middle := m.Pane("p1").Split()
	middle.Split()
	id := middle.Converse("claude --effort low", "a")
	m.Run("close", middle.ID)
	term.Chord("u")
	m.ExpectShape("w1 [p1 p4 p3]")
	m.Pane("p4").Expect("seen=a")
	term.Enter("MARK-b")
	m.Pane("p4").Expect("seen=a,b")

	m.Crash()
	if s := m.Session(id); s.State != "interrupted" || s.Pane != "p4" {
		t.Errorf("after a crash: %+v", s)
	}
}

func TestReopeningWaitsForTheClosedAgentToGo(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	// Its goodbye takes until it is killed.
	m.WriteFile(".claude/settings.json", `{"hooks":{"SessionEnd":[{"hooks":[{"command":"sleep 60"}]}]}}`)
	pane := m.NewWorkspace()
	id := pane.Converse("claude", "a")
	m.Run("close", pane.ID)
	term.Chord("u")
	term.Expect(id, "seen=a")
}

func TestReopeningAWorkspaceBringsAllOfItBack(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	left := m.NewWorkspace("--name", "shop")
	right := left.Split()
	left.Converse("claude", "a")
	right.Converse("claude", "b")
	m.Run("focus", "shop")
	term.Chord("&")
	term.Expect("Close workspace")
	term.Press("y")
	m.ExpectShape("w1 [p1]")
	term.Chord("u")
	m.ExpectShape("w1 [p1]", "w3 [p4 p5]")
	term.Expect("shop", "seen=a", "seen=b")
}

func TestReopeningAnImportedPaneBringsItsConversationToo(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	term := m.Open()
	term.Expect(rig.Prompt)
	m.Run("close", "p3")
	term.Chord("u")
	wantBound(m.Pane("p4"), id, "interrupted")
}
