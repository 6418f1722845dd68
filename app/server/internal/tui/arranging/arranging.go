// Package arranging is the actions that lay out, number and name panes, and that name workspaces and put them in order.
package arranging

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/arrange"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui"
)

// Actions has no state of its own.
type Actions struct{ arrange.Arranger }

// Handlers gives each of the actions its behaviour.
func (a Actions) Handlers() map[action.Name]func(*terminal.Terminal) {
	return map[action.Name]func(*terminal.Terminal){
		action.NextLayout:        a.layOut(wire.LayoutNext),
		action.EvenOut:           a.layOut(wire.LayoutEven),
		action.EvenHorizontal:    a.layOut(string(split.EvenHorizontal)),
		action.EvenVertical:      a.layOut(string(split.EvenVertical)),
		action.MainHorizontal:    a.layOut(string(split.MainHorizontal)),
		action.MainVertical:      a.layOut(string(split.MainVertical)),
		action.Tiled:             a.layOut(string(split.Tiled)),
		action.Rotate:            func(t *terminal.Terminal) { a.Layout.Rotate(t.Active(), +1) },
		action.RotateBack:        func(t *terminal.Terminal) { a.Layout.Rotate(t.Active(), -1) },
		action.SyncPanes:         a.toggleSync,
		action.NumberPanes:       a.numberPanes,
		action.RenamePane:        a.askForPaneName,
		action.RenameWorkspace:   a.askForWorkspaceName,
		action.GoToWorkspace:     a.askWhereToGo,
		action.MoveWorkspace:     a.askForNewNumber,
		action.MoveWorkspaceUp:   a.moveWorkspace(-1),
		action.MoveWorkspaceDown: a.moveWorkspace(+1),
	}
}

func (a Actions) layOut(name string) func(*terminal.Terminal) {
	return func(t *terminal.Terminal) {
		applied, err := a.Apply(t.Active(), name)
		t.Flash.WarnOf(err)
		if err == nil && name == wire.LayoutNext {
			t.Flash.Say("Layout: " + applied)
		}
	}
}

func (a Actions) toggleSync(t *terminal.Terminal) {
	if w := t.Active(); w.Tree().IsLeaf() {
		t.Flash.Say("There is only one pane here")
	} else {
		a.Layout.SetSynced(w, !w.Synced())
	}
}

func (a Actions) numberPanes(t *terminal.Terminal) {
	a.Layout.SetZoomed(t.Active(), false)
	for _, box := range t.Frame().Arrange().Panes {
		t.Numbered = append(t.Numbered, box.ID)
	}
}

// PickNumbered takes the key that ends the numbers, and reports whether it was meant for them.
func (a Actions) PickNumbered(t *terminal.Terminal, key input.Key) bool {
	panes := t.Numbered
	t.Numbered = nil
	t.Redraw()
	at := slices.Index(ui.PaneKeys(len(panes)), key.Name)
	if at >= 0 {
		a.Viewers.Focus(t.Viewer, panes[at])
	}
	return at >= 0 || key.Text != "" || key.Name == "esc" || key.Name == "ctrl+c" || key.Name == "enter"
}

func (a Actions) askForPaneName(t *terminal.Terminal) {
	p := a.Mux.Pane(t.Focused())
	t.Dialog.Prompt("Name pane "+p.ID(), p.Name(), func(name string) { t.Flash.WarnOf(a.NamePane(p, name)) })
}

func (a Actions) askForWorkspaceName(t *terminal.Terminal) {
	w := t.Workspace()
	t.Dialog.Prompt("Rename workspace", w.Name(), func(name string) { t.Flash.WarnOf(a.NameWorkspace(w, name)) })
}

// Show goes to a workspace by its number.
func (a Actions) Show(t *terminal.Terminal, number int) {
	if all := a.Layout.Workspaces(); number >= 1 && number <= len(all) {
		a.Viewers.Focus(t.Viewer, all[number-1].Focus())
	} else {
		t.Flash.Say(fmt.Sprintf("There is no workspace %d", number))
	}
}

func (a Actions) askWhereToGo(t *terminal.Terminal) {
	a.askForNumber(t, "Go to workspace", func(number int) { a.Show(t, number) })
}

func (a Actions) askForNewNumber(t *terminal.Terminal) {
	w := t.Workspace()
	a.askForNumber(t, "Renumber workspace", func(number int) { t.Flash.WarnOf(a.Layout.Renumber(w, number)) })
}

func (a Actions) askForNumber(t *terminal.Terminal, title string, entered func(int)) {
	t.Dialog.Prompt(fmt.Sprintf("%s: 1 to %d", title, len(a.Layout.Workspaces())), "", func(text string) {
		if number, err := strconv.Atoi(text); err == nil {
			entered(number)
		} else if text != "" {
			t.Flash.Warn(fmt.Sprintf("%q is not a number", text))
		}
	})
}

func (a Actions) moveWorkspace(by int) func(*terminal.Terminal) {
	return func(t *terminal.Terminal) {
		w := t.Workspace()
		_ = a.Layout.Renumber(w, a.Layout.Number(w)+by) // at an end it stays
		t.Flash.Say(fmt.Sprintf("This is workspace %d of %d", a.Layout.Number(w), len(a.Layout.Workspaces())))
	}
}

// Drag follows a workspace that is dragged in the sidebar, and on release gives it the number of the one under the pointer.
func (a Actions) Drag(t *terminal.Terminal, began ui.Hit, event input.Mouse) {
	over := t.Scene().HitTest(event.X, event.Y)
	w, target := a.Layout.Workspace(began.Workspace), a.Layout.Workspace(over.Workspace)
	switch {
	// The press itself may have scrolled another workspace under the pointer.
	case w == nil || target == nil || w == target || event.Y == t.DragRow:
		if event.Action == input.Motion {
			t.Flash.Clear()
		}
	case event.Action == input.Release:
		t.Flash.Clear()
		t.Flash.WarnOf(a.Layout.Renumber(w, a.Layout.Number(target)))
	default:
		t.Flash.Say(fmt.Sprintf("Release to make %s workspace %d", a.Mux.WorkspaceName(w), a.Layout.Number(target)))
	}
}
