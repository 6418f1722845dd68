package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestKeysSplitAndMoveTheFocusAsInTmux(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("%", `"`)
	m.ExpectShape("w1 [p1 p2 p3]")
	for _, step := range [][2]string{{"up", "p2"}, {"left", "p1"}, {";", "p2"}, {"down", "p3"}, {"o", "p1"}, {"right", "p2"}, {"o", "p3"}} {
		term.Chord(step[0])
		term.ExpectKeyboard(step[1])
	}
	term.Chord("{")
	m.ExpectShape("w1 [p1 p3 p2]")
	term.Chord("}", "}")
	m.ExpectShape("w1 [p3 p2 p1]")
	term.ExpectKeyboard("p3")
}

func TestResizeKeysRepeatAndZoomFillsTheScreen(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("%", "left")
	m.Pane("p1").ExpectSize(40, 22)
	term.Type("\x02\x1b[1;5C\x1b[1;5C") // one prefix for both
	m.Pane("p1").ExpectSize(42, 22)
	term.Chord("alt+left")
	m.Pane("p1").ExpectSize(37, 22)

	term.Chord("z")
	term.Expect("zoomed")
	m.Pane("p1").ExpectSize(80, 22)
	term.Chord("right")
	term.ExpectGone("zoomed")
	term.ExpectKeyboard("p2")
}

func TestKeysOpenRenameVisitAndCloseWorkspaces(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("c", "c", ",")
	term.Enter("billing")
	term.ExpectMatch(`^ billing `)
	for _, step := range [][2]string{{"n", "p1"}, {"p", "p3"}, {"p", "p2"}, {"l", "p3"}, {"1", "p1"}} {
		term.Chord(step[0])
		term.ExpectKeyboard(step[1])
	}
	term.Chord("7")
	term.Expect("There is no workspace 7")
	term.Chord("w")
	term.Enter("bill")
	term.ExpectKeyboard("p3")

	term.Chord("&")
	term.Expect("Close workspace?")
	term.Press("n")
	term.ExpectKeyboard("p3")
	term.Chord("&")
	term.Press("y")
	m.ExpectShape("w1 [p1]", "w2 [p2]")
	term.ExpectKeyboard("p1") // the last one visited, not the nearest
	m.ExpectFocus("p1")
}

func TestANewPaneStartsInTheFolderOfTheFocusedOne(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	dir := m.Mkdir("deep down")
	term := m.Start(rig.Window{})
	term.Enter("cd '" + dir + "'; echo there$?")
	term.Expect("there0")
	term.Chord("%")
	term.Enter("pwd")
	m.ExpectShape("w1 [p1 p2]")
	m.Pane("p2").Expect(dir)
}

func TestClosingAPaneFocusesItsNeighbour(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("%", `"`, `"`, "x")
	term.Press("y")
	term.ExpectKeyboard("p3")
	term.Enter("exit")
	m.ExpectShape("w1 [p1 p2]")
	term.ExpectKeyboard("p2")
}

func TestQuitAsksOnlyIfSomethingIsRunning(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Enter("sh -c 'echo begun$?; read x'")
	term.Expect("begun0")
	term.Chord("Q")
	term.Expect("Quit paneward?", "1 running program")
	term.Press("n", "enter")
	term.ExpectKeyboard("p1")
	term.Chord("Q")
	if code := term.ExitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	term.ExpectRestored()
}

func TestPrefixShowsHintsAndHelpAndPaletteListTheActions(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Expect("ctrl+b ? help")
	term.Press(rig.Prefix)
	term.Expect("% split", "z zoom")
	term.Press("F")
	term.Expect("ctrl+b F does nothing")
	term.Chord("?")
	term.Expect("Split right", "Next agent that needs you", "Copy mode")
	term.Press("esc")
	term.ExpectGone("Split right")

	term.Choose("split down")
	m.ExpectShape("w1 [p1 p2]")
	term.Chord("b")
	m.Pane("p2").ExpectSize(120, 18)
}

func TestKeysTypedAheadOfADialogNeverReachThePane(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	input := m.Pane("p1").Record("")
	term.Type("\x02ssmonday\r") // snapshots, save, its name
	term.Expect("Snapshots", "monday")
	term.Press("esc")
	term.ExpectGone("Snapshots")
	term.Type("after")
	input.Expect("after")
}

func TestASplitWithNoRoomIsRefusedAndATinyTerminalStillWorks(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.OpenWindow(rig.Window{Cols: 1, Rows: 1})
	rig.Eventually(t, "the terminal to be taken", func() bool { return term.Modes().AltScreen })
	term.Chord("%", `"`, "?", "w")
	term.Press("ctrl+c")
	term.Enter("echo tiny$?")
	rig.Eventually(t, "the shell to answer", func() bool {
		return strings.Contains(strings.ReplaceAll(m.Try("capture", "p1", "--history").Stdout, "\n", ""), "tiny0")
	})
	m.ExpectShape("w1 [p1]")
	if result := m.Try("split"); result.Code != 1 || !strings.Contains(result.Stderr, "no room") {
		t.Errorf("split: %+v", result)
	}
	term.Resize(80, 24)
	m.Pane("p1").ExpectSize(80, 23)
}

func TestAPaneIsTitledAfterTheProgramThatHasItsKeyboard(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Start(rig.Window{})
	term.Chord("%")
	term.Expect("p2 ~/project")
	term.Enter("cat")
	term.Expect("p2 cat")
	term.Press("ctrl+d")
	term.Expect("p2 ~/project")
}
