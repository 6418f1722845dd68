package importer

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/snapshot"
)

// noV1Panes is what Superset leaves in app-state.json for a user of v2.
const noV1Panes = `{"tabsState":{"tabs":[],"panes":{}}}`

// supersetHost makes an organisation's database, and keeps it open as Superset does.
func supersetHost(t *testing.T, host hooks.Host, organisation string, changes ...string) (path string, db *sql.DB) {
	path = write(host, ".superset/host/"+organisation+"/host.db", "")
	db = must(sql.Open("sqlite", path))
	t.Cleanup(func() { check(db.Close()) })
	must(db.Exec(sample("host") + strings.Join(changes, ";")))
	return path, db
}

func TestSupersetsOpenTerminalsComeOverFromItsDatabase(t *testing.T) {
	host := newHost(t)
	write(host, ".superset/app-state.json", noV1Panes)
	path, db := supersetHost(t, host, "acme")
	// First while Superset runs, with everything in the log, and then after it quit.
	for range 2 {
		before := filesIn(filepath.Dir(path))
		for _, named := range []string{"", path, filepath.Dir(path), host.Home + "/.superset"} {
			result := must(Read(host, "superset", named))
			wantSame(t, sketch(host, result.Layout), []string{
				"*shop = row 0.50(*/trees/café shop claude:1, /trees/café shop)",
				"fix-login = row 0.33(*/trees/api codex:2, row 0.50(/trees/api cursor:3 ended, /trees/api claude:4 unprompted))",
			})
			wantSame(t, result.Origin, path)
			wantSame(t, result.Conversations(), 2)
			wantSame(t, result.Layout.Panes[0].Import.Record.LastActive, time.UnixMilli(1790000100000))
			wantSame(t, result.Skipped, []string{`terminal "orphan": its workspace no longer exists`})
		}
		wantSame(t, filesIn(filepath.Dir(path)), before)
		check(db.Close())
	}
}

func TestAnAgentThatSupersetResumedAndNobodyPromptedIsOffered(t *testing.T) {
	host := newHost(t)
	supersetHost(t, host, "acme")
	write(host, ".claude/projects/api/"+uuid(4)+".jsonl", `{"type":"user","message":{"role":"user","content":"fix it"}}`+"\n")
	wantSame(t, must(Read(host, "superset", "")).Conversations(), 3)
}

func TestEachOfSupersetsFilesIsReadAndABadOneSpoilsNoOther(t *testing.T) {
	host := newHost(t)
	first, _ := supersetHost(t, host, "acme")
	second, _ := supersetHost(t, host, "home", "DELETE FROM terminal_sessions WHERE id != 'rebooted'")
	write(host, ".superset/host/broken/host.db", "not a database")
	old := write(host, ".superset/app-state.json", sample("superset"))

	result := must(Read(host, "superset", ""))
	check(result.Layout.Validate())
	origins := make(map[string]int)
	for _, pane := range result.Layout.Panes {
		origins[pane.Import.Origin]++
		wantSame(t, must(Reread(host, *pane.Import)), pane.Import.Record)
	}
	wantSame(t, origins, map[string]int{first: 5, second: 1, old: 4})
	wantSame(t, result.Origin, host.Home+"/.superset")
	wantText(t, strings.Join(result.Skipped, "\n"), "broken/host.db is not Superset's host.db")
}

func TestAQueuedSupersetPaneFollowsWhatBecomesOfItsConversation(t *testing.T) {
	const ends = "UPDATE terminal_sessions SET status = '%s', ended_at = 1 WHERE id = 'rebooted'; " +
		"UPDATE terminal_agent_bindings SET end_reason = '%s' WHERE terminal_id = 'rebooted';"
	const successor = "INSERT INTO terminal_sessions (id, origin_workspace_id) VALUES ('next', 'api');" +
		"INSERT INTO terminal_agent_bindings SELECT 'next', 'api', agent_id, agent_session_id, 2, 'Stop', NULL, NULL FROM terminal_agent_bindings WHERE terminal_id = 'rebooted';"
	for change, want := range map[string]string{
		fmt.Sprintf(ends, "exited", "terminal-exited"):       uuid(2),
		fmt.Sprintf(ends, "exited", "detached"):              "",
		fmt.Sprintf(ends, "disposed", "disposed"):            "",
		fmt.Sprintf(ends, "disposed", "resumed") + successor: uuid(2),
		fmt.Sprintf(ends, "disposed", "resumed"):             "",
		"UPDATE workspaces SET archived_at = 1":              "",
	} {
		host := newHost(t)
		_, db := supersetHost(t, host, "acme")
		queued := *must(Read(host, "superset", "")).Layout.Panes[2].Import
		must(db.Exec(change))
		record := must(Reread(host, queued))
		wantSame(t, change+mark(record.Resumable(), record.ID), change+want)
	}
}

func TestAnOlderSupersetDatabaseLacksColumnsAndStillComesOver(t *testing.T) {
	host := newHost(t)
	supersetHost(t, host, "acme", "DROP TABLE terminal_agent_bindings", "DELETE FROM terminal_sessions WHERE id != 'shell'",
		"ALTER TABLE workspaces DROP name", "ALTER TABLE workspaces DROP archived_at", "ALTER TABLE terminal_sessions DROP dispose_requested_at")
	result := must(Read(host, "superset", ""))
	wantSame(t, sketch(host, result.Layout), []string{"*main = */trees/café shop"})
	wantSame(t, result.Layout.Panes[0].Import.Record, snapshot.Record{})
}

func TestADatabaseThatIsNotSupersetsOrIsPastALimitIsRefused(t *testing.T) {
	const count = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n%s) SELECT i AS id"
	terminals := func(n int) string {
		return "INSERT INTO terminal_sessions (id, origin_workspace_id) " + fmt.Sprintf(count, fmt.Sprint(" LIMIT ", n)) + ", 'shop' FROM n"
	}
	for change, cause := range map[string]string{
		"DROP TABLE terminal_sessions": "lacks the tables",
		"DROP TABLE terminal_sessions; CREATE VIEW terminal_sessions AS " + fmt.Sprintf(count, "") + " FROM n": "lacks the tables",
		terminals(1001): "more than 1000 panes",
	} {
		host := newHost(t)
		supersetHost(t, host, "acme", change)
		_, err := Read(host, "superset", "")
		wantText(t, fmt.Sprint(err), cause)
	}
	host := newHost(t)
	path, db := supersetHost(t, host, "acme")
	check(db.Close())
	for _, c := range []struct {
		size  int64
		cause string
	}{{maxDatabaseSize + 1, "larger than 1024 MiB"}, {5000, "malformed"}} {
		check(os.Truncate(path, c.size))
		_, err := Read(host, "superset", "")
		wantText(t, fmt.Sprint(err), path, c.cause)
	}
}

func TestASourceWithNothingToImportSaysWhyAndIsNotDetected(t *testing.T) {
	host := newHost(t)
	supersetHost(t, host, "acme", "UPDATE terminal_sessions SET status = 'disposed'")
	write(host, ".superset/app-state.json", noV1Panes)
	write(host, "Library/Application Support/cmux/session-com.cmuxterm.app.json", `{"version":1,"windows":[]}`)
	write(host, ".tmux/resurrect/last", "state\tshop\t\n")

	wantSame(t, Detect(host), nil)
	wantText(t, must(Read(host, "superset", "")).Summary(), "nothing to import", "host.db has no open terminal", "app-state.json has no terminal pane")
	wantText(t, must(Read(host, "cmux", "")).Summary(), "nothing to import", "has no local terminal")
	_, err := Read(host, "resurrect", "")
	wantText(t, fmt.Sprint(err), "no pane lines")
}
