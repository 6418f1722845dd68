//go:build agents

package agents

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/pane/proc"
)

func TestEachAgentComesBackAfterACrashButNotAfterAQuit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Agent
		hooks bool
	}{
		{Claude, false},
		{Codex, false},
		{Codex, true},
		{Gemini, true},
		{Copilot, false},
		{Copilot, true},
		{Opencode, false},
	} {
		t.Run(c.Name+map[bool]string{true: " with hooks installed"}[c.hooks], func(t *testing.T) {
			t.Parallel()
			m := New(t)
			if c.hooks {
				m.Run("hooks", "install", c.Name)
			}
			term := m.Open()
			c.Start(term)
			c.Say(term, "hello MARK-done", "done")
			done := m.AwaitBound("p1")
			c.Quit(term)
			m.ExpectSession(done, "ended")

			term.Enter("clear")
			term.ExpectGone("MARK-done")
			c.Start(term)
			c.Say(term, "hello MARK-a", "a")
			id := m.AwaitBound("p1", done)

			term = m.Recover(1)
			c.AwaitResumed(term, "a")
			c.Say(term, "again MARK-b", "a", "b")
			m.ExpectRequest("a", "b")
			term.Screenshot("resumed-" + c.Name)
			m.ExpectSession(id, "live")
			c.Quit(term)
			m.ExpectSession(id, "ended")
		})
	}
}

func TestGeminiWithNoHooksIsFoundInItsStore(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Gemini.Start(term)
	term.Expect("not protected")
	Gemini.Say(term, "hello MARK-a", "a")

	term = m.Recover(1)
	Gemini.AwaitResumed(term, "a")
	Gemini.Say(term, "again MARK-b", "a", "b")
}

func TestClaudeComesBackInItsLastConversationAndNotInANestedOne(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term, "--permission-mode default --allowedTools Bash")
	Claude.Say(term, "hello MARK-old", "old")
	old := m.AwaitBound("p1")
	Claude.Submit(term, "/clear")
	term.ExpectGone("MARK-old")
	m.InstallScript("nested", "claude -p 'hello MARK-nested' </dev/null >/dev/null")
	Claude.Say(term, "MARK-new RUN: nested", "new")
	m.ExpectRequest("nested")
	m.AwaitBound("p1", old)

	term = m.Recover(1)
	Claude.AwaitResumed(term, "new")
	Claude.Say(term, "again MARK-more", "new", "more")
	m.ExpectSession(old, "ended")
	if sessions := m.Sessions(); len(sessions) != 2 {
		t.Errorf("the sessions are %+v, want the old and the new", sessions)
	}
}

func TestBareClaudeComesBackThoughNoHookRuns(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Claude.Start(term, "--bare")
	Claude.Say(term, "hello MARK-a", "a")
	id := m.AwaitBound("p1")

	term = m.Recover(1)
	Claude.AwaitResumed(term, "a")
	Claude.Say(term, "again MARK-b", "a", "b")
	if argv := m.Plan("claude", id).Argv; !slices.Contains(argv, "--bare") {
		t.Errorf("it resumes as %q", argv)
	}
	Claude.Quit(term)
	m.ExpectSession(id, "ended")
}

func TestTwoPlainCodexInOneFolderKeepTheirOwnConversations(t *testing.T) {
	t.Parallel()
	for name, hooks := range map[string]bool{"with no set-up": false, "with hooks installed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.AppendFile(".bashrc", "PATH="+filepath.Dir(installed(Codex))+":$PATH")
			if hooks {
				m.Run("hooks", "install", "codex")
			}
			outside := m.OpenShell()
			Codex.Start(outside)
			if len(m.CodexDaemons()) == 0 {
				t.Fatal("Codex started no daemon")
			}

			term := m.Open()
			Codex.Start(term)
			Codex.Say(term, "hello MARK-one", "one")
			term.Chord("c")
			term.ExpectGone(script.Reply("one")) // the prompt stays, as a title in the sidebar
			Codex.Start(term)
			Codex.Say(term, "hello MARK-two", "two")
			m.AwaitBound("p2", m.AwaitBound("p1"))

			term = m.Recover(2)
			m.Pane("p1").Expect(script.Reply("one"))
			m.Pane("p2").Expect(script.Reply("two"))
			for _, pane := range []struct{ id, mark string }{{"p1", "one"}, {"p2", "two"}} {
				m.Run("focus", pane.id)
				Codex.AwaitResumed(term, pane.mark)
				Codex.Say(term, "again MARK-more", pane.mark, "more")
			}
		})
	}
}

func TestRoutedClaudeComesBackThroughItsRouterOnTheSameAccount(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.InstallStandIn("sr")
	m.Unsetenv("ANTHROPIC_API_KEY") // the router brings a token
	term := m.Open()
	Claude.startAs(term, "STANDIN_SR_ACCOUNT=dev@example.com sr claude proxy --effort low")
	Claude.Say(term, "hello MARK-a", "a")
	id := m.AwaitBound("p1")

	for _, marks := range [][]string{{"a", "b"}, {"a", "b", "c"}} {
		term = m.Recover(1)
		Claude.AwaitResumed(term, marks[:len(marks)-1]...)
		Claude.Say(term, "again MARK-"+marks[len(marks)-1], marks...)
		if pin := m.ExpectRequest(marks...).Header.Get("X-Subrouter-Account-ID"); pin != "dev@example.com" {
			t.Errorf("the request is pinned to %q", pin)
		}
	}
	want := "sr claude proxy --account dev@example.com --resume " + id + " --effort low"
	if got := strings.Join(m.Plan("claude", id).Argv, " "); !strings.HasPrefix(got, want) || strings.Contains(got, "--settings") {
		t.Errorf("it resumes as %q, want %q", got, want)
	}
}

func TestAnAgentKilledWhileTheUserTypesIsOfferedAgain(t *testing.T) {
	t.Parallel()
	for _, a := range All {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			term := m.Open()
			a.Start(term)
			a.Say(term, "hello MARK-a", "a")
			p := m.Pane("p1")
			rig.Eventually(t, "it to be known, and idle", func() bool { return p.Info().Agent.State == "live" && p.Info().Agent.Status == "idle" })
			shell, processes := p.Info().PID, m.Processes()
			job := processes[slices.IndexFunc(processes, func(p proc.Info) bool { return p.Parent == shell })]

			m.Run("send", p.ID, "a draft")
			for _, process := range processes {
				if process.Group == job.Group {
					m.Kill(process.ID.PID)
				}
			}
			term.Expect("was interrupted")
		})
	}
}

func TestAnAgentInTmuxInAPaneComesBackInThatPane(t *testing.T) {
	t.Parallel()
	for _, a := range All {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.Need("tmux")
			m.WriteFile(".tmux.conf", "set -s escape-time 0\nset -g default-terminal xterm-256color\n")
			term := m.Open()
			term.Expect(rig.Prompt)
			term.Enter("tmux -u -L inner")
			term.Expect("[0] 0:")
			a.Start(term)
			a.Say(term, "hello MARK-a", "a")
			rig.Eventually(t, "it to be known", func() bool { return m.Pane("p1").Info().Agent.State == "live" })
			rig.Eventually(t, "it to store its reply", func() bool { return strings.Contains(m.Try("transcript", "p1", "--last").Stdout, "seen=a") })

			term = m.Recover(1)
			a.AwaitResumed(term, "a")
			a.Say(term, "again MARK-b", "a", "b")
			m.ExpectShape("w1 [p1]")
		})
	}
}
