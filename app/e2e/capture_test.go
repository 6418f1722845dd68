package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestALaunchIsCapturedWholeHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	elsewhere := filepath.Join(m.Mkdir("opt"), "claude")
	m.Sh("cp " + filepath.Join(m.Bin, "claude") + " " + elsewhere)
	m.AppendFile(".shrc", `alias c='claude --effort low'`)
	dir := m.Mkdir("a shop é")
	for command, want := range map[string][]string{
		"c":                      {"claude", "--effort", "low"},
		elsewhere + " --verbose": {elsewhere, "--verbose"},
		`claude --append-system-prompt 'be "a" b'`: {"claude", "--append-system-prompt", `be "a" b`},
		"exec claude": {"claude"},
	} {
		p := m.NewWorkspace("--cwd", dir)
		id := p.Converse("export CLAUDE_CONFIG_DIR=~/work-account UNRELATED=1; "+command, "a")
		wantBound(p, id, "live")
		plan := m.Plan("claude", id)
		wantWords(t, command, plan.Argv, slices.Concat(want[:1], []string{"--resume", id}, want[1:], []string{"--permission-mode", "auto"})...)
		if plan.Cwd != dir || !maps.Equal(plan.Env, map[string]string{"CLAUDE_CONFIG_DIR": m.Path("work-account")}) {
			t.Errorf("%s: planned %+v", command, plan)
		}
	}
	if settings := m.ReadFile(".claude/settings.json") + m.ReadFile("work-account/settings.json"); settings != "" {
		t.Errorf("Claude Code's settings were edited: %s", settings)
	}
}

func TestANewConversationInTheSameProcessReplacesTheOld(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	first := p.Converse("claude --effort low", "a")
	current := first
	for _, command := range []string{"/branch", "/clear", "/resume " + first} {
		old := current
		p.Enter(command)
		p.ExpectGone(old)
		current = p.SessionID()
		wantBound(p, current, "live")
		m.ExpectSession(old, "ended")
		if got, want := m.Session(current).Resumable, command != "/clear"; got != want {
			t.Errorf("after %s, resumable is %v", command, got)
		}
	}
	wantWords(t, "the plan", m.Plan("--pane", p.ID).Argv, "claude", "--resume", first, "--effort", "low", "--permission-mode", "auto")
}

func TestAnotherAgentInThePaneDoesNotTakeOverTheID(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "codex")
	p := m.NewWorkspace()
	claude := p.Converse("claude", "a")
	m.Kill(latestRun(t, m).PID)
	p.ExpectGone(script.Ready)
	codex := p.Converse("codex", "b")

	m.Hook("claude", fmt.Sprintf(`{"hook_event_name":"SessionEnd","reason":"prompt_input_exit","session_id":%q}`, codex), "PANEWARD_PANE="+p.ID)
	if agent := p.Info().Agent; agent.Kind != "codex" || agent.SessionID != codex || agent.State != "live" {
		t.Errorf("the pane has %+v", agent)
	}
	m.ExpectSession(claude, "interrupted")
}

func TestOnlyAConversationWithHistoryIsOffered(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "origin")
	fork, blank := m.NewWorkspace("--", "claude", "--resume", id, "--fork-session"), m.NewWorkspace("--", "claude")
	forkID, blankID := fork.SessionID(), blank.SessionID()
	m.Run("close", p.ID)
	m.Crash()

	if !m.Session(forkID).Resumable || m.Session(blankID).Resumable {
		t.Errorf("the journal has %+v", m.Sessions())
	}
	if r := m.Try("restore", "claude", blankID); r.Code != 1 || !strings.Contains(r.Stderr, "never prompted") {
		t.Errorf("resuming the blank one gave %+v", r)
	}
	m.Open().Expect(pickerTitle, "1 agent session")
}

func TestANestedRunNeverTakesThePane(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "codex", "claude")
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	p.Enter("RUN: claude -p one; codex exec two; echo finished$?")
	p.Expect("finished0")
	wantBound(p, id, "live")
	if sessions := m.Sessions(); len(sessions) != 1 {
		t.Errorf("the journal has %+v", sessions)
	}
}

func TestPrintModeAndSubcommandsAreNoSessions(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	// The pane is looked at after it prints, and a change of folder shows that it has been.
	m.InstallScript("claude", `cd "$HOME/$DIR"; echo busy >&2; sleep 60`)
	commands := []string{"claude -p hi", "claude mcp list"}
	if runtime.GOOS == "linux" {
		commands = append(commands, "claude hi >answer.txt")
	}
	for i, command := range commands {
		p, dir := m.NewWorkspace(), m.Mkdir(strconv.Itoa(i))
		p.Enter("DIR=" + strconv.Itoa(i) + " " + command)
		rig.EventuallyEqual(t, "the pane's folder", func() string { return p.Info().Cwd }, dir)
		if agent := p.Info().Agent; agent.Kind != "" {
			t.Errorf("%s is taken for %+v", command, agent)
		}
	}
}

func TestTheTerminalDecidesThePaneWhateverTheVariablesSay(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	first := m.NewWorkspace()
	id := first.Converse("claude", "a")
	for _, command := range []string{"PANEWARD_PANE=" + first.ID + " claude", "env -u PANEWARD_PANE -u PANEWARD_TTY claude"} {
		p := m.NewWorkspace()
		wantBound(p, p.Converse(command, "b"), "live")
	}

	// Another terminal that has all of the pane's variables is still no pane.
	var env []string
	for name, value := range m.StartsOf(id)[0].Env {
		env = append(env, name+"="+value)
	}
	outside := m.OpenWindow(rig.Window{Argv: []string{"claude"}, Env: env})
	loose := outside.SessionID()
	outside.Say("hello MARK-c", "c")
	if s := m.Session(loose); s.State != "live" || s.Pane != "" || !s.Resumable {
		t.Errorf("the session outside is %+v", s)
	}
	wantBound(first, id, "live")
}

func TestPanesInheritConfigButNoMarkOfAnAgentOrAMultiplexer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	marks := strings.Fields("CLAUDECODE CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_SESSION_ID CLAUDE_CODE_ENTRYPOINT CODEX_THREAD_ID TMUX TMUX_PANE STY ZELLIJ")
	for _, name := range marks {
		m.Setenv(name, "1")
	}
	m.Setenv("CLAUDE_CONFIG_DIR", m.Path("account"))
	m.Setenv("CLAUDE_CODE_PLUGIN_DIRS", m.Path("mine"))
	m.NewWorkspace().Converse("claude", "a")
	env := latestRun(t, m).Env
	for _, name := range marks {
		if _, set := env[name]; set {
			t.Errorf("the pane inherited %s", name)
		}
	}
	if env["CLAUDE_CONFIG_DIR"] != m.Path("account") || !strings.HasPrefix(env["CLAUDE_CODE_PLUGIN_DIRS"], m.Path("mine")+":") ||
		env["CLAUDE_CODE_DISABLE_AGENT_VIEW"] != "1" || env["PANEWARD_PANE"] != "p1" {
		t.Errorf("the pane has %v", env)
	}

	m.Setenv("CLAUDE_CODE_DISABLE_AGENT_VIEW", "0")
	m.NewWorkspace().Converse("claude", "b")
	if got := latestRun(t, m).Env["CLAUDE_CODE_DISABLE_AGENT_VIEW"]; got != "0" {
		t.Errorf("the user's own choice of the agent view became %q", got)
	}
}

func TestHooksAreOfferedToAnAgentThatItsOwnFilesProtect(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.OpenWindow(rig.Window{Cols: 220, Rows: 30})
	term.Expect(rig.Prompt)
	term.Enter("codex")
	term.Expect("Codex can report more with hooks", "paneward hooks install codex")
	if listed := m.Run("ls"); strings.Contains(listed, "not protected") {
		t.Errorf("ls says:\n%s", listed)
	}
	term.Chord("backspace")
	term.ExpectGone("can report more")
}

func TestAnAgentThatReportsNothingIsShownAsNotProtected(t *testing.T) {
	t.Parallel()
	for command, remedy := range map[string]string{
		"claude --bare":                      "--bare turns hooks off",
		"gemini":                             "paneward hooks install gemini",
		script.HoldStart + "=forever claude": "it has not reported yet",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			term := rig.New(t).OpenWindow(rig.Window{Cols: 220, Rows: 30})
			term.Expect(rig.Prompt)
			term.Enter(command)
			term.Expect("is not protected", remedy)
		})
	}
}
