//go:build agents

package agents

import (
	"os"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestTwoAgentsGetOneTaskAndTheOneThatWasNotMergedComesBack(t *testing.T) {
	for _, agents := range [][]Agent{{Claude, Codex}, {Codex, Claude}} {
		t.Run(agents[1].Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.InitRepository("project")
			term := m.OpenWindow(rig.Window{Cols: 150, Rows: 40})
			term.Expect(rig.Prompt)
			ids := strings.Fields(m.Run("task", "new", "fix", "--agent", agents[0].Name, "--agent", agents[1].Name, "--", "Fix it MARK-a"))
			merged, other := m.Pane(ids[0]), m.Pane(ids[1])
			for i, p := range []rig.Pane{merged, other} {
				p.Expect(script.Reply("a"))
				m.AwaitBound(p.ID)
				m.Sh("cd " + m.Task([]string{"fix-1", "fix-2"}[i]).Path + "; echo " + agents[i].Name + " >notes; echo KEY=1 >.env")
			}
			id := m.AwaitBound(other.ID)

			m.Run("focus", "fix-1")
			term.Chord("g")
			term.Expect("Review fix-1", "+"+agents[0].Name)
			term.Type("Gcwhy MARK-b\rs")
			m.ExpectRequest("a", "b")
			merged.Expect("notes:1", script.Reply("a", "b"))
			term.Screenshot("task-" + agents[0].Name)

			m.Run("task", "merge", "fix-1", "--commit", "--squash")
			m.Run("task", "archive", "fix-1")
			m.Run("task", "archive", "fix-2")
			if _, err := os.Stat(m.Task("fix-2").Path); err == nil || m.ReadFile("project/notes") != agents[0].Name+"\n" {
				t.Fatalf("main has %q, and the folder is there: %v", m.ReadFile("project/notes"), err == nil)
			}
			m.Crash()
			m.Sh("rm -r ~/.claude/projects ~/.codex/sessions; git gc -q --prune=now")

			term = m.OpenWindow(rig.Window{Cols: 150, Rows: 40})
			term.Expect(rig.Prompt)
			back := m.Pane(strings.TrimSpace(m.Run("task", "restore", "fix-2")))
			back.Expect(script.Reply("a"))
			expectReply(t, back, ask(m, m.Pane("fix-2"), "MARK-c"), "c")
			m.ExpectRequest("a", "c")
			if got := m.Sh("cd " + m.Task("fix-2").Path + "; cat notes .env"); got != agents[1].Name+"\nKEY=1" || m.AwaitBound(back.ID) != id {
				t.Errorf("it came back with %q, and as %s in place of %s", got, m.AwaitBound(back.ID), id)
			}
		})
	}
}
