package importer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// supersetTerminal is a terminal in host.db, with its workspace and its last agent, if it has them.
type supersetTerminal struct{ own, workspace, agent row }

// readSupersetV2 makes a workspace of each of Superset's. The database has no splits, so its terminals go side by side.
func readSupersetV2(b *builder, path string) error {
	terminals, err := readSupersetTerminals(path)
	if err != nil {
		return err
	}
	var order []string
	inWorkspace := make(map[string][]supersetTerminal)
	var left []supersetTerminal
	for _, t := range terminals {
		switch id := t.workspace["id"]; {
		case !t.open():
			left = append(left, t)
		case t.workspace == nil:
			b.skip("terminal %q: its workspace no longer exists", t.own["id"])
		default:
			if inWorkspace[id] == nil {
				order = append(order, id)
			}
			inWorkspace[id] = append(inWorkspace[id], t)
		}
	}

	conversations := make(map[string]snapshot.Record)
	for _, id := range order {
		var leaves []*split.Node
		for _, t := range inWorkspace[id] {
			if b.overflow != nil {
				return nil
			}
			record := t.record(b)
			if record.Resumable() {
				conversations[record.ID] = record
			}
			leaves = append(leaves, b.pane(foreignPane{id: b.ownID(t.own["id"]), dir: t.workspace["worktree_path"], record: record}))
		}
		w := inWorkspace[id][0].workspace
		b.workspace(snapshot.Workspace{Name: cmp.Or(w["name"], w["branch"]), Tree: evenly(leaves)}, false)
	}
	// Superset resumes a conversation in a new terminal, which a pane that was imported before has to follow.
	for _, t := range left {
		record := snapshot.Record{Ended: true}
		if moved, ok := conversations[t.agent["agent_session_id"]]; ok && t.agent["end_reason"] == "resumed" {
			record = moved
		}
		b.closed[b.ownID(t.own["id"])] = record
	}
	b.explainEmpty("%s has no open terminal", path)
	return nil
}

// readSupersetTerminals lists every terminal that the database knows, the oldest first.
func readSupersetTerminals(path string) (terminals []supersetTerminal, err error) {
	const what = "Superset's host.db"
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	if !isDatabase(path) {
		return nil, fmt.Errorf("%s is not %s: it is not a SQLite file", path, what)
	}
	known := false
	err = readDatabase(path, func(d *database) {
		known = slices.Contains(d.columns("terminal_sessions"), "id") && slices.Contains(d.columns("workspaces"), "worktree_path")
		workspaces := byColumn("id", d.table("workspaces", "id", "name", "branch", "worktree_path", "archived_at"))
		agents := byColumn("terminal_id", d.table("terminal_agent_bindings",
			"terminal_id", "workspace_id", "agent_id", "agent_session_id", "last_event_at", "last_event_type", "ended_at", "end_reason"))
		for _, own := range d.table("terminal_sessions", "id", "origin_workspace_id", "status", "ended_at", "dispose_requested_at") {
			agent := agents[own["id"]]
			terminals = append(terminals, supersetTerminal{own, workspaces[cmp.Or(own["origin_workspace_id"], agent["workspace_id"])], agent})
		}
	})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if !known {
		return nil, fmt.Errorf("%s is not %s: it lacks the tables of terminals and workspaces; look in %s", path, what, filepath.Join("host", "*", "host.db"))
	}
	return terminals, nil
}

// open reports whether the user still has the terminal, or lost it with an agent in it, as in a reboot.
func (t supersetTerminal) open() bool {
	switch {
	case t.own["dispose_requested_at"] != "", t.own["status"] == "disposed", t.workspace["archived_at"] != "":
		return false
	case t.own["status"] == "active" && t.own["ended_at"] == "":
		return true
	}
	return t.agent != nil && !t.agentEnded()
}

// agentEnded is true of an agent that was quit, closed, or resumed in another terminal.
func (t supersetTerminal) agentEnded() bool {
	return t.agent["ended_at"] != "" && t.agent["end_reason"] != "terminal-exited"
}

func (t supersetTerminal) record(b *builder) snapshot.Record {
	if t.agent == nil {
		return snapshot.Record{}
	}
	record := b.record(t.own["id"], rawRecord{agent: t.agent["agent_id"], id: t.agent["agent_session_id"], dir: t.workspace["worktree_path"]})
	if record.Agent == "" {
		return record
	}
	milliseconds, _ := strconv.ParseFloat(t.agent["last_event_at"], 64) // a time is not worth losing a record for
	record.Ended, record.LastActive = t.agentEnded(), unixTime(number(milliseconds/1000))
	// Nothing has happened since the agent started, but it may have started with a resume.
	if t.agent["last_event_type"] == "Attached" {
		record.Unprompted = agentNamed(record.Agent).Store(b.host.Home, nil).Summary(record.ID, "") == hooks.Summary{}
	}
	return record
}
