package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/pane/vt"
)

func TestHowAnAgentLeavesDecidesWhetherItIsOfferedAgain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent  string
		signal syscall.Signal // none is a quit
		idle   bool           // nobody has typed since the server started
		want   string
	}{
		{agent: "claude", want: "ended"},
		{agent: "claude", signal: syscall.SIGHUP, want: "interrupted"},
		{agent: "claude", signal: syscall.SIGTERM, want: "interrupted"},
		{agent: "claude", signal: syscall.SIGKILL, want: "interrupted"},
		{agent: "claude --bare", want: "ended"},
		{agent: "claude --bare", signal: syscall.SIGKILL, want: "interrupted"},
		{agent: "codex", want: "ended"},
		{agent: "codex", signal: syscall.SIGTERM, want: "interrupted"},
		{agent: "gemini", want: "ended"},
		{agent: "gemini", signal: syscall.SIGHUP, idle: true, want: "interrupted"},
		{agent: "gemini", signal: syscall.SIGKILL, want: "interrupted"},
		{agent: "copilot", want: "ended"},
		{agent: "copilot", signal: syscall.SIGHUP, idle: true, want: "interrupted"},
	} {
		t.Run(fmt.Sprintf("%s signal %d", c.agent, c.signal), func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Run("hooks", "install", "codex", "gemini", "copilot")
			p := m.NewWorkspace()
			id := p.Converse(c.agent, "a")
			rig.Eventually(t, "the prompt to be known", func() bool { return m.Session(id).Resumable })
			pid := latestRun(t, m).PID
			if c.idle {
				m.Run("restart") // the new server has seen no typing that could explain an exit
			}
			if c.signal == 0 {
				p.Enter("/exit")
			} else {
				m.Signal(pid, c.signal)
			}
			rig.Eventually(t, "the agent to go", func() bool { return !m.Running(pid) })
			m.ExpectSession(id, c.want)
			wantWorkingShell(p)
			m.Crash()
			m.ExpectSession(id, c.want)
		})
	}
}

func TestAnAgentLeftBeforeItHadAConversationLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("claude", `echo Trust this folder?; read answer`)
	p := m.NewWorkspace()
	p.Enter("claude")
	wantBound(p, "", "live")
	p.Enter("no")
	wantBound(p, "", "")
}

func TestClosingJournalsEverySessionThatIsCarriedButMovingAndQuittingDoNot(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	live := m.NewWorkspace()
	docked, banner, moved := live.Split("--dock"), m.NewWorkspace(), m.NewWorkspace()
	ids := map[string]string{}
	for _, p := range []rig.Pane{live, docked, moved, banner} {
		ids[p.ID] = p.Converse("claude", p.ID)
	}
	m.Kill(latestRun(t, m).PID)
	wantBound(banner, ids[banner.ID], "interrupted")
	m.Run("move", moved.ID, "w1")
	wantBound(moved, ids[moved.ID], "live")

	twin := m.NewWorkspace("--", "claude", "--resume", ids[moved.ID])
	twin.SessionID()
	for _, p := range []rig.Pane{live, docked, banner, twin} {
		m.Run("close", p.ID)
	}
	wantBound(moved, ids[moved.ID], "live")
	m.Run("quit")
	for pane, want := range map[string]string{live.ID: "closed", docked.ID: "closed", banner.ID: "closed", moved.ID: "interrupted"} {
		if got := m.Session(ids[pane]).State; got != want {
			t.Errorf("the session of %s is %s, want %s", pane, got, want)
		}
	}

	m.NewWorkspace()
	moved.ExpectState("deferred")
	m.Run("close", moved.ID)
	m.Crash()
	m.ExpectSession(ids[moved.ID], "closed")
}

func TestClosingAWorkspaceClosesAllOfItsSessions(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	left := m.NewWorkspace()
	ids := []string{left.Converse("claude", "a"), left.Split().Converse("claude", "b")}
	m.NewWorkspace()
	term := m.Open()
	term.Expect("seen=a", "seen=b")
	term.Chord("&")
	term.Expect("Close workspace")
	term.Press("y")
	m.ExpectShape("w2 [p3]")
	for _, id := range ids {
		m.ExpectSession(id, "closed")
	}
}

func TestAKilledAgentLeavesAWorkingShellUnderTheBanner(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"sh", "claude"}, {"bash", "claude"}, {"zsh", "claude"}, {"fish", "claude"},
		{"sh", "exec claude"}, {"sh", "sr claude proxy"}} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Setenv("SHELL", m.Need(c[0]))
			term, p := m.Open(), m.Pane("p1")
			p.Converse(c[1], "a")
			m.Kill(latestRun(t, m).PID)
			term.Expect(claudeBanner)
			term.ExpectGone(script.Ready)
			wantWorkingShell(p)

			// With the agent's modes still on, these would arrive as escape sequences.
			term.Enter("echo ready$PANEWARD_PANE; cat -v")
			term.Expect("readyp1")
			term.Click(term.Find("readyp1"))
			term.Focus(false)
			term.Focus(true)
			term.Press("ctrl+a", "enter")
			p.ExpectMatch(`^ *\^A\n\^A$`)
			if modes := term.Modes(); modes.Mouse == vt.MouseOff {
				t.Errorf("the outer terminal lost its own modes: %+v", modes)
			}
		})
	}
}

func TestAnAgentThatIsThePanesCommandLeavesAShellAndNoBannerAfterAQuit(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace("--", "claude", "hello MARK-a")
	p.Expect(script.Reply("a"))
	p.Enter("/exit")
	p.Expect(rig.Prompt)
	wantWorkingShell(p)
	wantBound(p, "", "")
}

func TestOnlyAnExitThatTheUserTypedClosesAPane(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	failed, finished := m.NewWorkspace("--", "sh", "-c", "echo last words; exit 1"), m.NewWorkspace("--", "true")
	late, typed, hosting := m.NewWorkspace(), m.NewWorkspace(), m.NewWorkspace()
	late.Enter("sleep 3; exit")
	typed.Enter("exit")
	id := hosting.Converse("claude", "a")
	m.Kill(hosting.Info().PID)
	for _, p := range []rig.Pane{failed, finished, late, hosting} {
		p.ExpectState("exited")
	}
	m.ExpectShape("w1 [p1]", "w2 [p2]", "w3 [p3]", "w5 [p5]")
	failed.Expect("last words")
	wantBound(hosting, id, "interrupted")
}

func TestShellsThatDieJustBeforePanewardAllComeBack(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("SHELL", m.Need("bash"))
	m.AppendFile(".shrc", `trap 'exit 1' HUP`)
	for range 10 {
		m.NewWorkspace().Expect(rig.Prompt)
	}
	before := m.Ls()
	for _, p := range before.Panes() {
		m.Signal(p.PID, syscall.SIGHUP)
	}
	rig.Eventually(t, "every shell to exit", func() bool { return strings.Count(m.Run("ls"), "exited") == 10 })
	m.Signal(m.ServerPID(), syscall.SIGTERM)
	expectNoProcessLeft(t, m)

	m.Open()
	m.ExpectShape(before.Shape()...)
}

func TestTypingAtTheNextLaunchDoesNotEndAnAgentThatWasSlowToDie(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("gemini", `trap '' HUP; echo ready; until test -e ~/go; do sleep 0.1; done`)
	p := m.NewWorkspace()
	p.Enter("gemini")
	wantBound(p, "", "live")
	m.AwaitSaved(1)
	var doomed []int
	for _, process := range m.Processes() {
		if process.Name == "paneward" {
			m.Signal(process.ID.PID, syscall.SIGSTOP)
			doomed = append(doomed, process.ID.PID)
		}
	}
	for _, pid := range doomed {
		m.Kill(pid)
	}

	term := m.Open()
	term.Expect(rig.Prompt)
	term.Enter("echo >~/go")
	wantBound(p, "", "interrupted")
}

func TestTypingToAnAgentDoesNotCloseThePaneWhenItsShellDiesNext(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	p := m.NewWorkspace()
	id := p.Converse("claude; until test -e ~/go; do sleep 0.1; done; exit 1", "a")
	p.Say("hello MARK-b", "a", "b")
	m.Kill(m.StartsOf(id)[0].PID)
	m.ExpectSession(id, "interrupted")
	m.WriteFile("go", "")
	p.ExpectState("exited")
	m.ExpectSession(id, "interrupted")
}
