package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

type supersetFile struct {
	TabsState         *lenient[supersetTabs]
	TabsStateByWindow map[string]lenient[supersetTabs]
	V1AgentSessions   lenient[map[string]lenient[supersetSession]]
}

type supersetTabs struct {
	Tabs                         []lenient[supersetTab]
	Panes                        map[string]lenient[supersetPane]
	ActiveTabIDs, FocusedPaneIDs lenient[map[string]string]
}

type supersetTab struct {
	ID, Name, UserTitle, WorkspaceID string
	Layout                           *supersetLayout
}

// supersetLayout is a pane's id, or a split.
type supersetLayout struct {
	pane            string
	Direction       string
	First, Second   *supersetLayout
	SplitPercentage number
}

func (l *supersetLayout) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &l.pane)
	}
	type fields supersetLayout
	return json.Unmarshal(text, (*fields)(l))
}

type supersetPane struct{ TabID, Type, Cwd, InitialCwd string }

type supersetSession struct {
	AgentID, AgentSessionID string
	Prompted                bool
	EndedAt                 *json.RawMessage
	UpdatedAt               number
}

// readSupersetV1 reads app-state.json. Each of its tabs becomes a workspace.
func readSupersetV1(b *builder, path string) error {
	const what = "Superset's app-state.json"
	file, err := readJSON[supersetFile](path, what)
	if err != nil {
		return err
	}
	// The windows come first: where a pane is in both, their record is the newer.
	var states []lenient[supersetTabs]
	for _, key := range slices.Sorted(maps.Keys(file.TabsStateByWindow)) {
		states = append(states, file.TabsStateByWindow[key])
	}
	if file.TabsState != nil {
		states = append(states, *file.TabsState)
	}
	if len(states) == 0 {
		return fmt.Errorf("%s is not %s: it has no tabsState", path, what)
	}
	r := supersetReader{builder: b, sessions: file.V1AgentSessions.value, met: make(map[string]bool)}
	r.workspaces, err = readSupersetWorkspaces(filepath.Join(filepath.Dir(path), "local.db"))
	if err != nil {
		b.note("the workspaces' names could not be read from local.db: %v", err)
	}
	for _, state := range states {
		if state.fault != "" {
			b.skip("part of a window: %s", state.fault)
		}
		r.readTabs(state.value)
	}
	for _, id := range slices.Sorted(maps.Keys(r.sessions)) {
		if s := r.sessions[id].value; !r.met[id] && s.Prompted && s.EndedAt == nil {
			b.skip("the conversation %q of %q: its pane no longer exists", s.AgentSessionID, s.AgentID)
		}
	}
	b.explainEmpty("%s has no terminal pane; Superset's v2 keeps those in host/*/host.db", path)
	return nil
}

type supersetWorkspace struct{ name, dir string }

// readSupersetWorkspaces reads the names and folders in local.db, by workspace id. The import works without that file.
func readSupersetWorkspaces(path string) (map[string]supersetWorkspace, error) {
	workspaces := make(map[string]supersetWorkspace)
	if regularSize(path) == 0 {
		return workspaces, nil
	}
	return workspaces, readDatabase(path, func(d *database) {
		worktrees, projects := byColumn("id", d.table("worktrees", "id", "path")), byColumn("id", d.table("projects", "id", "main_repo_path"))
		for _, w := range d.table("workspaces", "id", "name", "project_id", "worktree_id") {
			workspaces[w["id"]] = supersetWorkspace{w["name"], cmp.Or(worktrees[w["worktree_id"]]["path"], projects[w["project_id"]]["main_repo_path"])}
		}
	})
}

type supersetReader struct {
	*builder
	sessions   map[string]lenient[supersetSession]
	workspaces map[string]supersetWorkspace
	// met holds the panes that were imported or skipped.
	met map[string]bool
}

func (r *supersetReader) readTabs(state supersetTabs) {
	ids := slices.Sorted(maps.Keys(state.Panes))
	inTab := make(map[string][]string)
	for _, id := range ids {
		if tab := state.Panes[id].value.TabID; tab != "" {
			inTab[tab] = append(inTab[tab], id)
		}
	}
	tabCount := make(map[string]int)
	for _, tab := range state.Tabs {
		tabCount[tab.value.WorkspaceID]++
	}
	for i, entry := range state.Tabs {
		tab := entry.value
		if entry.fault != "" {
			r.skip("the layout of tab %d: %s", i+1, entry.fault)
			tab.Layout = nil
		}
		home := r.workspaces[tab.WorkspaceID]
		workspace := snapshot.Workspace{Name: tab.title(home.name, tabCount[tab.WorkspaceID] == 1)}
		place := func(id string) *split.Node {
			leaf := r.readPane(state, id, home.dir)
			if id == state.FocusedPaneIDs.value[tab.ID] && leaf != nil {
				workspace.Focus = leaf.Pane
			}
			return leaf
		}
		// A pane that the layout has lost may still hold a conversation.
		trees := []*split.Node{tab.Layout.tree(place)}
		for _, id := range inTab[tab.ID] {
			trees = append(trees, place(id))
		}
		delete(inTab, tab.ID)
		workspace.Tree = evenly(trees)
		r.workspace(workspace, state.ActiveTabIDs.value[tab.WorkspaceID] == tab.ID)
	}
	for _, id := range ids {
		r.workspace(snapshot.Workspace{Tree: r.readPane(state, id, "")}, false)
	}
}

func (t supersetTab) title(workspace string, alone bool) string {
	own := cmp.Or(t.UserTitle, t.Name)
	switch {
	case workspace == "":
		return own
	case own == "" || alone && t.UserTitle == "":
		return workspace
	}
	return workspace + ":" + own
}

func (l *supersetLayout) tree(place func(pane string) *split.Node) *split.Node {
	switch {
	case l == nil:
		return nil
	case l.pane != "":
		return place(l.pane)
	}
	dir := split.Row
	if l.Direction == "column" {
		dir = split.Column
	}
	return split.Join(dir, float64(l.SplitPercentage)/100, l.First.tree(place), l.Second.tree(place))
}

func (r *supersetReader) readPane(state supersetTabs, id, workspaceDir string) *split.Node {
	if r.met[id] || r.overflow != nil {
		return nil
	}
	r.met[id] = true
	entry, described := state.Panes[id]
	session, hasAgent := r.sessions[id]
	switch pane := entry.value; {
	case pane.Type != "" && !isTerminal(pane.Type):
		r.skip("pane %q: it is a %q, not a terminal", id, pane.Type)
		return nil
	case hasAgent:
		// Whatever is wrong with the pane, its conversation needs a place.
	case entry.fault != "":
		r.skip("pane %q: %s", id, entry.fault)
		return nil
	case !described && len(state.Panes) > 0:
		r.skip("pane %q: the file does not describe it", id)
		return nil
	}
	pane := foreignPane{id: r.ownID(id), dir: cmp.Or(entry.value.Cwd, entry.value.InitialCwd, workspaceDir)}
	if session.fault != "" {
		r.skip("the conversation in pane %q: %s", id, session.fault)
	} else if s := session.value; hasAgent {
		pane.record = r.record(id, rawRecord{agent: s.AgentID, id: s.AgentSessionID, dir: pane.dir})
		if pane.record.Agent != "" {
			pane.record.Ended, pane.record.Unprompted = s.EndedAt != nil, !s.Prompted
			pane.record.LastActive = unixTime(s.UpdatedAt / 1000)
		}
	}
	return r.pane(pane)
}
