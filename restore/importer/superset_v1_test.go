package importer

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSupersetsTabsComeOverFromEveryWindow(t *testing.T) {
	host := newHost(t)
	result := importText(host, "superset", sample("superset"))
	wantSame(t, sketch(host, result.Layout), []string{
		"review = */srv/api cursor:4",
		"*main = row 0.60(/home/dev/café shop claude:1, column 0.50(*/home/dev/docs codex:2 ended, ~ gemini:3 unprompted))",
	})
	wantSame(t, result.Conversations(), 2)
	wantSame(t, result.Layout.Panes[1].Import.Record.LastActive, time.UnixMilli(1790000100000))
	wantSame(t, result.Skipped, []string{
		`pane "web": it is a "webview", not a terminal`,
		`the conversation "` + uuid(5) + `" of "claude": its pane no longer exists`,
	})
}

func TestSupersetsNamesAreReadWithoutTouchingItsDatabase(t *testing.T) {
	host := newHost(t)
	path := write(host, "app-state.json", sample("superset"))
	db := must(sql.Open("sqlite", filepath.Join(host.Home, "local.db")))
	must(db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE workspaces (id, name, project_id, worktree_id);
		CREATE TABLE worktrees (id, path);
		CREATE TABLE projects (id, main_repo_path);
		INSERT INTO workspaces VALUES ('w1', 'shop', 'r', 't'), ('w2', 'api', 'r', NULL);
		INSERT INTO worktrees VALUES ('t', '/trees/shop');
		INSERT INTO projects VALUES ('r', '/repo')`))
	// First while Superset runs, with everything in the log, and then after it quit.
	for range 2 {
		before := filesIn(host.Home)
		wantText(t, strings.Join(sketch(host, must(Read(host, "superset", path)).Layout), "\n"), "api:review = ", "*shop = ", "/trees/shop gemini")
		wantSame(t, filesIn(host.Home), before)
		check(db.Close())
	}
}

func TestSupersetsBadRecordsAreSkippedOneByOne(t *testing.T) {
	host := newHost(t)
	result := importText(host, "superset", `{
		"tabsStateByWindow": {"1": {"tabs": [{"id": "t0", "name": "old", "layout": "a"}], "panes": null, "activeTabIds": null}},
		"tabsState": {
			"tabs": [7, {"id": "t1", "name": "\u001b[32mnew\u001b[0m", "layout": {"first": "a", "second": {"first": "bad", "second": "b"}, "splitPercentage": "40"}}],
			"panes": {"a": {"tabId": "t1"}, "b": {"cwd": "/b"}, "bad": {"cwd": 7}, "null": null, "stray": {"tabId": "t1", "cwd": "relative"}}},
		"v1AgentSessions": {
			"a": {"agentId": "claude", "agentSessionId": "`+uuid(1)+`", "prompted": true, "endedAt": null, "updatedAt": 1e300},
			"b": {"agentId": "claude", "agentSessionId": "--dangerously-skip-permissions", "prompted": true},
			"stray": {"agentId": "aider", "agentSessionId": "x", "prompted": true}}}`)
	wantSame(t, sketch(host, result.Layout), []string{"*old = *~ claude:1", "new = row 0.50(*/b claude:, ~)"})
	wantSame(t, result.Skipped, []string{
		"the layout of tab 1: it is an unexpected number",
		`pane "bad": its cwd is an unexpected number`,
		`the conversation in pane "b": "--dangerously-skip-permissions" is not an id of Claude Code`,
		`the conversation in pane "stray": paneward can't resume the agent "aider"`,
		`pane "null": it is null`,
	})
}

func filesIn(folder string) map[string]string {
	files := make(map[string]string)
	for _, file := range must(filepath.Glob(folder + "/*")) {
		files[file] = string(must(os.ReadFile(file)))
	}
	return files
}
