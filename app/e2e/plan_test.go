package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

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
			term.Expect(pickerTitle)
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
	m.AppendFile(".shrc", `echo slow rc; until [ -e ~/go ]; do sleep 0.05; done`)
	m.Run("restore", "--pane", p.ID)
	p.Expect("slow rc")
	p.Enter("MARK-stray")
	p.Expect("MARK-stray")
	m.WriteFile("go", "")
	p.Expect(script.Ready)
	p.Say("again MARK-b", "a", "b")
}

func TestRcFilesThatEndTheShellBeforeTheResumeAreBlamed(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.OpenWindow(rig.Window{Cols: 240, Rows: 30}), m.Pane("p1")
	id := p.Converse("claude", "a")
	m.Kill(latestRun(t, m).PID)
	wantWorkingShell(p)
	m.AppendFile(".shrc", `[ -e ~/once ] || { touch ~/once; exit 0; }`)
	m.Run("restore", "--pane", p.ID)
	term.Expect("failed to resume", "rc files")
	p.ExpectState("failed")
	wantBound(p, id, "interrupted")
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
	m.Open().Expect(pickerTitle, "bypass")
}

func TestOfSeveralResumesAtOnceOneRunsAndTheRestSayWhere(t *testing.T) {
	t.Parallel()
	for name, server := range map[string]bool{"with a server": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			id := m.NewWorkspace().Converse("claude", "a")
			m.Crash()
			if server {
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

func TestAConversationReopenedInAPlainTerminalGetsNoSecondProcess(t *testing.T) {
	m, p, id := spawnAda(t)
	m.Crash()
	outside := m.OpenShell()
	outside.Enter("claude --resume " + id)
	outside.Expect("seen=a")
	pid := latestRun(t, m).PID

	for _, args := range [][]string{{"spawn", "ada"}, {"restore", "--pane", p.ID}, {"restore", "claude", id}} {
		if r := m.Try(args...); r.Code != 1 || !strings.Contains(r.Stderr, fmt.Sprintf("outside paneward (pid %d)", pid)) {
			t.Fatalf("%q gave %+v, want to be told where it runs", args, r)
		}
	}
	term := m.Open()
	term.ExpectMatch(`\[ \] .*open elsewhere`)
	term.Press("esc")
	outside.Enter("/exit")
	rig.Eventually(t, "the agent to go", func() bool { return !m.Running(pid) })
	term.Chord("enter")
	term.Expect(id, "seen=a")
}
