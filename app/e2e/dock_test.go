package e2e

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestTheDockStaysInViewAcrossWorkspacesUntilItIsHidden(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("D")
	term.Enter("echo docked$?")
	m.ExpectShape("w1 [p1]", "dock [p2]")
	term.Chord("c")
	term.ExpectKeyboard("p3")
	term.Expect("docked0")

	x, y := term.Find("p2")
	term.Drag(x+20, y, x+20, y-3)
	m.Pane("p2").ExpectSize(80, 9)
	term.Chord("D")
	term.ExpectGone("Dock")
	term.ExpectKeyboard("p3")
	term.Chord("D")
	term.ExpectKeyboard("p2")
	term.Chord("up")
	term.ExpectKeyboard("p3")
}

func TestAMovedPaneKeepsProcessAndSessionAndIsRecoveredWhereItWent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.Start(rig.Window{}), m.Pane("p1")
	id := p.Converse("claude", "a")
	pid := p.Info().PID
	term.Chord("%", "left", "!")
	m.ExpectShape("w1 [p2]", "w2 [p1]")
	m.Run("move", "p1", "w1")
	m.ExpectShape("w1 [p2 p1]")
	term.Chord("right", "m")
	term.Enter("Dock")
	m.ExpectShape("w1 [p2]", "dock [p1]")
	term.Say("MARK-b", "a", "b")
	if info := p.Info(); info.PID != pid || info.Agent.SessionID != id || m.Session(id).State != "live" {
		t.Fatalf("after the moves: %+v", info)
	}
	rig.Eventually(t, "the Dock to be saved", func() bool { return m.Saved().Dock.Tree != nil })

	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect(id, "seen=a,b")
	m.ExpectShape("w1 [p2]", "dock [p1]")

	m.Run("focus", "p1")
	term.Chord("x")
	term.Press("y")
	m.ExpectSession(id, "closed")
	term.ExpectKeyboard("p2")
}

func TestMovingTheOnlyPaneToTheDockLeavesAWorkspace(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	m.Run("move", "p1", "dock")
	m.ExpectShape("w2 [p2]", "dock [p1]")
	term.ExpectKeyboard("p2")
}

func TestAHiddenDocksAgentCallsFromTheBottomLine(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	p := m.Pane("p1").Split("--dock")
	p.Converse("claude", "a")
	term.Chord("D")
	term.ExpectGone("Dock")
	p.Enter("ASK")
	term.Click(term.Find("! Dock blocked"))
	term.Expect("seen=a")
}
