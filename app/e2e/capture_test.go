package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

const looseID = "0a1b2c3d-1111-4222-8333-444455556666"

// loosePayload is a Claude Code event for a session that runs in no pane.
func loosePayload(m *rig.Machine, event string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q}`, event, looseID, m.Project)
}

// latestRun is the stand-in that was started last.
func latestRun(t *testing.T, m *rig.Machine) script.Start {
	t.Helper()
	starts := m.Starts()
	if len(starts) == 0 {
		t.Fatal("no agent has started")
	}
	return starts[len(starts)-1]
}

func wantWords(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func wantBound(p rig.Pane, id, state string) {
	p.TB().Helper()
	rig.EventuallyEqual(p.TB(), "the session of "+p.ID, func() string {
		agent := p.Info().Agent
		return agent.SessionID + " " + agent.State
	}, id+" "+state)
}

// stateFiles reads all that paneward has written, apart from its copy of itself.
func stateFiles(t *testing.T, m *rig.Machine) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(m.State().Path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "kept" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			files[path] = m.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAHookRecordsItsEventWithNoServerAndStartsNone(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	// A hook gives up within a second, which a loaded machine may use up.
	rig.Eventually(t, "the event to be recorded", func() bool {
		if r := m.Hook("claude", loosePayload(m, "UserPromptSubmit")); r != (rig.Result{}) {
			t.Fatalf("the hook gave %+v", r)
		}
		return len(m.Sessions()) > 0
	})
	if s := m.Session(looseID); s.State != "interrupted" || !s.Resumable || s.Pane != "" || s.Cwd != m.Project {
		t.Errorf("recorded %+v", s)
	}
	if pid := m.ServerPID(); pid != 0 {
		t.Errorf("the hook started a server, pid %d", pid)
	}
}

func TestAnEventOutlivesACrashRightAfterItsHook(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	m.Crash()
	if s := m.Session(id); s.State != "interrupted" || !s.Resumable || s.Pane != p.ID {
		t.Errorf("after the crash the journal has %+v", s)
	}
}

func TestAFrozenServerNeitherHoldsAnAgentUpNorLosesItsEvents(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Signal(m.ServerPID(), syscall.SIGSTOP)
	rig.Eventually(t, "the event to be recorded", func() bool {
		if r := m.Hook("claude", loosePayload(m, "UserPromptSubmit")); r != (rig.Result{}) {
			t.Fatalf("the hook gave %+v", r)
		}
		return m.Session(looseID).Resumable
	})
	m.Crash()
	m.ExpectSession(looseID, "interrupted")
}

func TestAHookGivesUpOnAPayloadThatNeverEnds(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	if out := m.Sh(`mkfifo open; paneward hook claude 0<>open 2>&1; echo $?`); out != "0" {
		t.Errorf("the hook ended with %q", out)
	}
}

func TestBadHookCallsChangeNothingAndSayNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	before := m.Sessions()
	good := loosePayload(m, "UserPromptSubmit")
	for name, payload := range map[string]string{
		"empty": "", "noise": "\x00\xff\x1b[2J{{", "cut off": good[:40], "a list": "[1]", "null": "null", "no id": `{"hook_event_name":"Stop"}`,
		"an id that is a flag": strings.Replace(good, looseID, "--continue", 1),
		"an id that is a path": strings.Replace(good, looseID, "../../x", 1),
		"deep":                 strings.Repeat("[", 1<<20),
		"oversized":            `{"prompt":"` + strings.Repeat("x", 16<<20) + `",` + good[1:],
	} {
		if r := m.Hook("claude", payload, "PANEWARD_PANE="+p.ID); r != (rig.Result{}) {
			t.Errorf("%s: the hook gave %+v", name, r)
		}
	}
	for _, args := range [][]string{{"hook"}, {"hook", "clippy"}, {"hook", "--nonsense"}, {"hook", "claude", "x", "y"}} {
		if r := m.Try(args...); r != (rig.Result{}) {
			t.Errorf("%q gave %+v", args, r)
		}
	}
	if after := m.Sessions(); !slices.Equal(after, before) {
		t.Errorf("the sessions went from %+v to %+v", before, after)
	}
	wantBound(p, id, "live")
}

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
	m.Open().Expect("Recover sessions", "1 agent session")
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

func TestNoSecretOrPromptReachesTheStateFolderAndWhatWasDroppedIsNamed(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("ANTHROPIC_API_KEY", "HUSH-key")
	m.Setenv("ANTHROPIC_BASE_URL", "http://dev:HUSH-login@127.0.0.1:1")
	m.InstallScript("wrap", `claude "$@"`)
	typed := m.NewWorkspace()
	id := typed.Converse(`claude --effort low --settings '{"env":{"ANTHROPIC_AUTH_TOKEN":"HUSH-inline"}}' --api-key=HUSH-flag`, "a")
	typed.Say("HUSH typed MARK-b", "a", "b")
	for _, command := range [][]string{{"claude"}, {"claude", "--bare"}, {"sr", "claude", "proxy"}, {"wrap"}, {"sh", "-c", `claude "$0"`}} {
		m.NewWorkspace(append(append([]string{"--"}, command...), "HUSH argument MARK-c")...).Expect(script.Reply("c"))
	}
	m.NewWorkspace("--", "env", "API_TOKEN=HUSH-command", "cat")
	m.AwaitSaved(7)
	m.Crash()

	term := m.Open()
	term.Expect("Recover sessions", "HUSH argument") // read from the transcript
	term.Press("enter")
	term.ExpectGone("Recover sessions")
	m.Run("focus", typed.ID)
	term.Expect(id, "seen=a,b", "--settings held a secret")
	notices := strings.Join(m.Plan("claude", id).Notices, "\n")
	for _, name := range []string{"--settings", "--api-key", "ANTHROPIC_BASE_URL"} {
		if !strings.Contains(notices, name) {
			t.Errorf("no notice names %s in:\n%s", name, notices)
		}
	}
	m.Crash()

	for path, text := range stateFiles(t, m) {
		for _, secret := range []string{"HUSH", "MARK-", "made-up-router-token"} {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s holds %q", path, text[max(0, at-40):min(len(text), at+40)])
			}
		}
	}
}

func TestAnEventThatChangesNothingWritesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	rig.Eventually(t, "the first event to be in the database", func() bool {
		m.Hook("claude", loosePayload(m, "Stop"))
		spool, _ := filepath.Glob(filepath.Join(m.State().Path, "spool", "*"))
		return len(m.Sessions()) == 1 && len(spool) == 0
	})
	stored := func() string { return m.ReadFile(m.State().Database()) + m.ReadFile(m.State().Database()+"-wal") }
	before := stored()
	for range 3 {
		m.Hook("claude", loosePayload(m, "Stop"))
	}
	if stored() != before {
		t.Error("the database changed")
	}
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

func TestHooksKeepWorkingAfterTheBinaryIsRebuiltOrMoved(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Converse("claude", "a")
	rig.Eventually(t, "paneward to keep itself", func() bool {
		return m.Try("version").Code == 0 && m.Sh("ls ~/.cache/paneward/kept 2>&1; true") == "paneward"
	})
	installed, moved := filepath.Join(m.Bin, "paneward"), filepath.Join(m.Mkdir("opt"), "paneward")
	for _, change := range []string{
		fmt.Sprintf("cp %[1]s %[1]s.new; mv %[1]s.new %[1]s", installed),
		fmt.Sprintf("mv %s %s", installed, moved),
	} {
		old := p.SessionID()
		m.Sh(change)
		if strings.HasSuffix(change, moved) {
			m.Setenv("PATH", m.Bin+":"+m.Path("opt"))
		}
		p.Enter("/clear")
		p.ExpectGone(old)
		p.Say("hello MARK-b", "b")
		if s := m.Session(p.SessionID()); s.State != "live" || !s.Resumable || p.Shows("hook failed") {
			t.Fatalf("after %s the journal has %+v", change, s)
		}
	}

	id := p.SessionID()
	m.Kill(latestRun(t, m).PID)
	p.ExpectGone(id)
	m.Run("restore", "--pane", p.ID)
	p.Expect(id, "seen=b")
}
