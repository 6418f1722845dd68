package e2e

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// spawnAda starts the agent named ada, and has a conversation marked "a" with it. It calls t.Parallel.
func spawnAda(t *testing.T, args ...string) (*rig.Machine, rig.Pane, string) {
	t.Helper()
	t.Parallel()
	m := rig.New(t)
	p := m.Pane(m.Run(append([]string{"spawn", "ada"}, args...)...))
	id := p.SessionID()
	p.Say("hello MARK-a", "a")
	return m, p, id
}

func TestSpawnResumesTheNameHoweverItEnded(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig.Machine, rig.Pane, string){
		"stop":                func(m *rig.Machine, _ rig.Pane, _ string) { m.Run("stop", "ada") },
		"stop beside a shell": func(m *rig.Machine, _ rig.Pane, _ string) { m.NewWorkspace(); m.Run("stop", "ada") },
		"closed pane":         func(m *rig.Machine, p rig.Pane, _ string) { m.Run("close", p.ID) },
		"exit":                func(_ *rig.Machine, p rig.Pane, _ string) { p.Enter("/exit"); p.Expect(rig.Prompt) },
		"killed":              func(m *rig.Machine, _ rig.Pane, id string) { m.Kill(m.StartsOf(id)[0].PID) },
		"quit":                func(m *rig.Machine, _ rig.Pane, _ string) { m.Run("quit") },
		"crash":               func(m *rig.Machine, _ rig.Pane, _ string) { m.Crash() },
		"crash and then stop": func(m *rig.Machine, _ rig.Pane, _ string) { m.Crash(); m.Run("stop", "ada") },
	} {
		t.Run(name, func(t *testing.T) {
			m, p, id := spawnAda(t, "--", "--effort", "low")
			end(m, p, id)
			m.Setenv("FROM_THE_CALLER", "yes")
			r := m.Try("spawn", "ada", "--cwd", m.Home)
			if r.Code != 0 || !strings.Contains(r.Stderr, "resuming ada") {
				t.Fatalf("spawn gave %+v, want it to say that it resumes", r)
			}
			m.Pane(strings.TrimSpace(r.Stdout)).Expect("--resume "+id, "--effort low", "seen=a")
			if start := m.StartsOf(id)[1]; start.Dir != m.Project || start.Env["FROM_THE_CALLER"] != "yes" {
				t.Errorf("resumed as %+v, want its first folder and the caller's environment", start)
			}
			if s := m.Session(id); s.Name != "ada" || s.State != "live" {
				t.Errorf("it lists as %+v", s)
			}
		})
	}
}

func TestSpawnStartsFreshWhenToldOrWhenItMust(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		stop, spawn []string
		lose        string
		notice      string
	}{
		"no auto-resume": {spawn: []string{"--no-auto-resume"}},
		"another agent":  {spawn: []string{"--agent", "codex"}},
		"another team":   {spawn: []string{"--team", "red"}},
		"done":           {stop: []string{"--done"}},
		"no transcript":  {lose: ".claude/projects", notice: "transcript is missing"},
		"no folder":      {lose: "old", notice: "folder is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			dir := m.Mkdir("old")
			p := m.Pane(m.Run("spawn", "ada", "--cwd", dir))
			id := p.SessionID()
			p.Say("hello MARK-a", "a")
			m.Run(append([]string{"stop", "ada"}, c.stop...)...)
			if c.lose != "" {
				rig.EventuallyEqual(t, "the kept transcripts", m.KeptTranscripts, nil)
				if err := os.RemoveAll(m.Path(c.lose)); err != nil {
					t.Fatal(err)
				}
				dir = m.Project
			}

			r := m.Try(append([]string{"spawn", "ada", "--cwd", dir}, c.spawn...)...)
			if r.Code != 0 || !strings.Contains(r.Stderr, c.notice) {
				t.Fatalf("spawn gave %+v, want the notice %q", r, c.notice)
			}
			fresh := m.Pane(strings.TrimSpace(r.Stdout))
			freshID := fresh.SessionID()
			fresh.Say("hello MARK-b", "b")
			rig.EventuallyEqual(t, "the new session's name", func() string { return m.Session(freshID).Name }, "ada")
			if old := m.Session(id); old.Name != "ada" || old.State != "closed" {
				t.Errorf("the old record is %+v", old)
			}
		})
	}
}

func TestSpawnsAtOnceMakeOneAgent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	spawnAtOnce := func(starts int) rig.Pane {
		t.Helper()
		results := make([]string, 6)
		var all sync.WaitGroup
		for i := range results {
			all.Go(func() { results[i] = strings.TrimSpace(m.Try("spawn", "ada").Stdout) })
		}
		all.Wait()
		p := m.Pane(results[0])
		p.SessionID()
		if len(slices.Compact(slices.Clone(results))) != 1 || len(m.Starts()) != starts {
			t.Fatalf("got the panes %q and %d starts, want one pane and %d", results, len(m.Starts()), starts)
		}
		return p
	}
	spawnAtOnce(1).Say("hello MARK-a", "a")
	m.Crash()
	spawnAtOnce(2).Expect("seen=a")
	m.Run("stop", "ada")
	spawnAtOnce(3).Expect("seen=a")
}

func TestANameFollowsItsAgentThroughClearRestartAndCrash(t *testing.T) {
	m, p, first := spawnAda(t, "--team", "red")
	expectRunning := func() {
		t.Helper()
		if got := m.Run("spawn", "ada", "--team", "red"); got != p.ID {
			t.Errorf("spawn printed %s, want %s", got, p.ID)
		}
	}
	m.Run("restart")
	expectRunning()
	p.Enter("/clear")
	p.ExpectGone(first)
	second := p.SessionID()
	p.Say("hello MARK-b", "b")
	m.AwaitNewServer(m.KillServer())
	expectRunning()

	m.Crash()
	term := m.Open()
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect(second, "seen=b")
	expectRunning()
	m.Run("stop", "ada", "--team", "red")
	m.Pane(m.Run("spawn", "ada", "--team", "red")).Expect(second, "seen=b")
	if len(m.Starts()) != 3 {
		t.Errorf("%d starts, want 3", len(m.Starts()))
	}
}

func TestAFreshStartKeepsTheOldSessionFromStartingToo(t *testing.T) {
	m, _, id := spawnAda(t)
	m.Run("quit")
	m.Pane(m.Run("spawn", "ada", "--no-auto-resume")).SessionID()
	m.Open().Expect(claudeBanner, rig.Prompt)
	if len(m.StartsOf(id)) != 1 {
		t.Error("two agents of one name run")
	}
}

func TestSpawnFindsATranscriptByItsTitle(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	outside := m.OpenShell()
	outside.Enter("claude --name red-ada")
	id := outside.SessionID()
	outside.Say("hello MARK-a", "a")
	m.Kill(m.Starts()[0].PID)
	m.Sh("ln -s ~/project ~/link")

	m.Pane(m.Run("spawn", "ada", "--team", "red", "--cwd", m.Path("link"))).Expect(id, "seen=a")
	if s := m.Session(id); s.Name != "ada" {
		t.Errorf("it lists as %+v", s)
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"spawn", ""}, 2, "cannot name an agent"},
		{[]string{"stop", "a\x1b[2J"}, 2, "cannot name an agent"},
		{[]string{"spawn", "ada", "--agent", "clod"}, 2, "claude"},
		{[]string{"spawn", "ada", "--cwd", "/no/such"}, 1, "/no/such"},
		{[]string{"stop", "ada", "--team", "red"}, 1, `no agent is named "red/ada"`},
	} {
		if r := m.Try(c.args...); r.Code != c.code || !strings.Contains(r.Stderr, c.says) {
			t.Errorf("%q gave %+v, want exit %d and %q", c.args, r, c.code, c.says)
		}
	}
}

func TestThePaletteSpawnsAndStops(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	ask := func(command, question, answer string) {
		term.Choose(command)
		term.Expect(question)
		term.Enter(answer)
	}
	ask("spawn a named", "TEAM/NAME", "red/ada")
	id := term.SessionID()
	term.Say("hello MARK-a", "a")
	ask("stop a named", "Stop an agent", "ada")
	term.Expect("Stop ada?")
	term.Press("y")
	m.ExpectSession(id, "closed")
	ask("spawn a named", "TEAM/NAME", "red/ada")
	term.Expect("resuming ada", "--resume "+id, "seen=a")
}

func TestSpawnStartsFreshOnceAResumeHasFailed(t *testing.T) {
	m, _, id := spawnAda(t)
	m.Run("quit")
	m.Setenv(script.FailResume, id)
	failed := m.Pane(m.Run("spawn", "ada"))
	failed.Expect("No conversation found", rig.Prompt)

	r := m.Try("spawn", "ada")
	if r.Code != 0 || !strings.Contains(r.Stderr, "failed to resume") || !strings.Contains(r.Stderr, id) {
		t.Fatalf("spawn gave %+v, want it to say why it starts fresh", r)
	}
	m.Pane(strings.TrimSpace(r.Stdout)).Say("hello MARK-b", "b")
	wantBound(failed, id, "interrupted")
}

func TestASpawnedAgentGoesOnAfterCtrlZ(t *testing.T) {
	m, p, _ := spawnAda(t)
	m.Run("send", p.ID, "\x1a")
	p.Expect("continued")
	p.Say("again MARK-b", "a", "b")
}
