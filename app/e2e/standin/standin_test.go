package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestMain(m *testing.M) { rig.Main(m) }

// machine has the agent installed, with hooks that log to ~/events.
func machine(t *testing.T, name string) *rig.Machine {
	t.Parallel()
	m := rig.Bare(t)
	m.InstallStandIn(name, "sr")
	var hooks []string
	for _, event := range []string{"SessionStart", kinds[name].promptEvent, "SessionEnd"} {
		hooks = append(hooks, fmt.Sprintf(`%q:[{"hooks":[{"type":"command","command":"{ cat; echo; } >>~/events"}]}]`, event))
	}
	m.WriteFile(kinds[name].configDir+"/"+kinds[name].hookFiles[0], `{"hooks":{`+strings.Join(hooks, ",")+`}}`)
	return m
}

func open(m *rig.Machine, argv ...string) *rig.Terminal { return m.OpenWindow(rig.Window{Argv: argv}) }

// expectEvents compares sources, reasons and prompts.
func expectEvents(t *testing.T, m *rig.Machine, want string) {
	t.Helper()
	rig.EventuallyEqual(t, "the events", func() string {
		var got []string
		for line := range strings.Lines(m.ReadFile("events")) {
			var p payload
			if json.Unmarshal([]byte(line), &p) == nil {
				got = append(got, p.Source+p.Reason+p.Prompt)
			}
		}
		return strings.Join(got, " ")
	}, want)
}

func TestEachAgentResumesAfterACrashAndSaysItsOwnGoodbye(t *testing.T) {
	for name, c := range map[string]struct{ resume, events string }{
		"claude":  {"--resume", "startup MARK-a resume MARK-b other"},
		"codex":   {"resume", "startup MARK-a resume MARK-b"},
		"gemini":  {"--resume", "startup MARK-a resume MARK-b exit exit exit"},
		"copilot": {"--resume", "new MARK-a resume MARK-b user_exit"},
	} {
		t.Run(name, func(t *testing.T) {
			m := machine(t, name)
			term := open(m, name)
			id := term.SessionID()
			term.Say("MARK-a", "a")
			m.Crash()

			term = open(m, name, c.resume, id)
			term.Expect("seen=a", script.Ready)
			term.Say("MARK-b", "a", "b")
			term.HangUp()
			term.ExitCode()
			expectEvents(t, m, c.events)

			unknown := m.Exec(rig.Command{Argv: []string{name, c.resume, "nope"}})
			if unknown.Code != kinds[name].unknownIDExit || !strings.Contains(unknown.Stderr, "nope") {
				t.Errorf("an unknown id gave %+v", unknown)
			}
		})
	}
}

func TestClaudeMovesBetweenConversationsAndQuits(t *testing.T) {
	m := machine(t, "claude")
	term := open(m, "claude")
	first := term.SessionID()
	term.Say("MARK-a", "a")
	term.Enter("/clear")
	term.ExpectGone(first)
	term.Say("MARK-b", "b")
	term.Enter("/resume " + first)
	term.Expect(first, "seen=a")
	term.Say("RUN: claude -p nested", "a")
	term.Press("shift+tab")
	term.Expect("mode=default")
	term.Press("ctrl+d", "ctrl+d")
	term.ExpectRestored()
	expectEvents(t, m, "startup MARK-a clear clear MARK-b resume resume RUN: claude -p nested startup nested other prompt_input_exit")
}

func TestATurnWaitsForItsReleaseOrForPermission(t *testing.T) {
	m := machine(t, "claude")
	term := open(m, "claude")
	term.Expect(script.Ready)
	term.Enter("MARK-a HOLD-x")
	term.Expect("holding x")
	m.Release("x")
	term.Expect(script.Reply("a"))
	term.Enter("ASK")
	term.Expect(script.Question)
	term.Press("esc")
	rig.EventuallyEqual(t, "the statuses", func() (states []string) {
		for _, status := range term.Effects().Statuses {
			states = append(states, status.State)
		}
		return states
	}, []string{idle, working, idle, working, blocked, working, idle})
}

func TestTheLauncherHandsOverItsAccountAndPassesOnTheExit(t *testing.T) {
	m := machine(t, "claude")
	term := open(m, "sr", "claude", "proxy", "--account", "work", "--effort", "low")
	claude := m.StartsOf(term.SessionID())[0]
	if settings := m.ReadFile(claude.Args[1]); !strings.Contains(settings, "X-Subrouter-Account-ID: work") {
		t.Errorf("claude %q got the settings %s", claude.Args, settings)
	}
	m.Signal(claude.PID, syscall.SIGTERM)
	if code := term.ExitCode(); code != 143 {
		t.Errorf("exit code %d, want 143", code)
	}
}
