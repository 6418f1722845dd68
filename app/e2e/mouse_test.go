package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestTheWheelScrollsBackUntilItReachesTheBottomAgain(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Start(smallWindow)
	term.Enter("seq -f row%03g 200")
	term.ExpectMatch(`row200\ndev`)
	term.Wheel(5, 5, -10)
	term.Expect("row150")
	term.Wheel(5, 5, 10)
	term.ExpectKeyboard("p1")
}

func TestADragCopiesAWrappedLineWholeAndNothingOfThePaneBeside(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	m.Pane("p1").Split().Enter("seq 100")
	line := "start" + strings.Repeat("-", 60) + "end"
	m.Pane("p1").Enter("clear; echo " + strings.Replace(line, "start", `st""art`, 1))
	x, y := term.Find("start")
	term.Drag(x, y, 70, y+1)
	term.ExpectClipboard(line)
}

func TestClicksFocusAndDragsMoveBorders(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	m.NewWorkspace("--name", "billing")
	term.Chord("%")
	x, _ := term.Find("┬")
	term.Click(x-5, 10)
	term.ExpectKeyboard("p1")
	term.Drag(x, 10, x-10, 12)
	m.Pane("p1").ExpectSize(37, 38)

	term.Click(term.Find("billing"))
	term.ExpectKeyboard("p2")
	term.Click(term.Find("help"))
	term.Expect("Split right")
}

func TestAProgramThatAsksGetsTheMouseCountedFromItsOwnCorner(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	input := m.Pane("p1").Split().Record(`\033[?1002h\033[?1006h`)
	term.Expect("recording")
	term.Click(45, 3)
	input.Expect("\x1b[<0;5;3M\x1b[<0;5;3m")
	term.Wheel(45, 3, -1)
	input.Expect("\x1b[<64;5;3M")
	term.Drag(45, 3, 5, 3) // out of the pane
	input.Expect("\x1b[<0;5;3M\x1b[<32;1;3M\x1b[<32;1;3M\x1b[<0;1;3m")
	m.ExpectFocus("p2")
}
