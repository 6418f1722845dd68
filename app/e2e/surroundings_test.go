package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func wantVariables(t *testing.T, run script.Start, entries ...string) {
	t.Helper()
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); run.Env[name] != value {
			t.Errorf("%s is %q, want %q", name, run.Env[name], value)
		}
	}
}

func TestAResumeIsHeldUntilItHasTheCredentialsOfItsOwnEndpoint(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.AppendFile(".shrc", "export ANTHROPIC_API_KEY=HUSH-usual")
	p := m.NewWorkspace()
	id := p.Converse("ANTHROPIC_BASE_URL=http://127.0.0.1:1 ANTHROPIC_API_KEY=HUSH-other claude", "a")
	m.Crash()

	term := m.OpenWindow(wideWindow)
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect("Claude Code is held · it needs ANTHROPIC_API_KEY", rig.Prompt)
	term.Screenshot("banner-held")
	p.Enter("clear; paneward restore claude " + id + "; echo status=$?")
	p.Expect("it needs ANTHROPIC_API_KEY", "status=1")
	if starts := m.StartsOf(id); len(starts) != 1 {
		t.Fatalf("it was started with %v", starts[1].Env)
	}

	p.Enter("ANTHROPIC_API_KEY=HUSH-other paneward restore claude " + id)
	p.Expect("seen=a", script.Ready)
	wantVariables(t, latestRun(t, m), "ANTHROPIC_API_KEY=HUSH-other", "ANTHROPIC_BASE_URL=http://127.0.0.1:1")

	m.Crash()
	m.Run("restore", "--pane", p.ID, "--anyway")
	p.Expect("seen=a", script.Ready)
	wantVariables(t, latestRun(t, m), "ANTHROPIC_API_KEY=HUSH-usual")
	m.Crash()
	for path, text := range stateFiles(t, m) {
		if strings.Contains(text, "HUSH") {
			t.Errorf("%s holds a key", path)
		}
	}
}

func TestAResumeHasTheLaunchsToolchainAndNamesTheVariablesThatItLacks(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Sh("mkdir -p ~/venv/bin; mv " + m.Bin + "/claude ~/venv/bin")
	m.AppendFile(".shrc", "export FROM_RC=yes")
	p := m.NewWorkspace()
	id := p.Converse("export VIRTUAL_ENV=~/venv PATH=~/venv/bin:$PATH; POLICY=strict claude", "a")
	launch := latestRun(t, m)
	wantVariables(t, crashAndResume(t, m, p, id), "PATH="+launch.Env["PATH"], "VIRTUAL_ENV="+m.Path("venv"), "FROM_RC=yes")
	m.OpenWindow(wideWindow).Expect(" POLICY: set for the launch, but not for this resume")
}

func TestAResumeGetsThroughAnRcFileThatAsksAndThenStartsAnotherShell(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ first, rc, second string }{{"bash", ".bashrc", "zsh"}, {"zsh", ".zshrc", "bash"}} {
		t.Run(c.first+" to "+c.second, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Setenv("SHELL", m.Need(c.first))
			m.Need(c.second)
			m.Need("direnv")
			m.WriteFile("project/.envrc", "export ANTHROPIC_BASE_URL=http://127.0.0.1:1 ANTHROPIC_API_KEY=from-direnv")
			m.Sh("direnv allow")
			m.AppendFile("."+c.second+"rc", `eval "$(direnv hook `+c.second+`)"`)
			m.AppendFile(c.rc, `echo "Update?"; read answer; export answer; exec `+c.second)
			p := m.NewWorkspace()
			p.Expect("Update?")
			p.Enter("no")
			id := p.Converse("claude", "a")

			m.Crash()
			m.Run("restore", "--pane", p.ID)
			p.Expect("Update?")
			p.Enter("later")
			p.Expect("seen=a", script.Ready)
			wantVariables(t, latestRun(t, m), "answer=later", "ANTHROPIC_API_KEY=from-direnv")
			p.Enter("\x1a")
			p.Expect("continued")
			p.Say("again MARK-b", "a", "b")
			p.Enter("/exit")
			m.ExpectSession(id, "ended")
			p.ExpectGone(script.Ready)
			p.Enter("no")
			if c.first == "bash" { // the pane has a new shell, which asks again
				p.Expect("Update?")
			}
			wantWorkingShell(p)
		})
	}
}

func TestAModeThatOnlyTheScreenShowsOutranksTheLaunchsBypass(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{"claude --dangerously-skip-permissions": "--permission-mode", "gemini --yolo": "--approval-mode"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m, agent := rig.New(t), strings.Fields(command)[0]
			m.Run("hooks", "install", "gemini")
			p := m.NewWorkspace()
			id := p.Converse(command, "a")
			p.Enter("/mode default")
			rig.EventuallyEqual(t, "the plan", func() []string { return m.Plan(agent, id).Argv }, []string{agent, "--resume", id, want, "default"})
			wantWords(t, "the command", crashAndResume(t, m, p, id).Args, "--resume", id, want, "default")
		})
	}
}

func TestALauncherIsRecordedThoughTheConfigHasGainedAMistake(t *testing.T) {
	t.Parallel()
	const declared = "[[launchers]]\nname = \"router\"\nagent = \"claude\"\nexecutables = [\"router\"]\nresume_prefix = [\"router\", \"again\"]\n"
	m := rig.New(t)
	m.Config(declared)
	m.InstallScript("router", "claude; exit")
	p := m.NewWorkspace()
	m.Config("histroy = 5\n" + declared)
	id := p.Converse("router", "a")
	wantWords(t, "the plan", m.Plan("claude", id).Argv, "router", "again", "--resume", id, "--permission-mode", "auto")
}
