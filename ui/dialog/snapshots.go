package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// SnapshotRow is one entry in the history of layouts.
type SnapshotRow struct {
	ID, Name                  string
	Note                      string // shown when there is no name: "previous", "richest"
	Created                   time.Time
	Workspaces, Panes, Agents int
}

// RestoreSnapshot asks for the workspace with the given ID, or for all if that is empty.
type RestoreSnapshot struct{ ID, Workspace string }

// RestoreNotOpen asks for the workspaces that are not Open.
type RestoreNotOpen struct{ ID string }

// SaveSnapshot asks for the present layout to be saved under a name that is not empty.
type SaveSnapshot struct{ Name string }

// DeleteSnapshot asks for an entry to be deleted. The user has confirmed it.
type DeleteSnapshot struct{ ID string }

func (RestoreSnapshot) intent() {}
func (RestoreNotOpen) intent()  {}
func (SaveSnapshot) intent()    {}
func (DeleteSnapshot) intent()  {}

// Snapshots lists saved layouts and draws the one under the cursor. It ends in
// RestoreSnapshot, RestoreNotOpen or Cancel. After SaveSnapshot and DeleteSnapshot it can stay
// open and be given the new list.
type Snapshots struct {
	menu
	snapshots  []SnapshotRow
	layouts    map[string]loaded // has an entry for each layout asked for
	workspace  int               // the chosen one in the current layout
	question   Dialog            // a Prompt or Confirm that stands in for the list
	toDelete   string            // what the Confirm is about
	cols, rows int
}

type loaded struct {
	workspaces []Workspace
	err        error
}

// NewSnapshots lists rows in the order given.
func NewSnapshots(env Env, rows []SnapshotRow) *Snapshots {
	s := &Snapshots{layouts: map[string]loaded{}, cols: defaultCols, rows: defaultRows}
	s.menu = newMenu(env, "Snapshots", s.drawRow)
	s.SetRows(rows)
	return s
}

// SetRows replaces the rows, keeping the cursor on its entry if that remains.
func (s *Snapshots) SetRows(rows []SnapshotRow) {
	was := s.currentID()
	s.snapshots = rows
	s.show(where(len(rows), func(int) bool { return true }), slices.IndexFunc(rows, func(r SnapshotRow) bool { return r.ID == was }))
	if s.currentID() != was {
		s.workspace = 0
	}
	s.SetSize(s.cols, s.rows)
}

// Needs names, once, an entry whose layout the dialog wants through SetLayout.
// Call it after NewSnapshots, SetRows and each Update.
func (s *Snapshots) Needs() (id string, ok bool) {
	id = s.currentID()
	if _, asked := s.layouts[id]; asked || id == "" {
		return "", false
	}
	s.layouts[id] = loaded{}
	return id, true
}

// SetLayout gives an entry's layout, or why it could not be read.
func (s *Snapshots) SetLayout(id string, workspaces []Workspace, err error) {
	s.layouts[id] = loaded{workspaces, err}
}

func (s *Snapshots) currentID() string {
	if i := s.current(); i != noRow {
		return s.snapshots[i].ID
	}
	return ""
}

// SetSize implements Dialog.
func (s *Snapshots) SetSize(cols, rows int) {
	const width = 90
	s.cols, s.rows = cols, rows
	s.arrange(cols, rows, width, 0, len(s.snapshots), min(len(s.snapshots), 1)*previewLines)
	if s.question != nil {
		s.question.SetSize(cols, rows)
	}
}

// Update implements Dialog.
func (s *Snapshots) Update(msg tea.Msg) Intent {
	if s.question != nil {
		return s.answer(s.question.Update(msg))
	}
	msg = s.pressHint(msg, s.hints())
	id := s.currentID()
	if hit, _ := s.click(msg); hit || s.move(msg, false) {
		if s.currentID() != id {
			s.workspace = 0
		}
		return nil
	}
	workspaces := s.layouts[id].workspaces
	switch key := pressed(msg); {
	case key == "esc", key == "q":
		return Cancel{}
	case key == "s":
		s.ask(NewPrompt(s.Env, "Save the present layout as", ""))
	case id == "":
	case key == "enter":
		return RestoreSnapshot{ID: id}
	case key == "o":
		return RestoreNotOpen{id}
	case key == "d", key == "delete":
		r := s.snapshots[s.current()]
		s.toDelete = id
		s.ask(NewConfirm(s.Env, "Delete snapshot?", join(cmp.Or(r.Name, r.ID), theme.Age(s.Now, r.Created), r.counts())))
	case len(workspaces) == 0:
	case key == "w":
		return RestoreSnapshot{id, workspaces[s.workspace%len(workspaces)].ID}
	case key == "right", key == "l", key == "tab":
		s.workspace = (s.workspace + 1) % len(workspaces)
	case key == "left", key == "h", key == "shift+tab":
		s.workspace = (s.workspace + len(workspaces) - 1) % len(workspaces)
	}
	return nil
}

func (s *Snapshots) ask(question Dialog) {
	s.question = question
	question.SetSize(s.cols, s.rows)
}

func (s *Snapshots) answer(answer Intent) Intent {
	if answer != nil {
		s.question = nil
	}
	switch answer := answer.(type) {
	case Confirmed:
		return DeleteSnapshot{s.toDelete}
	case Entered:
		if answer.Text != "" {
			return SaveSnapshot{answer.Text}
		}
	}
	return nil
}

// View implements Dialog.
func (s *Snapshots) View() string {
	if s.question != nil {
		return s.question.View()
	}
	var preview []string
	if layout := s.layouts[s.currentID()]; layout.err != nil {
		preview = styled(s.Theme.Error, wrap("\nThis snapshot can't be read: "+layout.err.Error(), s.inner()))
	} else {
		preview = drawPreview(s.Theme, layout.workspaces, s.workspace, s.inner(), s.detail)
	}
	return s.draw(s.body(nil, "No snapshots yet. One is kept at each launch.", preview), s.hints(), s.position())
}

func (s *Snapshots) hints() []key.Binding {
	save, leave := hint("s", "save"), hint("esc", "close")
	if s.current() == noRow {
		return []key.Binding{save, leave}
	}
	all, remove := hint("enter", "restore all"), hint("d", "delete")
	if slices.ContainsFunc(s.layouts[s.currentID()].workspaces, func(w Workspace) bool { return w.Open }) {
		return []key.Binding{all, hint("o", "skip open"), hint("w", "restore workspace"), save, remove, leave}
	}
	return []key.Binding{all, hint("w", "restore workspace"), save, remove, leave}
}

func (r SnapshotRow) counts() string {
	return theme.Count(r.Workspaces, "workspace") + ", " + theme.Count(r.Panes, "pane") + ", " + theme.Count(r.Agents, "agent")
}

func (s *Snapshots) drawRow(index int) string {
	r, th := s.snapshots[index], s.Theme
	column := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		} else {
			noun += " "
		}
		return fmt.Sprintf(" %3d %s", n, noun)
	}
	counts := column(r.Panes, "pane")
	if s.rowWidth() >= narrowRow {
		counts = column(r.Workspaces, "workspace") + counts + column(r.Agents, "agent")
	}
	id := cell(r.ID, widest(s.snapshots, 8, func(r *SnapshotRow) string { return r.ID }))
	left := th.Muted.Render(id) + gap + cell(theme.Age(s.Now, r.Created), ageWidth) + gap
	name := th.Muted.Render(theme.Plain(r.Note))
	if r.Name != "" {
		name = th.Title.Render(theme.Plain(r.Name))
	}
	return left + theme.Pad(name, s.rowWidth()-theme.Width(left+counts)) + counts
}
