package hooks

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func (w *world) sight(f *fake) Sighting {
	w.t.Helper()
	s, ok := w.Sight(f.ID.PID)
	if !ok {
		w.t.Fatalf("no agent seen at %q", f.argv)
	}
	return s
}

func (w *world) plugShell() {
	env, err := w.PaneEnv(w.shell.env)
	must(w.t, err)
	w.shell.env = env
}

func TestAnAgentIsSightedFromItsJobOrItsShell(t *testing.T) {
	w := newWorld(t)
	launcher := w.shell.job("node", "/n/gemini", "-r", idA)
	launcher.run("node", "/n/gemini", "-r", idA).run("claude", "-p", "hi")
	for _, from := range []*fake{launcher, w.shell} {
		s := w.sight(from)
		same(t, "owner", s.Owner, journal.Process(launcher.ID))
		same(t, "who", fmt.Sprint(s.Agent.Name, " ", s.ID, " ", s.Live), "gemini "+idA+" false")
	}
	for _, other := range []*fake{w.shell.job("vim"), w.shell.job("codex", "exec", "hi")} {
		if _, ok := w.Sight(other.ID.PID); ok {
			t.Errorf("%q is sighted", other.argv)
		}
	}
}

func TestASightingSaysWhyHooksWillNotRun(t *testing.T) {
	w := newWorld(t)
	check := func(line, want string) {
		t.Helper()
		s := w.sight(w.shell.job(argv(line)...))
		if !strings.Contains(s.Remedy, want) || (want == "") != (s.Remedy == "") || s.Installable != strings.Contains(want, "install") {
			t.Errorf("%s: remedy %q, installable %v; want %q", line, s.Remedy, s.Installable, want)
		}
		same(t, line+" is silent", s.Silent, want != "" || line == "opencode")
	}
	check("claude", "hooks install claude")
	check("codex", "--no-daemon")
	w.plugShell()
	check("claude", "")
	check("opencode", "")
	check("opencode --pure", "--pure")
	check("claude --bare", "--bare")
	check(`claude --settings {"disableAllHooks":true}`, "disableAllHooks is set in --settings")
	w.write(".claude/settings.json", `{"disableAllHooks": true} // for now`)
	check("claude", "disableAllHooks is set in "+w.Home)
	check(`claude --settings {"disableAllHooks":false}`, "")

	check("gemini", "hooks install gemini")
	w.install("gemini")
	check("gemini", "")

	w.install("codex")
	check("codex", "trust")
	w.write(".codex/config.toml", `[hooks.state."/h/.codex/hooks.json:session_start:0:0"]`)
	check("codex", "")
}

func TestClaudesLiveFileGivesTheCurrentId(t *testing.T) {
	w := newWorld(t)
	claude := w.shell.job("claude", "--bare", "--resume", idB)
	live := func(started time.Time) Sighting {
		w.write(fmt.Sprintf(".claude/sessions/%d.json", claude.ID.PID),
			fmt.Sprintf(`{"sessionId":%q,"cwd":%q,"startedAt":%d}`, idA, project, started.UnixMilli()))
		return w.sight(claude)
	}
	same(t, "id despite an earlier process's file", live(noon.Add(-time.Hour)).ID, idB)

	w.claudeTranscript(idA, `{"type":"custom-title","customTitle":"kept by /clear"}`, claudeSays("<command-name>/clear</command-name>"))
	if s := live(noon); s.ID != idA || !s.Live || s.HasHistory {
		t.Errorf("before a prompt: %+v", s)
	}
	w.claudeTranscript(idA, claudeSays("hello"))
	same(t, "history after a prompt", live(noon).HasHistory, true)
}

func TestEachCodexIsKnownByTheLocksItHolds(t *testing.T) {
	const subagent, fresh = "77777777-7777-4888-9999-000000000000", "88888888-7777-4888-9999-000000000000"
	w := newWorld(t)
	clock := noon
	hold := func(f *fake, id, source string) {
		files := []string{w.write(".codex/thread-writer-locks/" + id + ".lock")}
		if source != "" {
			files = append(files, w.rollout(id, source, codexSays("hi")))
		}
		clock = clock.Add(time.Second)
		for _, file := range files {
			must(t, os.Chtimes(file, clock, clock))
		}
		f.files = append(f.files, files...)
	}
	state := func(f *fake) string { s := w.sight(f); return fmt.Sprint(s.ID, " ", s.Live, s.HasHistory) }
	launcher, second := w.shell.job("node", "/n/codex"), w.shell.job("codex")
	first := launcher.run("/n/vendor/codex")

	hold(first, idB, "")
	same(t, "unprompted", state(launcher), idB+" true false")
	hold(first, idB, `"cli"`)
	hold(second, fresh, `"cli"`)
	hold(first, subagent, `{"subagent":{}}`)
	same(t, "first", state(launcher), idB+" true true")
	same(t, "second", state(second), fresh+" true true")
	hold(first, idA, `"cli"`)
	same(t, "after switching", state(launcher), idA+" true true")
}

func TestCopilotIsKnownByItsInUseFile(t *testing.T) {
	w := newWorld(t)
	copilot := w.shell.job("copilot")
	copilot.files = []string{w.write(".cache/copilot/pkg/1.0.102/inuse.1.hold"), w.write(".copilot/session-state/" + idA + "/inuse.1.hold")}
	if s := w.sight(copilot); s.ID != idA || !s.Live || s.HasHistory {
		t.Errorf("before a prompt: %+v", s)
	}
	w.write(".copilot/session-state/"+idA+"/events.jsonl", `{"type":"user.message","data":{"content":"hi"}}`)
	same(t, "history after a prompt", w.sight(copilot).HasHistory, true)
}

func TestLookingAgainRereadsOnlyWhatCanHaveChanged(t *testing.T) {
	w := newWorld(t)
	job := w.shell.job("claude", "--resume", idA)
	last := w.sight(job)
	last.HasHistory, job.dir = true, "/moved"
	again, _ := w.SightAgain(job.ID.PID, last)
	same(t, "the same process", fmt.Sprint(again), fmt.Sprint(last))

	next := w.shell.job("claude", "--resume", idB, "--verbose")
	again, _ = w.SightAgain(next.ID.PID, last)
	same(t, "another process", fmt.Sprint(again), fmt.Sprint(w.sight(next)))
}
