package restore_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

const plannedID = "11111111-2222-4333-8444-555555555555"

// launched is a prompted Claude Code session that was started in /shop with this command line.
func launched(line string) journal.Session {
	return journal.Session{Key: journal.Key{Agent: "claude", ID: plannedID}, Resumable: true,
		Launch: journal.Launch{Argv: strings.Fields(line), Dir: "/shop"}}
}

// lacking is a machine that has everything but these folders, files and programs.
func lacking(missing ...string) restore.World {
	has := func(name string) bool { return !slices.Contains(missing, name) }
	return restore.World{
		IsDir: has, Exists: has, CanRun: has,
		Transcript: func(*hooks.Agent, journal.Session) (string, hooks.Presence) {
			if has("/transcript") {
				return "/transcript", hooks.Present
			}
			return "/transcript", hooks.Missing
		},
		Launchers: []hooks.Launcher{{Name: "router", Agent: "claude", Executables: []string{"router"}, ResumePrefix: strings.Fields("router run -- claude")}},
	}
}

// wantPlan checks the command, with ID for the session's id, and a piece of each notice.
func wantPlan(t *testing.T, s journal.Session, w restore.World, command string, notices ...string) restore.Plan {
	t.Helper()
	plan, err := restore.Resume(s, w)
	if got := strings.ReplaceAll(strings.Join(plan.Argv, " "), plannedID, "ID"); err != nil || got != command {
		t.Errorf("planned %q (%v), want %q", got, err, command)
	}
	if !slices.EqualFunc(plan.Notices, notices, strings.Contains) {
		t.Errorf("%s: the notices are %q, want %q", command, plan.Notices, notices)
	}
	return plan
}

func TestAPlanReopensTheExactIDWithTheLaunchsFlags(t *testing.T) {
	wantPlan(t, launched("claude -c --effort low --resume other --novel -w tree"), lacking(), "claude --resume ID --effort low --novel")
	wantPlan(t, launched(""), lacking(), "claude --resume ID")
	wantPlan(t, launched("claude --settings s.json"), lacking("/shop/s.json"), "claude --resume ID", "--settings is left out: s.json")

	codex := launched("codex resume --last -m big")
	codex.Agent = "codex"
	wantPlan(t, codex, lacking(), "codex resume ID -m big --no-daemon")

	secret := launched("claude")
	secret.Launch.Dropped = []string{"--mcp-config"}
	wantPlan(t, secret, lacking(), "claude --resume ID", "--mcp-config held a secret")
}

func TestTheLastModeOutranksTheLaunchs(t *testing.T) {
	for _, c := range []struct {
		flags, seen, want string
		bypass            bool
	}{
		{"", "", "", false},
		{"", "plan", " --permission-mode plan", false},
		{"", "invented", "", false},
		{"--permission-mode plan", "acceptEdits", " --permission-mode acceptEdits", false},
		{"--permission-mode manual", "default", " --permission-mode manual", false},
		{"--dangerously-skip-permissions", "plan", " --permission-mode plan", false},
		{"--permission-mode=bypassPermissions", "default", " --permission-mode default", false},
		{"--dangerously-skip-permissions", "invented", "", false},
		{"--allow-dangerously-skip-permissions", "default", " --allow-dangerously-skip-permissions --permission-mode default", false},
		{"--dangerously-skip-permissions", "bypassPermissions", " --dangerously-skip-permissions", true},
		{"", "bypassPermissions", " --permission-mode bypassPermissions", true},
	} {
		s := launched("claude " + c.flags)
		s.Mode = c.seen
		if plan := wantPlan(t, s, lacking(), "claude --resume ID"+c.want); plan.Bypass != c.bypass {
			t.Errorf("%+v: bypass is %v", c, plan.Bypass)
		}
	}
}

func TestALauncherStandsInForTheAgentWhileItCanBeRun(t *testing.T) {
	through := func(kind journal.LauncherKind, prefix, account string) journal.Session {
		s, words := launched("claude --verbose"), strings.Fields(prefix)
		s.Launch.Launcher = journal.Launcher{Kind: kind, Name: words[0], Prefix: words, Account: account}
		return s
	}
	const tail = " --resume ID --verbose"
	wantPlan(t, through(journal.Routed, "sr claude proxy", ""), lacking(), "sr claude proxy"+tail)
	if plan := wantPlan(t, through(journal.Routed, "sr claude proxy", "me"), lacking(), "sr claude proxy --account me"+tail); len(plan.Env) > 0 {
		t.Errorf("the pin brought an environment: %v", plan.Env)
	}
	wantPlan(t, through(journal.Undeclared, "wrap --fast", ""), lacking(), "wrap --fast"+tail)
	wantPlan(t, through(journal.Declared, "retired go", ""), lacking(), "retired go"+tail)
	// Today's declaration wins over what was recorded.
	wantPlan(t, through(journal.Declared, "router old", ""), lacking(), "router run -- claude"+tail)
	wantPlan(t, through(journal.Undeclared, "/opt/router go", ""), lacking(), "router run -- claude"+tail)

	wantPlan(t, through(journal.Routed, "sr claude proxy", "me"), lacking("sr"), "claude"+tail, "sr is not on PATH")
	wantPlan(t, through(journal.Undeclared, "./wrap", ""), lacking("/shop/wrap"), "claude"+tail, "./wrap is not on PATH")
}

func TestAFullPathIsUsedUntilItIsGone(t *testing.T) {
	wantPlan(t, launched("/opt/claude"), lacking(), "/opt/claude --resume ID")
	wantPlan(t, launched("/opt/claude"), lacking("/opt/claude"), "claude --resume ID", "/opt/claude is gone")
}

func TestWhatCannotBeResumedExactlyGetsAReasonAndNoPlan(t *testing.T) {
	for reason, spoil := range map[string]func(*journal.Session, *restore.World){
		"unknown agent":         func(s *journal.Session, _ *restore.World) { s.Agent = "clippy" },
		"id is unknown":         func(s *journal.Session, _ *restore.World) { s.Key = journal.Placeholder("claude", "p1", s.Owner) },
		"id is not valid":       func(s *journal.Session, _ *restore.World) { s.ID = "--continue" },
		"never prompted":        func(s *journal.Session, _ *restore.World) { s.Resumable = false },
		"folder is missing":     func(_ *journal.Session, w *restore.World) { *w = lacking("/shop") },
		"transcript is missing": func(_ *journal.Session, w *restore.World) { *w = lacking("/transcript") },
	} {
		s, w := launched("claude"), lacking()
		spoil(&s, &w)
		plan, err := restore.Resume(s, w)
		if obstacle, ok := errors.AsType[*restore.Obstacle](err); !ok || obstacle.Reason != reason || obstacle.Detail == "" || plan.Argv != nil {
			t.Errorf("%s: got %q, %v", reason, plan.Argv, err)
		}
	}
}

func TestTheResumeSeesTheLaunchsConfigFolderAndNoOther(t *testing.T) {
	today := []string{"KEY=k", "CLAUDE_CONFIG_DIR=/today", "PWD=/elsewhere"}
	moved := launched("claude")
	moved.Launch.Env = map[string]string{"CLAUDE_CONFIG_DIR": "/then"}
	for want, s := range map[string]journal.Session{
		"KEY=k CLAUDE_CONFIG_DIR=/then PWD=/shop":  moved,
		"KEY=k PWD=/shop":                          launched("claude"),
		"KEY=k CLAUDE_CONFIG_DIR=/today PWD=/shop": launched(""), // nobody saw this launch
	} {
		if got := strings.Join(wantPlan(t, s, lacking(), "claude --resume ID").Environ(today), " "); got != want {
			t.Errorf("the environment is %q, want %q", got, want)
		}
	}
}

func TestAPlansJSONHasNoNulls(t *testing.T) {
	text, err := json.Marshal(wantPlan(t, launched("claude"), lacking(), "claude --resume ID"))
	if want := `{"argv":["claude","--resume","` + plannedID + `"],"cwd":"/shop","env":{},"notices":[]}`; err != nil || string(text) != want {
		t.Errorf("got %s, %v", text, err)
	}
}
