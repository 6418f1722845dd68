package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/vt"
)

// installUpgrade puts a later build in place of the one on PATH, as `make install` does.
func installUpgrade(t *testing.T, m *rig.Machine) {
	t.Helper()
	path, later := filepath.Join(m.Bin, "paneward"), time.Now().Add(time.Minute)
	m.Sh("cp " + path + " " + path + ".new && mv " + path + ".new " + path)
	if err := os.Chtimes(path, later, later); err != nil {
		t.Fatal(err)
	}
}

func TestATurnInFlightOutlivesTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	id := m.Pane("p1").Converse("claude", "a")
	term.Enter("HOLD-slow MARK-b")
	m.Pane("p1").ExpectStatus("working")
	before := panePIDs(m)

	m.KillServer()
	term.Expect("The server crashed and was restarted")
	m.Pane("p1").ExpectStatus("working")
	m.Release("slow")
	term.Expect("seen=a,b")
	term.Say("MARK-c", "a", "b", "c")

	m.ExpectSession(id, "live")
	if after := panePIDs(m); !slices.Equal(after, before) || len(m.Starts()) != 1 {
		t.Errorf("pids %v became %v, and the agent started %d times", before, after, len(m.Starts()))
	}
	if term.Shows(pickerTitle) || term.Shows("was interrupted") {
		t.Error("a running agent is offered")
	}
}

func TestAPanicOfTheServerIsLoggedAndCostsNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.AllowPanic()
	m.NewWorkspace()
	pane := m.NewWorkspace()
	term := m.Start(rig.Window{})
	term.Chord("n")
	pane.Converse("claude", "a")
	term.Expect("seen=a")

	m.Signal(m.ServerPID(), syscall.SIGABRT)
	term.Expect("The server crashed", "paneward.log")
	term.SayBlind("MARK-b", "a", "b")
	if !strings.Contains(m.Log(), "goroutine") {
		t.Error("the log has no trace")
	}
}

func TestAResumedAgentIsAdoptedAndStillGivesWayToAShell(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	pane := m.NewWorkspace()
	id := pane.Converse("claude", "a")
	m.Run("quit")
	term := m.Open()
	term.Expect(id, "seen=a")
	term.Say("MARK-b", "a", "b")

	m.KillServer()
	term.Expect("The server crashed")
	term.Enter("/exit")
	m.ExpectSession(id, "ended")
	term.Expect(rig.Prompt)
}

func TestVimKeepsUnsavedTextAndRepaintsAfterEachKill(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Need("vim")
	term := m.Start(rig.Window{})
	term.Enter("vim -u NONE -N -n notes.txt")
	term.Expect("notes.txt", "~\n")
	term.Type("iunsaved")
	want := "unsaved"
	for _, word := range []string{" one", " two", " three", " four"} {
		term.Expect(want)
		m.AwaitNewServer(m.KillServer())
		m.Pane("p1").Expect(want)
		term.Expect("The server crashed", want)
		term.Type(word)
		want += word
	}
	term.Expect(want)
	m.Run("send", "p1", "\x1b:wq\r")
	rig.EventuallyEqual(t, "the file", func() string { return m.ReadFile("project/notes.txt") }, want+"\n")
	term.Expect(rig.Prompt)
}

func TestAPanesModesOutliveTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Enter(`printf '\033[?1h\033[?2004h\033[?1003h\033[?1006h'; cat`)
	rig.Eventually(t, "the pane's mouse mode", func() bool { return term.Modes().Mouse == vt.MouseMotion })
	m.NewWorkspace() // the keeper starts this after it has taken the note of those modes

	m.KillServer()
	term.Expect("The server crashed")
	term.Press("up")
	term.Paste("x")
	term.Expect("^[OA^[[200~x^[[201~")
}

func TestWithNoClientTheServerComesBackAndNoPaneStalls(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace("--", "sh", "-c", "until test -e go; do sleep 0.05; done; seq 200000; echo >done; cat")
	m.KillServer()
	m.WriteFile("project/go", "")
	rig.Eventually(t, "more output than a PTY holds", func() bool { return m.ReadFile("project/done") != "" })
}

func TestOutputEventsAndExitsFromTheGapSurvive(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	agent := m.NewWorkspace()
	first := agent.Converse("claude", "a")
	build := m.NewWorkspace("--", "sh", "-c", "until test -e go; do sleep 0.05; done; echo last words; exit 7")
	buildPID := build.Info().PID
	keeper := m.Doctor().KeeperPID
	agent.Enter("HOLD-gap")
	agent.ExpectStatus("working")
	agentPID := m.StartsOf(first)[0].PID

	// With the keeper stopped, the gap lasts as long as the test needs.
	server := m.ServerPID()
	m.Signal(keeper, syscall.SIGSTOP)
	m.Kill(server)
	m.WriteFile("project/go", "")
	m.Signal(agentPID, syscall.SIGTERM)
	rig.Eventually(t, "both to end", func() bool { return !m.Running(buildPID) && !m.Running(agentPID) })
	const heard = "11111111-2222-4333-8444-555555555555"
	m.Hook("claude", `{"hook_event_name":"UserPromptSubmit","session_id":"`+heard+`","cwd":"`+m.Project+`"}`)
	m.Signal(keeper, syscall.SIGCONT)

	m.AwaitNewServer(server)
	build.Expect("last words")
	build.ExpectState("exited")
	m.ExpectSession(heard, "interrupted")
	term := m.Open()
	term.Expect(claudeBanner)
	m.Run("focus", build.ID)
	term.Expect("The process exited", "exit status 7")
}

func TestARestartCarriesScreensScrollbackAndExitedPanes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Enter(`seq 3000; printf '\033[31m漢字 done\033[0m\n'`)
	term.Expect("3000", "漢字 done\n")
	failed := m.NewWorkspace("--", "sh", "-c", "echo why it failed; exit 3")
	failed.ExpectState("exited")
	id := m.NewWorkspace().Converse("claude", "a")
	history, pids := m.Run("capture", "p1", "--history"), panePIDs(m)

	for range 7 { // more than would count as a crash loop
		old := m.ServerPID()
		m.Run("restart")
		if m.ServerPID() == old {
			t.Fatal("the server is the same")
		}
	}
	term.Expect("The server was restarted", "漢字 done")
	if got := m.Run("capture", "p1", "--history"); got != history {
		t.Errorf("the scrollback had %d bytes and has %d, which end in %q", len(history), len(got), got[max(0, len(got)-80):])
	}
	wantPanePIDs(t, m, pids)
	m.ExpectSession(id, "live")
	m.Run("focus", failed.ID)
	term.Expect("why it failed", "The process exited", "exit status 3")
	m.KillServer()
	term.Expect("The server crashed", "exit status 3")
}

func TestCommandsDoNotNoticeARestart(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Sh(`(for i in 1 2 3 4 5; do paneward restart; done; touch over) &
		until test -e over; do paneward ls >/dev/null || exit 1; done; wait`)
}

func TestANewerClientOffersTheRestartThatUpgradesTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	pane := m.NewWorkspace()
	pids, old := panePIDs(m), m.ServerPID()
	installUpgrade(t, m)
	if out := m.Run("doctor"); !strings.Contains(out, "older than this binary") || !strings.Contains(out, "paneward restart") {
		t.Errorf("doctor says:\n%s", out)
	}
	term := m.Open()
	term.Expect("newer than the running server", "restart")
	term.Chord("enter")
	m.AwaitNewServer(old)
	term.Expect("The server was restarted")
	term.Enter("echo still $((6*7))")
	pane.Expect("still 42")
	if out := m.Run("doctor"); strings.Contains(out, "older") || !slices.Equal(panePIDs(m), pids) {
		t.Errorf("pids %v became %v, and doctor says:\n%s", pids, panePIDs(m), out)
	}
}

func TestPanesOutliveTheKeeperAndThenTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	pane := m.NewWorkspace()
	pane.Converse("claude", "a")
	pids, old := panePIDs(m), m.Doctor().KeeperPID
	m.Kill(old)
	pane.Say("MARK-b", "a", "b")
	pids = append(pids, m.NewWorkspace().Info().PID)

	m.AwaitNewServer(m.KillServer())
	pane.SayBlind("MARK-c", "a", "b", "c")
	wantPanePIDs(t, m, pids)
	m.Run("quit")
	expectNoProcessLeft(t, m)
}

func TestWhenServerAndKeeperBothDieTheTerminalIsGivenBackAndRecoveryRuns(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	id := m.Pane("p1").Converse("claude", "a")
	both := m.Doctor()
	m.Signal(both.KeeperPID, syscall.SIGSTOP)
	m.Kill(both.ServerPID)
	m.Kill(both.KeeperPID)
	term.Expect("stopped unexpectedly")
	term.ExpectRestored()

	term = m.Open()
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect(id, "seen=a")
}

func TestThePickerComesBackWhenTheServerDiesUnderIt(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := m.NewWorkspace().Converse("claude", "a")
	m.Crash()
	term := m.Open()
	term.Expect(pickerTitle)
	m.KillServer()
	term.Expect("The server crashed", pickerTitle)
	term.Press("enter")
	term.Expect(id, "seen=a")
}

func TestQuitLeavesNoProcessEvenAfterACrashOfTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace().Converse("claude", "a")
	m.NewWorkspace("--", "sh", "-c", "trap '' HUP TERM; sleep 600 & echo ready; wait").Expect("ready")
	m.AwaitNewServer(m.KillServer())
	m.Run("quit")
	expectNoProcessLeft(t, m)
}

func TestAServerThatKeepsDyingIsGivenUpOnAndItsPanesWait(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	pid := m.Pane("p1").Info().PID
	crashLoop := func() {
		rig.Eventually(t, "the keeper to give up", func() bool {
			server := m.ServerPID()
			if server != 0 {
				m.Kill(server)
			}
			return server == 0
		})
	}
	crashLoop()
	term.Expect("keeps crashing", "paneward.log")
	term.ExpectRestored()
	for _, command := range []string{"ls", "doctor"} {
		if r := m.Try(command); r.Code != 1 || !strings.Contains(r.Stdout+r.Stderr, "keeps crashing") {
			t.Errorf("%s: %+v", command, r)
		}
	}

	m.Open()
	if got := m.Pane("p1").Info().PID; got != pid {
		t.Errorf("the pane's pid %d became %d", pid, got)
	}
	crashLoop()
	m.Run("quit")
	expectNoProcessLeft(t, m)
}

func TestAPaneThatCannotRepaintSaysWhyItIsBlank(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Expect(rig.Prompt)
	m.AwaitNewServer(m.KillServer())
	p.Expect("this pane's text was lost")
	wantWorkingShell(p)
}
