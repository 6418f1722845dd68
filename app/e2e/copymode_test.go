package e2e

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestCopyModeSearchesHistoryCopiesAndPastes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("]")
	term.Expect("Nothing has been copied")
	term.Enter("seq -f row%03g 200")
	term.Expect("row200")
	term.Chord("[")
	term.Expect("Copy mode")
	term.Enter("?row007")
	term.Expect("row008")
	term.Press("v", "j", "e", "y")
	term.ExpectClipboard("row007\nrow008")
	term.Expect("row200")

	input := m.Pane("p1").Record("")
	term.Chord("]")
	input.Expect("row007\rrow008")
}

func TestThePrefixSentOnPagesBackInCopyMode(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Start(smallWindow)
	term.Enter("seq -f row%03g 200")
	term.Expect("row200")
	term.Chord("pgup")
	term.Expect("row160")
	term.Chord(rig.Prefix)
	term.Expect("row140")
	term.Press("q")
	term.Expect("row200")
}
