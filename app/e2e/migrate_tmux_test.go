package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

const elsewhereBanner = "Claude Code is still running in tmux"

// startInTmux starts a stand-in at a tmux pane's shell, and returns its session's id.
func startInTmux(pane rig.TmuxPane, command string) string {
	pane.TB().Helper()
	pane.Expect(rig.Prompt)
	pane.Enter(command)
	return pane.SessionID()
}

func quitInTmux(pane rig.TmuxPane) {
	pane.TB().Helper()
	pane.Enter("/exit")
	pane.ExpectMatch(`dev\$\s*\z`)
}

// withAndWithoutHooks runs a test as if `hooks install` had been run before the agents started, and as if not.
func withAndWithoutHooks(t *testing.T, test func(*testing.T, *rig.Machine, rig.Tmux)) {
	t.Helper()
	for _, name := range []string{"with hooks", "with none"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			if name == "with hooks" {
				m.Run("hooks", "install", "claude", "codex", "gemini")
			}
			test(t, m, m.StartTmux())
		})
	}
}

func TestAnAgentInTmuxIsJournaledWithNoServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "claude")
	tmux := m.StartTmux()
	id := tmux.Pane("%0").Converse("claude", "a")
	if s := m.Session(id); s.State != "live" || !s.Resumable || m.ServerPID() != 0 {
		t.Errorf("the session is %+v, and the server %d", s, m.ServerPID())
	}
	if r := m.Try("restore", "claude", id); r.Code != 1 || !strings.Contains(r.Stderr, "in tmux pane %0") {
		t.Errorf("a second process got %+v", r)
	}
	tmux.Kill()
	m.ExpectSession(id, "interrupted")
}

func TestTmuxsLayoutComesOverAndTmuxIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	tmux, notes := m.StartTmux(), m.Mkdir("my nötes")
	tmux.Run("rename-window", "code")
	tmux.Open("split-window", "-h", "-c", notes).Expect(rig.Prompt)
	tmux.Open("new-window", "-n", "logs", "echo once >>~/ran; echo up; sleep 600").Expect("up")
	id := tmux.Pane("%0").Converse("claude", "a")
	state := func() string { return tmux.Run("list-panes", "-a", "-F", "#{pane_pid} #{window_layout}") }
	before := state()

	socket := tmux.Run("display-message", "-p", "#{socket_path}")
	for _, args := range [][]string{nil, {"-L", "default"}, {"-S", socket}} {
		expectOutput(t, m.Run(append([]string{"import", "tmux", "--dry-run"}, args...)...),
			"Would import 2 workspaces, 3 panes and 1 resumable conversation", id)
	}
	expectOutput(t, m.Run("import", "tmux"), "Imported 2 workspaces, 3 panes and 1 resumable conversation")
	expectOutput(t, m.Run("import", "tmux"), "Imported 0 workspaces", "Skipped 3 panes")
	m.ExpectShape("w1 [p1 p2]", "w2 [p3]")
	if w := m.Ls().Workspaces[0]; !strings.Contains(w.Name, "code") || w.Panes[1].Cwd != notes {
		t.Errorf("the first workspace is %+v", w)
	}
	expectNothingSeeded(m, "p3")
	if after := state(); after != before || m.ReadFile("ran") != "once\n" {
		t.Errorf("tmux went from %q to %q, and its command ran %q", before, after, m.ReadFile("ran"))
	}

	tmux.Open("new-window").Expect(rig.Prompt)
	expectOutput(t, m.Run("import", "tmux"), "Imported 1 workspace, 1 pane")
}

func TestTheLaterConversationComesOverFromTmuxAndFinishedOnesDoNot(t *testing.T) {
	t.Parallel()
	withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
		moving, quitting, unprompted := tmux.Pane("%0"), tmux.Open("new-window"), tmux.Open("new-window")
		early := moving.Converse("claude --effort low", "early")
		done := quitting.Converse("claude", "done")
		startInTmux(unprompted, "claude")
		expectOutput(t, m.Run("import", "tmux"), "2 resumable conversations", "never prompted")

		m.ExpectSession(done, "live")
		quitInTmux(quitting)
		m.ExpectSession(done, "ended")
		late := moving.Clear("late")
		m.ExpectSession(late, "live")
		tmux.Kill()

		term := openWide(m)
		expectNothingSeeded(m, "p2")
		expectNothingSeeded(m, "p3")
		m.Run("focus", "p1")
		term.Expect(claudeBanner, "MARK-late")
		m.ExpectSession(late, "interrupted")
		term.Chord("enter")
		term.Expect(late, "seen=late", "--effort low")
		m.ExpectSession(early, "ended")
	})
}

func TestAnAgentStillInTmuxIsOfferedOnceItHasGone(t *testing.T) {
	t.Parallel()
	withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
		old := tmux.Pane("%0")
		old.Converse("claude", "early")
		m.Run("import", "tmux")
		term := openWide(m)
		term.Expect(elsewhereBanner, "MARK-early")
		term.Screenshot("still-in-tmux")
		if r := m.Try("restore", "--pane", "p1"); r.Code != 1 || !strings.Contains(r.Stderr, "still running in tmux") {
			t.Errorf("restore gave %+v", r)
		}
		term.Chord("enter")
		term.Expect("Stop it in tmux")
		term.Press("n")
		term.ExpectGone("Stop it in tmux")

		late := old.Clear("late")
		term.Expect(elsewhereBanner, "MARK-late")
		tmux.Kill()
		term.Expect(claudeBanner)
		m.Run("restore", "--pane", "p1")
		term.Expect(late, "seen=late")
	})
}

func TestTheBannerGoesWhenTheAgentIsQuitInTmux(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
				tmux.Pane("%0").Converse(agent, "a")
				m.Run("import", "tmux")
				term := m.Open()
				term.Expect("is still running in tmux")
				quitInTmux(tmux.Pane("%0"))
				rig.Eventually(t, "the pane to leave the queue", func() bool { return !slices.Contains(queuedPanes(m), "p1") })
				expectNothingSeeded(m, "p1")
				if strings.Contains(term.Raw(), "was interrupted") {
					t.Error("it was offered for a moment")
				}
			})
		})
	}
}

func TestAnAgentInTmuxIsStoppedAndResumedHereIfTheUserAgrees(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
				tmux.Pane("%0").Expect(rig.Prompt)
				m.Run("import", "tmux")
				id := tmux.Pane("%0").Converse(agent, "a") // later than the import
				term := m.Open()
				term.Expect("is still running in tmux")
				term.Chord("enter")
				term.Expect("Stop it in tmux")
				term.Press("y")
				term.Expect(id, "seen=a")
				term.Say("again MARK-b", "a", "b")
				if starts := m.StartsOf(id); len(starts) != 2 || m.Running(starts[0].PID) {
					t.Errorf("it started as %+v, and the first should have ended", starts)
				}
			})
		})
	}
}

func TestAnAgentInTmuxGetsNoBannerUntilItIsPrompted(t *testing.T) {
	t.Parallel()
	withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
		startInTmux(tmux.Pane("%0"), "claude")
		m.Run("import", "tmux")
		term := m.Open()
		expectNothingSeeded(m, "p1")
		if r := m.Try("restore", "--pane", "p1"); r.Code != 1 || !strings.Contains(r.Stderr, "not been prompted") {
			t.Errorf("restore gave %+v", r)
		}
		tmux.Pane("%0").Say("hello MARK-a", "a")
		term.Expect(elsewhereBanner)
	})
}

func TestAnAgentKilledInTmuxIsOfferedThoughItsPaneStands(t *testing.T) {
	t.Parallel()
	withAndWithoutHooks(t, func(_ *testing.T, m *rig.Machine, tmux rig.Tmux) {
		id := tmux.Pane("%0").Converse("claude", "a")
		m.Run("import", "tmux")
		m.ExpectSession(id, "live")
		m.Kill(m.StartsOf(id)[0].PID)
		m.Open().Expect(claudeBanner)
	})
}

func TestCaptureInTmuxGoesOnAfterTheImportWithNoServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "claude")
	tmux := m.StartTmux()
	tmux.Pane("%0").Converse("claude", "early")
	m.Run("import", "tmux")
	m.Run("quit")
	late := tmux.Pane("%0").Clear("late")
	m.Crash()

	// The new server's %0 is another pane.
	m.StartTmux().Pane("%0").Converse("claude", "other")
	term := m.Open()
	term.Expect(claudeBanner)
	term.Chord("enter")
	term.Expect(late, "seen=late")
}

func TestALaunchEndsTheCapturesThatNoImportCanBringOver(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "claude")
	tmux := m.StartTmux()
	queuedPane := tmux.Open("new-window")
	queued := queuedPane.Converse("claude", "queued")
	tmux.Run("select-window", "-t", "%0")
	m.Run("import", "tmux")
	m.Run("quit")

	gonePane := tmux.Open("new-window")
	gone := gonePane.Converse("claude", "gone")
	standing := tmux.Open("new-window").Converse("claude", "standing")
	m.Kill(m.StartsOf(standing)[0].PID)
	for id, pane := range map[string]rig.TmuxPane{queued: queuedPane, gone: gonePane} {
		tmux.Run("kill-pane", "-t", pane.ID)
		rig.Eventually(t, "the agent to end with its pane", func() bool { return !m.Running(m.StartsOf(id)[0].PID) })
	}

	term := m.Open()
	m.ExpectSession(gone, "ended")
	m.ExpectSession(queued, "interrupted")
	m.ExpectSession(standing, "interrupted")
	if term.Shows(pickerTitle) {
		t.Error("what was captured in tmux is offered before its pane is visited")
	}
}

func TestTheFirstLaunchOffersARunningTmuxButNotItsLeftoverSocket(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.StartTmux().Kill()
	writeSuperset(m, "{}")
	m.Open().Expect("Found superset to import")

	m = rig.New(t)
	m.StartTmux()
	m.Open().Expect("Found tmux to import")
}

func TestTheTmuxThatPanewardRunsInsideIsNotOffered(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	writeSuperset(m, "{}")
	inside := m.StartTmux().Pane("%0")
	inside.Enter("paneward")
	inside.Expect("Found superset to import")
}

func TestDismissingAnAgentThatStillRunsInTmuxIsRemembered(t *testing.T) {
	t.Parallel()
	withAndWithoutHooks(t, func(t *testing.T, m *rig.Machine, tmux rig.Tmux) {
		id := tmux.Pane("%0").Converse("claude", "a")
		m.Run("import", "tmux")
		term := m.Open()
		term.Expect(elsewhereBanner)
		term.Chord("backspace")
		term.ExpectGone(elsewhereBanner)
		rig.EventuallyEqual(t, "the queue", func() []string { return queuedPanes(m) }, nil)
		m.ExpectSession(id, "live")

		m.Crash()
		m.Open().Expect(rig.Prompt)
		expectNothingSeeded(m, "p1")
	})
}
