package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// openWide opens a terminal in which a banner has room for the conversation's title.
func openWide(m *rig.Machine) *rig.Terminal { return m.OpenWindow(rig.Window{Cols: 180, Rows: 30}) }

// talkElsewhere leaves behind a conversation that paneward has never heard of.
func talkElsewhere(m *rig.Machine, mark string) string {
	id := m.OpenShell().Converse("claude", mark)
	m.Kill(m.StartsOf(id)[0].PID)
	return id
}

// queuedPanes lists the imported panes that, on disk, still wait for their sessions to be looked up.
func queuedPanes(m *rig.Machine) (ids []string) {
	for _, p := range m.Saved().Panes {
		if p.Import != nil {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

const supersetFile = ".superset/app-state.json"

// writeSuperset saves two tabs, shop with panes a and b in view, and api with pane c.
func writeSuperset(m *rig.Machine, sessions string) string {
	return m.WriteFile(supersetFile, fmt.Sprintf(`{"tabsState":{"tabs":[
{"id":"t1","name":"shop","workspaceId":"w","layout":{"direction":"row","first":"a","second":"b"}},
{"id":"t2","name":"api","workspaceId":"w","layout":"c"}],
"panes":{"a":{"id":"a","tabId":"t1","type":"terminal","cwd":%s},"b":{"id":"b","tabId":"t1","type":"terminal","cwd":%[1]s},
"c":{"id":"c","tabId":"t2","type":"terminal","cwd":%[1]s}},"activeTabIds":{"w":"t1"}},"v1AgentSessions":%s}`, script.Quote(m.Project), sessions))
}

// inAPITab is Superset's record of a prompted Claude in pane c, which comes over as p3.
func inAPITab(id string) string {
	return fmt.Sprintf(`{"c":{"agentId":"claude","agentSessionId":%q,"prompted":true}}`, id)
}

// writeSupersetV2 saves one workspace, whose terminal was lost in a reboot with a prompted Claude in it.
func writeSupersetV2(m *rig.Machine, id string) string {
	m.WriteFile(supersetFile, `{"tabsState":{"tabs":[],"panes":{}}}`)
	path := m.WriteFile(".superset/host/acme/host.db", "")
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(`CREATE TABLE workspaces AS SELECT 'w' id, 'shop' name, ?1 worktree_path;
			CREATE TABLE terminal_sessions AS SELECT 't' id, 'w' origin_workspace_id, 'exited' status, 1 ended_at;
			CREATE TABLE terminal_agent_bindings AS SELECT 't' terminal_id, 'claude' agent_id, ?2 agent_session_id,
				'Stop' last_event_type, 1 ended_at, 'terminal-exited' end_reason`, m.Project, id)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		panic(err)
	}
	return path
}

// importedConversation imports Superset's two tabs, with a conversation in p3.
func importedConversation(t *testing.T) (m *rig.Machine, id string) {
	t.Helper()
	m = rig.New(t)
	id = talkElsewhere(m, "a")
	writeSuperset(m, inAPITab(id))
	m.Run("import", "superset")
	return m, id
}

func writeCmux(m *rig.Machine, terminal string) string {
	return m.WriteFile("Library/Application Support/cmux/session-com.cmuxterm.app.json", fmt.Sprintf(`{"version":1,"windows":[{"tabManager":{"workspaces":[
{"customTitle":"shop","currentDirectory":%s,"layout":{"type":"pane","pane":{"panelIds":["A"]}},
"panels":[{"id":"A","type":"terminal","terminal":%s}]}]}}]}`, script.Quote(m.Project), terminal))
}

func writeResurrect(m *rig.Machine, command string) string {
	return m.WriteFile(".tmux/resurrect/last", "pane\tshop\t0\t1\t:*\t0\thost\t:"+m.Project+"\t1\tclaude\t:"+command+
		"\nwindow\tshop\t0\t:code\t1\t:*\tb25d,80x24,0,0,0\toff\n")
}

// expectNothingSeeded visits an imported pane, whose shell starts only once its session has been looked up.
func expectNothingSeeded(m *rig.Machine, id string) {
	pane := m.Pane(id)
	pane.TB().Helper()
	m.Run("focus", id)
	pane.Expect(rig.Prompt)
	if agent := pane.Info().Agent; agent.Kind != "" {
		pane.TB().Errorf("pane %s carries %+v, want nothing", id, agent)
	}
}
