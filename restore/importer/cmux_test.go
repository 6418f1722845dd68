package importer

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

const hookStore = ".cmuxterm/claude-hook-sessions.json"

func TestCmuxsPanelsStacksAndDockComeOver(t *testing.T) {
	host := newHost(t)
	write(host, hookStore, sample("claude-hook-sessions"))
	result := importText(host, "cmux", sample("cmux"))
	wantSame(t, sketch(host, result.Layout), []string{
		"*shop = column 0.30(/home/dev/shop/web claude:1, */home/dev/docs claude:3)",
		"shop:api = */home/dev/café shop codex:2",
		"dock = */var/log",
	})
	wantText(t, strings.Join(result.Skipped, "\n"), `it is a "browser"`, `workspace "prod": it is on another machine`)

	panes := result.Layout.Panes
	wantSame(t, panes[0].Import.Record, snapshot.Record{
		Key: journal.Key{Agent: "claude", ID: uuid(1)}, Mode: "plan",
		Launch: journal.Launch{Argv: []string{"claude", "--model", "opus"}, Dir: "/home/dev/shop", Env: map[string]string{"CLAUDE_CONFIG_DIR": "/home/dev/.work"}},
	})
	wantSame(t, panes[1].Import.Record.Launch.Dir, "/srv/api")
	wantSame(t, panes[2].Import.Record, snapshot.Record{
		Key: journal.Key{Agent: "claude", ID: uuid(3)}, Mode: "acceptEdits", Transcript: "/home/dev/t.jsonl",
		Launch:  journal.Launch{Argv: []string{"claude", "--effort", "low"}, Dir: "/home/dev/docs"},
		Started: time.UnixMilli(1789990001250), LastActive: time.UnixMilli(1789999000750),
	})
	wantSame(t, strings.Contains(string(must(json.Marshal(result))), "hunter2"), false)
}

func TestAFileCannotChooseWhatIsExecuted(t *testing.T) {
	result := importText(newHost(t), "cmux", strings.Replace(sample("cmux"), "/opt/bin/claude", "/bin/sh", 1))
	record := result.Layout.Panes[0].Import.Record
	wantSame(t, record.ID, uuid(1))
	wantSame(t, record.Launch.Argv, []string{"claude"})
	wantText(t, result.Notes[0], "not a plain launch of Claude Code")
}

func TestTheSessionMarkedActiveOutranksALaterOne(t *testing.T) {
	host := newHost(t)
	active := `{"activeSessionsBySurface": {"aaaaaaaa-0000-4000-8000-000000000003": {"sessionId": "` + uuid(4) + `"}},`
	write(host, hookStore, active+sample("claude-hook-sessions")[1:])
	wantSame(t, importText(host, "cmux", sample("cmux")).Layout.Panes[2].Import.Record.ID, uuid(4))
}

func TestAnUnreadableHookStoreIsReportedAndTriedAgain(t *testing.T) {
	host := newHost(t)
	write(host, hookStore, "{")
	result := importText(host, "cmux", sample("cmux"))
	wantText(t, result.Skipped[0], "the conversations of Claude Code", "is not JSON")
	queued := *result.Layout.Panes[2].Import
	if _, err := Reread(host, queued); err == nil || errors.Is(err, ErrGone) {
		t.Fatal(err)
	}
	write(host, hookStore, sample("claude-hook-sessions"))
	wantSame(t, must(Reread(host, queued)).ID, uuid(3))
}

func TestCmuxsBackupStandsInForASpoiltFile(t *testing.T) {
	host := newHost(t)
	write(host, "Library/Application Support/cmux/session-com.cmuxterm.app.json", "")
	backup := write(host, "Library/Application Support/cmux/session-com.cmuxterm.app-previous.json", sample("cmux"))
	result := must(Read(host, "cmux", ""))
	wantSame(t, result.Origin, backup)
	wantText(t, result.Notes[0], "backup was read instead")
}
