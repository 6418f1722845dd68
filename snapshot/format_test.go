package snapshot

import (
	"os"
	"testing"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
)

// The values in this file are what testdata/format1/paneward.db holds. That file
// is never written again: every later version must open it whole.

func fullLaunch() journal.Launch {
	return journal.Launch{
		Argv: []string{"claude", "--model", "opus"}, Dir: "/home/dev/my shop", Env: map[string]string{"CLAUDE_CONFIG_DIR": "/home/dev/.work"},
		Dropped:  []string{"--settings"},
		Launcher: journal.Launcher{Kind: journal.Routed, Name: "sr", Prefix: []string{"sr", "claude", "proxy"}, Account: "dev@example.com"},
	}
}

func everything() Layout {
	owner := journal.Process{PID: 4242, Start: 77, Boot: "boot"}
	return Layout{
		Workspaces: []Workspace{
			{ID: "w1", Name: "shop é", Focus: "p2", Zoomed: true, Tree: split.Join(split.Row, 0.6, split.Leaf("p1"),
				split.Join(split.Column, 0.25, split.Leaf("p2"), split.Leaf("p3")))},
			{ID: "w3", Focus: "p4", Tree: split.Leaf("p4")},
		},
		Current: "w3",
		Dock:    Dock{Tree: split.Leaf("p10"), Focus: "p10", Shown: true, Size: 12},
		Panes: []Pane{
			{ID: "p1", Dir: "/home/dev/my shop", Session: journal.Key{Agent: "claude", ID: "live"}},
			{ID: "p2", Dir: "/home/dev", Command: []string{"vim", "a b"}, Exited: true},
			{ID: "p3", Dir: "/home/dev", Session: journal.Key{Agent: "codex", ID: "lost"}},
			{ID: "p4", Dir: "/srv", Import: &Import{Source: "tmux", Origin: "/tmp/tmux-1000/default", ForeignID: "tmux:1:2:%3", Process: owner, Record: Record{
				Key: journal.Key{Agent: "claude", ID: "queued"}, Launch: fullLaunch(), Mode: "plan", Transcript: "/t.jsonl", Owner: owner,
				Started: minute(1), LastActive: minute(2), FromArgv: true, Ended: true, Unprompted: true,
			}}},
			{ID: "p10", Dir: "/"},
		},
		NextPane: 12, NextWorkspace: 4, Imported: []string{"cmux:00ff", "tmux:1:2:%3"},
	}
}

func formatOneSessions() []journal.Session {
	owner := journal.Process{PID: 4242, Start: 77, Boot: "boot"}
	return []journal.Session{
		{
			Key: journal.Key{Agent: "claude", ID: "live"}, Phase: journal.Live, Seat: journal.Seat{Pane: "p1", Owner: owner},
			Others: []journal.Seat{{Pane: "tmux:1:2:%3", Owner: owner}}, Launch: fullLaunch(), Mode: "plan", Transcript: "/t.jsonl",
			Resumable: true, Resuming: true, Silent: true, Unclear: true, Seated: minute(1), LastActive: minute(5),
		},
		{
			Key: journal.Key{Agent: "codex", ID: "lost"}, Phase: journal.Interrupted, Seat: journal.Seat{Pane: "p3"},
			Resumable: true, Gone: true, Suspended: true, Failure: "exit 1", Left: minute(4), LastActive: minute(4),
		},
		{
			Key: journal.Key{Agent: "gemini", ID: "ended"}, Phase: journal.Ended,
			Name: journal.Name{Team: "shop", Label: "tester"}, Retired: true, LastActive: minute(3),
		},
		{Key: journal.Key{Agent: "claude", ID: "closed"}, Phase: journal.Closed, Seat: journal.Seat{Pane: "p11"}, LastActive: minute(2)},
	}
}

func formatOneEvents() []journal.Event {
	return []journal.Event{
		{
			Kind: journal.Started, At: minute(1), Key: journal.Key{Agent: "claude", ID: "live"}, Pane: "p1",
			Owner: journal.Process{PID: 4242, Start: 77, Boot: "boot"}, Launch: fullLaunch(), Mode: "plan", Transcript: "/t.jsonl",
			HasHistory: true, Silent: true, Shared: true,
		},
		{Kind: journal.Named, At: minute(2), Key: journal.Key{Agent: "gemini", ID: "ended"}, Name: journal.Name{Team: "shop", Label: "tester"}},
		{Kind: journal.Identified, At: minute(3), Key: journal.Key{Agent: "codex", ID: "lost"}, Was: "?p3.1.2"},
		{Kind: journal.Exited, At: minute(4), Key: journal.Key{Agent: "codex", ID: "lost"}, Typed: true, Reason: "exit 1"},
		{Kind: journal.PaneClosed, At: minute(5), Pane: "p11"},
	}
}

func TestADatabaseOfTheFirstFormatOpensWhole(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS("testdata/format1")))
	s := openAt(t, dir)
	check(s.db.Check())

	sessions := formatOneSessions()
	wantSame(t, must(s.db.Sessions()), sessions)
	wantSame(t, must(s.db.Load()).Sessions(), sessions[:2])
	wantSame(t, must(s.db.Named(sessions[2].Name)), sessions[2:3])
	wantSame(t, must(s.db.Events()), formatOneEvents())
	wantSame(t, must(s.db.ClosedPanes()), []string{"p11"})
	wantSame(t, must(s.db.Flags()), []string{"import-hint"})
	wantSame(t, must(s.db.Runs()), []journal.Run{{Started: minute(0), LastAlive: minute(9), Ending: journal.CleanQuit}})

	wantSame(t, must(s.List()), []Entry{
		{ID: "s2", Name: "mine", Created: minute(7), Richness: Richness{3, 3, 3}},
		{ID: "s1", Created: minute(6), Richness: Richness{2, 2, 2}},
	})
	for ref, want := range map[string]Layout{"s1": agents(2), "mine": agents(3)} {
		_, layout, err := s.Get(ref)
		check(err)
		wantSame(t, layout, want)
	}
	start := must(s.Begin(minute(10)))
	wantSame(t, start.Layout, everything())
	wantSame(t, must(start.Saver.Save(agents(6), minute(10))), Saved)
}
