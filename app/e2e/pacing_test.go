package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestAVisitBootsThreeAtATime(t *testing.T) {
	o := newOffice(t, 1, 4)
	o.Config("[recovery]\nstart_now = 0\n")
	o.Setenv(script.HoldStart, "boot")
	// The stand-in is held before its first hook, so only time ends its boot.
	term := o.crashToPicker()
	term.Press("space", "enter")
	term.Expect(claudeBanner)
	o.expectDeferred("p2", "p3", "p4", "p5")

	term.Chord("2")
	rig.EventuallyEqual(t, "the states", func() (states []string) {
		for _, p := range o.Ls().Workspaces[1].Panes {
			states = append(states, p.State)
		}
		return states
	}, []string{"running", "running", "running", "deferred"})
	o.Pane("p5").Expect("booting")
	o.Release("boot")
	o.expectBack("p2", "p3", "p4", "p5")
	o.expectResumes("p2", "p3", "p4", "p5")
}

func TestTheDockCountsAsVisited(t *testing.T) {
	o := newOffice(t, 1, 1, 1)
	o.Run("move", "p2", "dock")
	o.Config("[recovery]\nstart_now = 0\n")
	term := o.crashToPicker()
	term.ExpectMatch(`Dock .*MARK-p2.*starts now`)
	term.ExpectMatch(`MARK-p3.*on visit`)
	term.Press("enter")
	o.expectBack("p1", "p2")
	o.expectDeferred("p3")
}

func TestDeferredPanesSurviveARestartAndStayClosedIfClosed(t *testing.T) {
	o := newOffice(t, 1, 1, 1)
	o.Config("[recovery]\nstart_now = 1\n")
	o.crashToPicker().Press("enter")
	o.expectBack("p1")
	o.Run("close", "p3")
	o.ExpectSession(o.ids["p3"], "closed")
	o.Run("restart")
	o.expectDeferred("p2")
	o.Run("focus", "p2")
	o.expectBack("p2")
	o.crashToPicker().Expect("with 2 agent sessions open")
}

func TestFortySessionsSurviveTwoCrashesWithNoDuplicates(t *testing.T) {
	t.Parallel()
	o := emptyOffice(t)
	var shape []string
	for n := 1; n <= 40; n++ {
		o.NewWorkspace("--", "claude", fmt.Sprint("hello MARK-p", n))
		shape = append(shape, fmt.Sprintf("w%d [p%[1]d]", n))
	}
	for _, p := range o.Ls().Panes() {
		o.Pane(p.ID).Expect(script.Reply(p.ID))
	}
	for _, s := range o.Sessions() {
		o.ids[s.Pane] = s.ID
	}

	term := o.crashToPicker()
	term.Expect("with 40 agent sessions open")
	term.Screenshot("picker-40")
	term.Press("enter")
	term.ExpectGone(pickerTitle)
	term = o.crashToPicker()
	term.Expect("with 40 agent sessions open", "40 of 40 ticked")
	term.Press("enter")
	o.expectBack("p1")
	o.ExpectShape(shape...)
	rig.EventuallyEqual(t, "the panes by state", func() map[string]int {
		count := map[string]int{}
		for _, p := range o.Ls().Panes() {
			if p.Agent.SessionID == o.ids[p.ID] {
				count[p.State]++
			}
		}
		return count
	}, map[string]int{"running": 3, "deferred": 37})
	if got := len(o.Sessions()); got != 40 {
		t.Errorf("%d sessions are journaled", got)
	}
}

func TestAFailedResumeStaysOnScreenAndIsNotRetriedUnasked(t *testing.T) {
	o := newOffice(t, 1, 1)
	o.Setenv(script.FailResume, o.ids["p1"])
	term := o.crashToPicker()
	term.Press("enter")
	term.Expect("No conversation found", "Claude Code failed to resume", rig.Prompt)
	term.Screenshot("banner-failed")
	o.Pane("p1").ExpectState("failed")
	o.ExpectSession(o.ids["p1"], "interrupted")
	o.expectBack("p2")

	o.Run("quit")
	o.Unsetenv(script.FailResume)
	o.Open().Expect("Claude Code failed to resume")
	o.expectBack("p2")
	term = o.crashToPicker()
	term.ExpectMatch(`\[ \] w1 .*last resume failed`)
	term.Press("enter")
	o.expectBack("p2")
	o.expectResumes("p1", "p2", "p2", "p2")

	term.Chord("enter")
	o.expectBack("p1")
	o.Pane("p1").ExpectState("running")
}

func TestThreeFailuresInARowPauseTheRest(t *testing.T) {
	o := newOffice(t, 4, 1)
	// Like an agent that is logged out, or a launcher whose service is down.
	o.rename(o.Bin+"/claude", o.Mkdir("real")+"/claude")
	o.InstallScript("claude", `test -e ~/mended && exec ~/real/claude "$@"; echo x >> ~/tries; echo service is down; exit 1`)
	term := o.crashToPicker()
	term.Press("enter")
	term.Expect("Three resumes failed in a row")
	term.Screenshot("paused")
	o.Run("focus", "p5")
	term.Expect(claudeBanner, rig.Prompt)
	if tries := strings.Count(o.ReadFile("tries"), "x"); tries != 3 {
		t.Errorf("%d resumes were tried, want 3", tries)
	}
	if slices.ContainsFunc(o.Sessions(), func(s rig.Session) bool { return s.State != "interrupted" }) {
		t.Errorf("a record was lost: %+v", o.Sessions())
	}

	o.WriteFile("mended", "")
	term.Chord("r")
	term.Expect("5 agent sessions left for later")
	term.Press("a", "enter")
	term.ExpectGone("Three resumes failed")
	o.Run("focus", "p1")
	o.expectBack("p1", "p2", "p3", "p4", "p5")
}

func TestAQueuedPaneThatIsResumedByHandStartsOnce(t *testing.T) {
	o := newOffice(t, 5)
	o.Setenv(script.HoldStart, "boot")
	o.crashToPicker().Press("enter")
	o.Pane("p5").Expect("booting")
	o.Try("restore", "--pane", "p1") // on a slow machine its turn may have come
	o.Release("boot")
	o.expectBack("p1", "p2", "p3", "p4", "p5")
	o.expectResumes("p1", "p2", "p3", "p4", "p5")
}
