//go:build agents

package agents

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestAConversationFromBeforePanewardIsFoundReadForkedAndResumed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Agent
		args  string
		forks bool
	}{
		{Claude, "--allowedTools Bash", true},
		{Codex, "--no-daemon --sandbox danger-full-access", true},
		{Gemini, "--yolo", true},
		{Copilot, "--allow-all-tools", false},
		{Opencode, "", true},
		{Qwen, "--yolo", true},
		{Grok, "--always-approve", true},
		{Kilo, "--auto", true},
		{Pi, "", true},
		{Kimi, "--yolo", false},
		{Cline, "", false},
	} {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			m := Bare(t)
			before := m.OpenShell()
			c.Start(before, c.args)
			// The sleep gives an agent on a busy machine time to read the output.
			c.Say(before, "why the rounding in 数据库 MARK-a RUN: expr 7000 + 654; sleep 1", "a")
			c.Quit(before)
			m.Crash() // takes any daemon with it
			m.InstallPaneward()

			id := findOnly(t, m, `round 据库 "expr 7000" seen=a`)
			if printed := m.Run("search", "7654", "--json"); printed != "[]" {
				t.Errorf("a tool's output is in the index: %s", printed)
			}
			original := m.Run("transcript", c.Name, id)
			if strings.Count(original, "## User") != 1 || !strings.Contains(original, "`expr 7000 + 654; sleep 1`") || !strings.HasSuffix(original, script.Reply("a")) {
				t.Errorf("the transcript is:\n%s", original)
			}

			r := m.Try("fork", c.Name, id)
			if r.Code != 0 || strings.Contains(r.Stderr, "hand-off") == c.forks {
				t.Fatalf("fork gave %+v", r)
			}
			term := m.OpenWindow(rig.Window{Cols: 120, Rows: 40})
			fork := m.Pane(strings.TrimSpace(r.Stdout))
			if c.forks {
				c.AwaitResumed(term, "a")
				c.Say(term, "in the copy MARK-b", "a", "b")
				m.ExpectRequest("a", "b")
				copied := findOnly(t, m, "MARK-b")
				if text := m.Run("transcript", c.Name, copied); copied == id || !strings.HasPrefix(text, original) {
					t.Errorf("the fork is session %s:\n%s", copied, text)
				}
			} else {
				fork.Expect("Take over from", script.Reply())
			}
			if now := m.Run("transcript", c.Name, id); now != original {
				t.Errorf("the original has become:\n%s", now)
			}

			term.Chord("f")
			term.Type("rounding")
			term.Expect("tab read")
			for !term.Shows(id) { // the fork has the same words
				was := term.Text()
				term.Press("down")
				rig.Eventually(t, "the next row", func() bool { return term.Text() != was })
			}
			term.Screenshot("search-" + c.Name)
			term.Press("tab")
			term.Expect("▸ 1 tool call", script.Reply("a"))
			term.Type("/7654\r")
			term.ExpectMatch(`> +.*7654`)
			term.Screenshot("reader-" + c.Name)
			term.Press("enter")
			m.ExpectSession(id, "live")
			m.ExpectFocus(m.Session(id).Pane)
			term.ExpectGone(script.Reply("a", "b"), script.Reply())
			c.AwaitResumed(term, "a")
			c.Say(term, "in the original MARK-c", "a", "c")
			m.ExpectRequest("a", "c")
		})
	}
}

func findOnly(t *testing.T, m *Machine, query string) (id string) {
	t.Helper()
	var found []rig.Session
	rig.Eventually(t, "a conversation with "+query, func() bool {
		found = rig.JSON[[]rig.Session](m.Machine, "search", query)
		return len(found) > 0
	})
	if len(found) != 1 || found[0].Cwd != m.Project {
		t.Fatalf("%s finds %+v", query, found)
	}
	return found[0].ID
}

func TestOneAgentTakesOverFromAnotherAndAForkGoesIntoATask(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]Agent{{Claude, Codex}, {Codex, Claude}} {
		from, to := pair[0], pair[1]
		t.Run(from.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.InitRepository("project")
			term := m.OpenWindow(rig.Window{Cols: 200, Rows: 40})
			from.Start(term, map[string]string{Codex.Name: "--no-daemon"}[from.Name])
			from.Say(term, "hello MARK-a", "a")
			id := m.AwaitBound("p1")

			next := m.Pane(m.Run("fork", "p1", "--agent", to.Name))
			next.Expect("Take over from", script.Reply())
			m.AwaitBound(next.ID)
			words := strings.Fields(m.Run("transcript", next.ID))
			if file := m.ReadFile(words[slices.Index(words, "Read")+1]); !strings.Contains(file, "hello MARK-a") {
				t.Errorf("it was given:\n%s", file)
			}
			term.Screenshot("handoff-" + from.Name)

			fork := m.Pane(m.Run("fork", "p1", "--task", "copy"))
			fork.Expect(script.Reply("a"))
			expectReply(t, fork, ask(m, fork, "MARK-b"), "b")
			m.ExpectRequest("a", "b")
			if s := m.Session(m.AwaitBound(fork.ID, id)); s.Cwd != m.Task("copy").Path {
				t.Errorf("the fork works in %s", s.Cwd)
			}
		})
	}
}
