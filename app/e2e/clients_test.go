package e2e

import (
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestEachTerminalHasItsOwnWorkspaceSizeAndDialog(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	small := m.Start(smallWindow)
	large := m.Start(rig.Window{Cols: 200, Rows: 50})
	large.Chord("c")
	large.ExpectKeyboard("p2")
	large.Chord("?")
	large.Expect("Split right")
	large.Press(rig.Prefix)
	small.ExpectKeyboard("p1")
	m.Pane("p1").ExpectSize(80, 23)
	m.Pane("p2").ExpectSize(169, 49)

	m.Run("close", "p2")
	large.Expect("p1.1")
}

func TestASharedPaneTakesTheSizeOfTheLastToType(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	small := m.Start(smallWindow)
	large := m.Start(rig.Window{Cols: 90, Rows: 30})
	small.ExpectKeyboard("p1")
	m.Pane("p1").ExpectSize(80, 23)
	large.Press("enter")
	m.Pane("p1").ExpectSize(90, 29)
	large.Chord("d")
	m.Pane("p1").ExpectSize(80, 23)
}

func TestAPaneLosesTheFocusOnlyWhenNoTerminalHasItThere(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	first, second := m.Start(smallWindow), m.Start(smallWindow)
	input := m.Pane("p1").Record(`\033[?1004h`)
	second.Chord("c")
	second.ExpectKeyboard("p2")
	first.Type("x")
	first.Chord("2")
	input.Expect("x\x1b[O")
}

func TestAFrozenTerminalHoldsUpNobodyAndCatchesUp(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	frozen, live := m.Start(rig.Window{}), m.Start(rig.Window{})
	frozen.Stall()
	m.Signal(frozen.PID(), syscall.SIGSTOP)
	live.Chord("c")
	for range 300 { // each is a whole screen, and a message to the client
		live.Chord("n")
	}
	live.Chord("1")
	live.Enter("seq 200000; echo flood$?")
	live.Expect("flood0")
	m.ExpectShape("w1 [p1]", "w2 [p2]")

	m.Signal(frozen.PID(), syscall.SIGCONT)
	frozen.Unstall()
	frozen.Expect("flood0")
}

func TestItWorksAsTheUsersShell(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config(`shell = "sh"`) // or it would be the host account's
	m.Setenv("SHELL", m.Bin+"/paneward")
	if got := m.Run("-c", "echo $((6*7))"); got != "42" {
		t.Errorf("-c printed %q", got)
	}
	term := m.Start(rig.Window{Argv: []string{"paneward", "-l"}})
	term.Enter("basename $SHELL")
	term.ExpectMatch(`│sh$`)
	term.Chord("%")
	term.ExpectKeyboard("p2")
}
