package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestEveryOpenConversationComesBackAfterACrashAndTheClosedOneDoesNot(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Open()
	ids := map[string]string{} // by pane; each conversation's mark is its pane's id
	talk := func(pane, command string) {
		t.Helper()
		m.Pane(pane).Expect(rig.Prompt)
		term.Enter(command)
		ids[pane] = m.Pane(pane).SessionID()
		term.Say("hello MARK-"+pane, pane)
	}
	talk("p1", "claude --effort low")
	term.Chord("c")
	talk("p2", "claude")
	term.Chord("c")
	talk("p3", "claude --permission-mode plan")
	term.Chord("%")
	talk("p4", "claude")
	term.Chord(`"`)
	talk("p5", "claude")
	term.Chord("x")
	term.Expect("Close pane?")
	term.Press("y")
	m.ExpectSession(ids["p5"], "closed")
	m.AwaitSaved(4)

	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle, "MARK-p1", "MARK-p2", "MARK-p3", "MARK-p4")
	if term.Shows("MARK-p5") {
		t.Error("the closed conversation is offered")
	}
	term.Screenshot("picker")
	term.Press("enter")
	m.ExpectShape("w1 [p1]", "w2 [p2]", "w3 [p3 p4]")

	// The two on screen and the most recent other start now, the last on a visit.
	for _, pane := range []string{"p3", "p4", "p2"} {
		m.Pane(pane).Expect(ids[pane], "seen="+pane)
	}
	m.Pane("p3").Expect("mode=plan")
	m.Pane("p1").ExpectState("deferred")
	term.Chord("1")
	term.Expect(ids["p1"], "seen=p1")
	term.Say("again MARK-later", "p1", "later")

	if args := strings.Join(m.StartsOf(ids["p1"])[1].Args, " "); !strings.Contains(args, "--effort low") {
		t.Errorf("resumed with %q, which lacks the launch's flag", args)
	}
	var starts []int
	for _, pane := range []string{"p1", "p2", "p3", "p4", "p5"} {
		starts = append(starts, len(m.StartsOf(ids[pane])))
	}
	if want := []int{2, 2, 2, 2, 1}; !slices.Equal(starts, want) {
		t.Errorf("the conversations started %v times, want %v", starts, want)
	}
}
