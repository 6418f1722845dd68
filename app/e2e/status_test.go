package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func expectNotifications(term *rig.Terminal, want ...string) {
	term.TB().Helper()
	rig.EventuallyEqual(term.TB(), "the notifications", func() (got []string) {
		for _, n := range term.Effects().Notifications {
			got = append(got, n.Title+n.Body)
		}
		return got
	}, want)
}

func TestStatusIsRightAfterEscAndAfterARefusal(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.Start(rig.Window{}), m.Pane("p1")
	p.Converse("claude", "a")
	term.Enter("HOLD-x")
	term.Expect("● working", "● hello MARK-a", "holding x")
	term.Press("esc")
	p.ExpectStatus("idle")
	term.Enter("ASK")
	term.Expect("! blocked", "! hello MARK-a")
	term.Press("n")
	term.Expect("○ idle")
	expectNotifications(term) // all of it happened in view
}

func TestAgentsOutOfSightNotifyAndPrefixAVisitsTheBlockedOneFirst(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	docs, api := m.NewWorkspace("--name", "docs"), m.NewWorkspace("--name", "api")
	docs.Converse("claude", "a")
	term.ExpectMatch(`2 docs .*\n +✓ hello`)
	api.Enter("claude")
	api.SessionID()
	api.Enter("ASK")
	term.ExpectMatch(`3 api .*\n +! `)
	expectNotifications(term, "Claude Code has finished · docs", "Claude Code needs you · api")

	term.Chord("b")
	term.Expect("! api blocked · ✓ docs finished")
	term.Chord("b", "a")
	term.Expect(script.Question)
	term.Press("n")
	api.ExpectStatus("idle")
	term.Chord("a")
	term.ExpectMatch(`2 docs .*\n▌ +○`)
	term.Chord("a")
	term.Expect("No other agent needs you")
}

func TestWorkThatEndsWhileTheWindowIsUnfocusedIsMarkedUntilItIsBack(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config("[ui]\nnotifications = false\n")
	term, p := m.Start(smallWindow), m.Pane("p1")
	p.Converse("claude", "a")
	term.Focus(false)
	term.Say("MARK-b", "a", "b")
	term.Expect("✓ finished")
	term.Focus(true)
	term.Expect("○ idle")
	expectNotifications(term)
}

func TestAnyProgramMayReportAStatusAndClearIt(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Start(smallWindow)
	term.Enter(`printf '\033]7501;state=working\007'`)
	term.Expect("● working")
	term.Enter(`printf '\033]7501;state=clear\007'`)
	term.ExpectMatch(`^ project +ctrl\+b \? help`)
}

func TestTheSidebarFollowsTheBranch(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.WriteFile("project/.git/HEAD", "ref: refs/heads/main\n")
	term := m.Start(rig.Window{})
	term.Expect(" project  ", "▌1 main")
	term.Enter("echo ref: refs/heads/fix/tax >.git/HEAD")
	term.Expect("▌1 fix/tax")
}

func TestWaitReturnsAtTheStatusAndFailsAtTheTimeout(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Converse("claude", "a")
	p.Enter("HOLD-x")
	m.Run("wait", p.ID, "--status", "working")
	if result := m.Try("wait", p.ID, "--status", "idle", "--timeout", "20ms"); result.Code != 1 || !strings.Contains(result.Stderr, "idle") {
		t.Errorf("past the timeout: %+v", result)
	}
	waited := make(chan rig.Result)
	go func() { waited <- m.Try("wait", p.ID, "--status", "idle") }()
	m.Release("x")
	if result := <-waited; result.Code != 0 {
		t.Errorf("at the status: %+v", result)
	}
	go func() { waited <- m.Try("wait", p.ID, "--status", "blocked") }()
	m.NewWorkspace()
	m.Run("close", p.ID)
	if result := <-waited; result.Code != 1 {
		t.Errorf("for a pane that closed: %+v", result)
	}
}
