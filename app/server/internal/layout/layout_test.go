package layout

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// row returns a layout with one workspace of panes side by side.
func row(panes int) (*Layout, *Workspace) {
	l := New(func(change.Change) {})
	last := l.NewPaneID()
	l.AddWorkspace("", last)
	for range panes - 1 {
		pane := l.NewPaneID()
		l.Insert(pane, l.Current(), last, split.Row, 0)
		last = pane
	}
	return l, l.Current()
}

func (l *Layout) close(pane string) {
	l.RememberClose([]snapshot.Pane{{ID: pane}})
	l.Remove(pane)
}

func TestTheFocusReturnsToWhereItWasAndElseToTheNeighbour(t *testing.T) {
	l, w := row(4)
	l.Focus("p4")
	l.Focus("p2")
	for _, step := range [][2]string{{"p2", "p4"}, {"p4", "p3"}, {"p3", "p1"}} {
		l.Remove(step[0])
		if w.Focus() != step[1] {
			t.Errorf("after %s the focus is on %s, want %s", step[0], w.Focus(), step[1])
		}
	}
}

func TestAnEmptiedWorkspaceGoesButTheDockStays(t *testing.T) {
	l, first := row(1)
	l.AddWorkspace("", l.NewPaneID())
	l.Insert(l.NewPaneID(), l.Dock(), "", split.Row, 0)
	l.Focus("p2")
	second := l.Current()

	if gone, next := l.Remove("p2"); gone != second || next != first || l.Current() != first {
		t.Errorf("%v went, and %v follows", gone, next)
	}
	if gone, _ := l.Remove("p3"); gone != nil || l.DockShown() || l.Workspace("dock") == nil {
		t.Error("an empty Dock should stay, out of sight")
	}
}

func TestClosesAreUndoneIntoTheirOldPlacesUnderNewIDs(t *testing.T) {
	l, w := row(3)
	for _, pane := range []string{"p2", "p1", "p3"} {
		l.close(pane)
	}
	for _, want := range [][]string{{"p4"}, {"p5", "p4"}, {"p5", "p6", "p4"}} {
		if _, _, err := l.Reopen(); err != nil || !slices.Equal(l.Panes(), want) {
			t.Fatalf("got %q and %v, want %q", l.Panes(), err, want)
		}
	}
	if w.ID() != "w2" || l.Home("p6") != w {
		t.Errorf("the workspace is %s, want it back under a new id with all its panes", w.ID())
	}
	if _, _, err := l.Reopen(); err == nil {
		t.Error("a fourth close was undone")
	}
}

func TestAPaneIsReopenedBesideAWorkspaceThatHasChanged(t *testing.T) {
	l, w := row(2)
	l.close("p1")
	l.Insert(l.NewPaneID(), w, "p2", split.Column, 0)
	if _, focus, _ := l.Reopen(); focus != "p4" || !slices.Equal(w.Panes(), []string{"p2", "p3", "p4"}) {
		t.Errorf("got %q, with the focus for %s", w.Panes(), focus)
	}
}
