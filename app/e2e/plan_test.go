package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// killAndResume kills the agent that started last, resumes its pane, and returns the new run.
func killAndResume(t *testing.T, m *rig.Machine, p rig.Pane) script.Start {
	t.Helper()
	old, id := latestRun(t, m), p.Info().Agent.SessionID
	m.Kill(old.PID)
	// Its shell or launcher takes a moment to let go of the pane.
	rig.Eventually(t, "the pane to take the resume", func() bool { return m.Try("restore", "--pane", p.ID).Code == 0 })
	rig.Eventually(t, "the agent to start again", func() bool { run := latestRun(t, m); return run.PID != old.PID && run.SessionID == id })
	p.Expect("--resume "+id, script.Ready)
	return latestRun(t, m)
}

func TestEveryShellResumesWithItsRcFilesAndSurvivesCtrlZAndCtrlC(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Setenv("SHELL", m.Need(shell))
			m.Setenv("PANEWARD_STATE_DIR", m.Path(`it's a \ $tate`))
			m.Sh("mkdir ~/tools; mv " + m.Bin + "/claude ~/tools")
			m.AppendFile(".shrc", `export PATH=$PATH:$HOME/tools KEY_FROM_RC=yes`)
			m.AppendFile(".config/fish/config.fish", `set -gx PATH $PATH $HOME/tools; set -gx KEY_FROM_RC yes`)
			p := m.NewWorkspace()
			id := p.Converse("claude", "a")
			m.Crash()

			term := m.Open()
			term.Expect("Recover sessions")
			term.Press("enter")
			term.Expect(id, "seen=a", script.Ready)
			if run := latestRun(t, m); run.Env["KEY_FROM_RC"] != "yes" {
				t.Errorf("resumed with %v", run.Env)
			}
			term.Press("ctrl+z")
			term.Expect("continued")
			term.Say("again MARK-b", "a", "b")
			term.Press("ctrl+c", "ctrl+c")
			m.ExpectSession(id, "ended")
			term.Expect(rig.Prompt)
			wantWorkingShell(p)
			if history := m.ReadFile(".bash_history") + m.ReadFile(".local/share/fish/fish_history"); strings.Contains(history, "restore") {
				t.Errorf("the resume was typed into the shell:\n%s", history)
			}
		})
	}
}

func TestCtrlCBeforeAResumedAgentTakesTheKeyboardLeavesAShell(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	m.Kill(latestRun(t, m).PID)
	wantWorkingShell(p)
	m.AppendFile(".shrc", "export "+script.HoldStart+"=forever")
	m.Run("restore", "--pane", p.ID)
	p.Expect("stand-in booting")
	m.Run("send", p.ID, "\x03")
	wantWorkingShell(p)
	wantBound(p, id, "interrupted") // it was never back, so the user cannot have quit it
}

func TestWhatIsTypedWhileTheShellStartsNeverReachesTheAgent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Converse("claude", "a")
	m.Kill(latestRun(t, m).PID)
	wantWorkingShell(p)
	m.AppendFile(".profile", `echo slow rc; until [ -e ~/go ]; do sleep 0.05; done`)
	m.Run("restore", "--pane", p.ID)
	p.Expect("slow rc")
	p.Enter("MARK-stray")
	p.Expect("MARK-stray")
	m.WriteFile("go", "")
	p.Expect(script.Ready)
	p.Say("again MARK-b", "a", "b")
}

func TestRcFilesThatNeverGetToTheResumeAreBlamed(t *testing.T) {
	t.Parallel()
	for _, rc := range []string{"exit 0", "exec cat"} {
		t.Run(rc, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			term, p := m.OpenWindow(rig.Window{Cols: 240, Rows: 30}), m.Pane("p1")
			id := p.Converse("claude", "a")
			m.Kill(latestRun(t, m).PID)
			wantWorkingShell(p)
			m.AppendFile(".profile", rc)
			m.Run("restore", "--pane", p.ID)
			term.Expect("failed to resume", "rc files")
			p.ExpectState("failed")
			wantBound(p, id, "interrupted")
		})
	}
}

func TestThreeCrashesLeaveTheSameCommandInTheLaunchFolder(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config("[recovery]\nmode = \"off\"\n")
	m.WriteFile("project/kept.json", "{}")
	settings := m.WriteFile("gone.json", "{}")
	p := m.NewWorkspace()
	id := p.Converse("CLAUDE_CONFIG_DIR=~/account claude --novel=1 --add-dir a b --mcp-config kept.json --settings "+settings+" -n title -c -w", "a")
	p.Enter("/cd " + m.Mkdir("elsewhere"))
	p.Enter("/mode acceptEdits")
	p.Say("again MARK-b", "a", "b")
	m.Sh("rm " + settings)
	m.Setenv("CLAUDE_CONFIG_DIR", m.Path("other-account"))

	for range 3 {
		m.Crash()
		m.Run("restore", "--pane", p.ID)
		p.Expect(id, "seen=a,b", script.Ready)
		wantBound(p, id, "live")
		run := latestRun(t, m)
		wantWords(t, "the command", run.Args, "--resume", id, "--novel=1", "--add-dir", "a", "b", "--mcp-config", "kept.json", "--permission-mode", "acceptEdits")
		if run.Dir != m.Project || run.Env["CLAUDE_CONFIG_DIR"] != m.Path("account") {
			t.Fatalf("resumed in %s with %v", run.Dir, run.Env)
		}
	}
	m.Open().Expect("--settings is left out")
}

func TestAResumedAgentIsFollowedLikeAnyOther(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	first := p.Converse("claude --effort low", "a")
	killAndResume(t, m, p)
	p.Enter("/clear")
	p.ExpectGone("id=" + first)
	p.Enter("/mode plan")
	p.Say("hello MARK-b", "b")
	second := p.SessionID()
	m.Crash()
	m.ExpectSession(first, "ended")
	wantWords(t, "the plan", m.Plan("--pane", p.ID).Argv, "claude", "--resume", second, "--effort", "low", "--permission-mode", "plan")
}

func TestThePickerMarksABypass(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace().Converse("claude --dangerously-skip-permissions", "a")
	m.Crash()
	m.Open().Expect("Recover sessions", "bypass")
}

func TestOfSeveralResumesAtOnceOneRunsAndTheRestSayWhere(t *testing.T) {
	t.Parallel()
	for name, server := range map[string]bool{"with a server": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			id := m.NewWorkspace().Converse("claude", "a")
			if m.Crash(); server {
				m.NewWorkspace()
			}
			var terms []*rig.Terminal
			for range 4 {
				terms = append(terms, m.OpenWindow(rig.Window{Argv: []string{"paneward", "restore", "claude", id}}))
			}
			rig.Eventually(t, "three to give up", func() bool { return len(slices.DeleteFunc(slices.Clone(terms), (*rig.Terminal).Exited)) == 1 })
			for _, term := range terms {
				if !term.Exited() {
					term.Expect("seen=a")
				} else if term.Expect("already running"); term.ExitCode() != 1 {
					t.Errorf("a loser exited with %d", term.ExitCode())
				}
			}
			if n := len(m.StartsOf(id)); n != 2 {
				t.Errorf("the conversation was started %d times, want once and once again", n)
			}
		})
	}
}

func TestResumingALiveSessionNamesItsPaneAndAFailureFreesTheClaim(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	if r := m.Try("restore", "claude", id); r.Code != 1 || !strings.Contains(r.Stderr, "pane "+p.ID) {
		t.Errorf("a second resume gave %+v", r)
	}
	m.Kill(latestRun(t, m).PID)
	r := m.Exec(rig.Command{Argv: []string{"paneward", "restore", "claude", id}, Env: []string{script.FailResume + "=all"}})
	if r.Code != 1 || !strings.Contains(r.Stderr, "No conversation found") {
		t.Errorf("a failing resume gave %+v", r)
	}
	wantBound(p, id, "interrupted")
	wantWorkingShell(p)

	var resumes sync.WaitGroup
	for range 3 {
		resumes.Go(func() { m.Try("restore", "--pane", p.ID) })
	}
	resumes.Wait()
	p.Expect("seen=a", script.Ready)
	if n := len(m.StartsOf(id)); n != 3 {
		t.Errorf("the conversation was started %d times, want 3", n)
	}
}

func TestAResumeTypedInAnotherPaneMovesTheSessionThere(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("SHELL", m.Need("bash"))
	old, p := m.NewWorkspace(), m.NewWorkspace("--cwd", m.Home)
	id := old.Converse("claude", "a")
	m.Kill(latestRun(t, m).PID)

	// In the background it waits for the terminal as any job does.
	p.Enter("set -b; paneward restore claude " + id + " &")
	p.Expect("Stopped")
	p.Enter("fg")
	p.Expect("seen=a", script.Ready)
	wantBound(p, id, "live")
	wantBound(old, "", "")
	p.Enter("/exit")
	m.ExpectSession(id, "ended")
	p.ExpectGone(script.Ready)
	wantWorkingShell(p)
}

func TestARoutedLaunchResumesThroughItsRouterWithItsPin(t *testing.T) {
	t.Parallel()
	for command, pin := range map[string][]string{
		"sr claude proxy --account team@x.io":                                   {"--account", "team@x.io"},
		"STANDIN_SR_ACCOUNT=a+b STANDIN_SR_APPEND=--effort=low sr claude proxy": {"--account", "a+b"},
		"STANDIN_SR_PREFERRED=liked sr claude proxy":                            nil,
		"STANDIN_SR_ACCOUNT=-flag sr claude proxy":                              nil,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			p := m.NewWorkspace()
			id := p.Converse(command+" --effort=low", "a")
			want := slices.Concat([]string{"claude", "proxy"}, pin, []string{"--resume", id, "--effort=low", "--permission-mode", "auto"})
			for range 2 {
				killAndResume(t, m, p)
				starts := m.Starts()
				router := starts[len(starts)-2]
				wantWords(t, "the router's command", router.Args, want...)
				for name, value := range router.Env {
					if pin != nil && strings.Contains(value, pin[1]) {
						t.Errorf("the pin is in %s", name)
					}
				}
			}
			p.Enter("\x1a")
			p.Expect("continued")
			p.Say("again MARK-b", "a", "b")
		})
	}
}

func TestTheRoutersVariableAloneRoutesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("SUBROUTER_CLAUDE_RESUME_COMMAND", "sr claude proxy --resume")
	id := m.NewWorkspace().Converse("claude --permission-mode plan", "a")
	wantWords(t, "the plan", m.Plan("claude", id).Argv, "claude", "--resume", id, "--permission-mode", "plan")
}

func TestAWrapperIsRunAgainOnlyIfItIsALauncher(t *testing.T) {
	t.Parallel()
	for command, prefix := range map[string]string{
		"router go":                "router run -- claude",
		"wrap --fast --":           "wrap --fast --",
		"wrap --token=abc123 --":   "claude",
		"wrap --resume=latest --":  "claude",
		"env A=1 claude":           "claude",
		`sh -c 'claude "$@"; :' -`: "claude",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Config("[[launchers]]\nname = \"router\"\nagent = \"claude\"\nexecutables = [\"router\"]\nresume_prefix = [\"router\", \"run\", \"--\", \"claude\"]\n")
			m.InstallScript("router", `if [ "$1" = go ]; then shift; claude "$@"; else shift 2; "$@"; fi; exit`)
			m.InstallScript("wrap", `shift 2; claude "$@"; exit`)
			p := m.NewWorkspace()
			id := p.Converse(command+" --effort low", "a")
			flags := []string{"--resume", id, "--effort", "low", "--permission-mode", "auto"}
			wantWords(t, "the resumed agent's command", killAndResume(t, m, p).Args, flags...)
			wantWords(t, "the plan", m.Plan("claude", id).Argv, append(strings.Fields(prefix), flags...)...)
		})
	}
}

func TestWithoutItsLauncherTheAgentResumesDirectlyUnderANotice(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.OpenWindow(rig.Window{Cols: 200, Rows: 30}), m.Pane("p1")
	id := p.Converse("sr claude proxy --account me", "a")
	m.Uninstall("sr")
	const notice = "sr is not on PATH"
	wantWords(t, "the command", killAndResume(t, m, p).Args, "--resume", id, "--permission-mode", "auto")
	term.Expect(script.Ready, notice)
	p.Enter("/exit")
	p.Expect(notice, rig.Prompt) // it went to stderr first
}
