package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// cmux reads cmux's session file. A pane there is a stack of panels: the one on
// top keeps the place, and each of the others gets a workspace.
type cmux struct{}

type cmuxFile struct {
	Version number
	Windows []lenient[struct {
		TabManager struct {
			SelectedWorkspaceIndex number
			Workspaces             []lenient[cmuxWorkspace]
		}
		Dock *lenient[cmuxArea]
	}]
}

// cmuxArea is what a workspace and a dock have in common.
type cmuxArea struct {
	FocusedPanelID string
	Layout         lenient[cmuxLayout]
	Panels         []lenient[cmuxPanel]
}

type cmuxWorkspace struct {
	cmuxArea
	CustomTitle, CurrentDirectory string
	Dock                          *lenient[cmuxArea]
	Remote                        *json.RawMessage
}

type cmuxLayout struct {
	Pane struct {
		PanelIDs        []string
		SelectedPanelID string
	}
	Split *struct {
		Orientation     string
		DividerPosition number
		First, Second   cmuxLayout
	}
}

type cmuxPanel struct {
	ID, Type, CustomTitle, Directory string
	Terminal                         cmuxTerminal
}

func (cmux) name() string { return "cmux" }

func (cmux) usual(host hooks.Host) string {
	path := filepath.Join(host.Home, "Library", "Application Support", "cmux", "session-com.cmuxterm.app.json")
	if !exists(path) && exists(cmuxBackup(path)) {
		return cmuxBackup(path)
	}
	return path
}

func cmuxBackup(path string) string { return strings.TrimSuffix(path, ".json") + "-previous.json" }

func (c cmux) read(b *builder, path string) error {
	file, err := c.readFile(path)
	if err != nil && !b.named {
		if backup, backupErr := c.readFile(cmuxBackup(path)); backupErr == nil {
			b.note("%v, so cmux's backup was read instead", err)
			file, err, b.result.Origin = backup, nil, cmuxBackup(path)
		}
	}
	if err != nil {
		return err
	}
	r := cmuxReader{builder: b, stored: readCmuxHookStores(b)}
	for i, window := range file.Windows {
		if window.fault != "" {
			b.skip("part of window %d: %s", i+1, window.fault)
		}
		tabs := window.value.TabManager
		for j, workspace := range tabs.Workspaces {
			if workspace.fault != "" {
				b.skip("part of workspace %d in window %d: %s", j+1, i+1, workspace.fault)
			}
			r.readWorkspace(workspace.value, j == int(tabs.SelectedWorkspaceIndex))
		}
		r.readDock(window.value.Dock, "")
	}
	b.result.Layout.Dock.Tree = evenly(r.docks)
	b.result.Layout.Dock.Shown = b.result.Layout.Dock.Tree != nil
	return nil
}

func (cmux) readFile(path string) (cmuxFile, error) {
	const what = "a cmux session file"
	file, err := readJSON[cmuxFile](path, what)
	switch {
	case err != nil:
		return file, err
	case file.Windows == nil:
		return file, fmt.Errorf("%s is not %s: it has no windows", path, what)
	case file.Version > 1:
		return file, fmt.Errorf("%s is of version %v, and paneward reads version 1; upgrade paneward", path, file.Version)
	}
	return file, nil
}

type cmuxReader struct {
	*builder
	stored cmuxHookStores
	docks  []*split.Node
}

func (r *cmuxReader) readWorkspace(w cmuxWorkspace, current bool) {
	if w.Remote != nil {
		r.skip("workspace %q: it is on another machine", cmp.Or(w.CustomTitle, w.CurrentDirectory))
		return
	}
	workspace, others := r.readArea(w.cmuxArea, w.CustomTitle, w.CurrentDirectory)
	r.workspace(workspace, current)
	for _, other := range others {
		r.workspace(other, false)
	}
	r.readDock(w.Dock, w.CurrentDirectory)
}

// readDock adds to paneward's one Dock.
func (r *cmuxReader) readDock(area *lenient[cmuxArea], dir string) {
	if area == nil {
		return
	}
	if area.fault != "" {
		r.skip("part of a dock: %s", area.fault)
	}
	dock, others := r.readArea(area.value, "", dir)
	r.result.Layout.Dock.Focus = cmp.Or(r.result.Layout.Dock.Focus, dock.Focus)
	r.docks = append(r.docks, dock.Tree)
	for _, other := range others {
		r.docks = append(r.docks, other.Tree)
	}
}

// readArea returns the panels in view as one workspace, and the rest as one each.
func (r *cmuxReader) readArea(area cmuxArea, name, dir string) (inView snapshot.Workspace, others []snapshot.Workspace) {
	unplaced := make(map[string]*split.Node)
	for _, panel := range area.Panels {
		if leaf := r.readPanel(panel, dir); leaf != nil {
			unplaced[panel.value.ID] = leaf
		}
	}
	inView = snapshot.Workspace{Name: name, Focus: paneOf(unplaced[area.FocusedPanelID])}
	if area.Layout.fault != "" {
		r.note("the layout of %q is not whole: %s", cmp.Or(name, dir), area.Layout.fault)
	}
	inView.Tree = area.Layout.value.tree(unplaced)
	for _, panel := range area.Panels {
		switch leaf := takeLeaf(unplaced, panel.value.ID); {
		case leaf == nil:
		case inView.Tree == nil:
			inView.Tree = leaf
		default:
			title := strings.Trim(name+":"+panel.value.CustomTitle, ":")
			others = append(others, snapshot.Workspace{Name: title, Tree: leaf})
		}
	}
	return inView, others
}

func (l cmuxLayout) tree(unplaced map[string]*split.Node) *split.Node {
	if s := l.Split; s != nil {
		dir := split.Row
		if s.Orientation == "vertical" {
			dir = split.Column
		}
		return split.Join(dir, float64(s.DividerPosition), s.First.tree(unplaced), s.Second.tree(unplaced))
	}
	for _, id := range slices.Concat([]string{l.Pane.SelectedPanelID}, l.Pane.PanelIDs) {
		if leaf := takeLeaf(unplaced, id); leaf != nil {
			return leaf
		}
	}
	return nil
}

func takeLeaf(unplaced map[string]*split.Node, id string) *split.Node {
	defer delete(unplaced, id)
	return unplaced[id]
}

func (r *cmuxReader) readPanel(entry lenient[cmuxPanel], workspaceDir string) *split.Node {
	switch panel := entry.value; {
	case r.overflow != nil:
	case entry.fault != "":
		r.skip("panel %q: %s", panel.ID, entry.fault)
	case panel.ID == "":
		r.skip("a panel that has no id")
	case !isTerminal(panel.Type):
		r.skip("panel %q: it is a %q, not a terminal", panel.ID, panel.Type)
	case panel.Terminal.IsRemoteTerminal:
		r.skip("panel %q: it is on another machine", panel.ID)
	default:
		dir := cmp.Or(panel.Terminal.WorkingDirectory, panel.Directory, workspaceDir)
		return r.pane(foreignPane{id: r.ownID(strings.ToUpper(panel.ID)), dir: dir, record: r.readAgent(panel, dir)})
	}
	return nil
}
