package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/journal"
)

func TestRecordedPayloadsMeanWhatTheAgentMeant(t *testing.T) {
	for name, want := range map[string]string{
		"claude/SessionStart.startup":           "started idle",
		"claude/SessionStart.clear":             "started idle",
		"claude/SessionStart.resume":            "started idle history",
		"claude/SessionStart.fork":              "started idle history",
		"claude/SessionStart.compact":           "active",
		"claude/UserPromptSubmit":               "prompted working",
		"claude/PermissionRequest":              "active blocked",
		"claude/Notification.permission_prompt": "active blocked",
		"claude/Notification.idle_prompt":       "active idle",
		"claude/PostToolUse":                    "active working",
		"claude/Stop":                           "active idle",
		"claude/StopFailure":                    "active idle",
		"claude/SessionEnd.prompt_input_exit":   "quit",
		"claude/SessionEnd.logout":              "quit",
		"claude/SessionEnd.clear":               "quit",
		"claude/SessionEnd.resume":              "quit",
		"claude/SessionEnd.other":               "gasp",
		"claude/SubagentStart":                  "",
		"claude/SubagentStop":                   "",
		"claude/StopFailure.from-subagent":      "",

		"codex/SessionStart.startup":                    "started",
		"codex/SessionStart.resume":                     "started history",
		"codex/SessionStart.compact":                    "active",
		"codex/UserPromptSubmit":                        "prompted working",
		"codex/PermissionRequest":                       "active blocked",
		"codex/Interrupt":                               "active idle",
		"codex/SessionEnd.other":                        "quit",
		"codex/UserPromptSubmit.from-subagent":          "",
		"codex/notify.agent-turn-complete":              "prompted idle silent",
		"codex/notify.agent-turn-complete.title-thread": "",

		"gemini/SessionStart.startup":        "started idle",
		"gemini/SessionStart.resume":         "started idle history",
		"gemini/BeforeAgent":                 "prompted working",
		"gemini/Notification.ToolPermission": "active blocked",
		"gemini/AfterAgent":                  "active idle",
		"gemini/SessionEnd.clear":            "quit",
		"gemini/SessionEnd.exit":             "farewell",

		"copilot/SessionStart.new":               "started",
		"copilot/SessionStart.resume":            "started history",
		"copilot/UserPromptSubmit":               "prompted working",
		"copilot/Notification.permission_prompt": "active blocked",
		"copilot/permissionRequest":              "active",
		"copilot/Stop":                           "active idle",
		"copilot/SessionEnd.user_exit":           "farewell",

		"cursor/sessionStart":       "started idle",
		"cursor/beforeSubmitPrompt": "prompted working",
		"cursor/stop":               "prompted idle",
		"cursor/sessionEnd":         "farewell",

		"opencode/session.created":     "started silent",
		"opencode/session.status.busy": "prompted working silent",
		"opencode/session.status.idle": "active idle silent",
	} {
		t.Run(name, func(t *testing.T) {
			a, payload := agent(filepath.Dir(name)), sample(t, name)
			report, ok := newWorld(t).shell.job(a.Executable).hook(a.Name, payload)
			e := report.Event
			got := fmt.Sprint(e.Kind, " ", report.Status, map[bool]string{true: " history"}[e.HasHistory], map[bool]string{true: " silent"}[e.Silent])
			same(t, "meaning", oneLine(got), want)
			if ok && (e.Pane != "p1" || !a.madeID(e.ID) || !bytes.Contains(payload, []byte(e.ID))) {
				t.Errorf("bound pane %q to id %q", e.Pane, e.ID)
			}
			if stored := string(orZero(json.Marshal(report))); strings.Contains(stored, "MARK-") {
				t.Errorf("prompt text in %s", stored)
			}
		})
	}
}

func TestAReportBindsThePaneToTheWholeLaunch(t *testing.T) {
	const id = "97fe9235-4539-4487-93fb-b07ce4f56c80"
	claude := newWorld(t).shell.job(argv("claude fix·the·bug --model opus --append-system-prompt be·brief")...).
		with("CLAUDE_CONFIG_DIR=config", "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=https://me:pw@proxy.test")
	same(t, "report", claude.prompt("claude"), Report{Status: Working, TTY: paneTTY, Event: journal.Event{
		Kind: journal.Prompted, At: noon, Key: journal.Key{Agent: "claude", ID: id},
		Pane: "p1", Owner: journal.Process(claude.ID), Mode: "auto",
		Transcript: "/home/dev/.claude/projects/-home-dev-project/" + id + ".jsonl",
		Launch: journal.Launch{
			Argv: argv("claude --model opus --append-system-prompt be·brief"), Dir: project,
			Env: map[string]string{"CLAUDE_CONFIG_DIR": project + "/config"}, Dropped: []string{"ANTHROPIC_BASE_URL"},
		},
	}})
}

func TestBadPayloadsGiveNothing(t *testing.T) {
	oversized := `{"session_id":"` + idA + `","prompt":"` + strings.Repeat("x", largestPayload) + `"}`
	for _, a := range All() {
		for _, payload := range []string{
			"", "garbage", "null", "[]", "{}", `{"session_id":7}`, `{"session_id":"` + idA, oversized,
			`{"session_id":"--help"}`, `{"session_id":"../x"}`, `{"session_id":"a b"}`, `{"session_id":"?p1"}`,
		} {
			if report, ok := newWorld(t).shell.job(a.Executable).hook(a.Name, []byte(payload)); ok {
				t.Errorf("%s: %.40q gave %+v", a.Name, payload, report)
			}
		}
	}
}

func TestAByteOrderMarkDoesNotSpoilAPayload(t *testing.T) {
	report, _ := newWorld(t).shell.job("claude").hook("claude", append([]byte(bom), sample(t, "claude/UserPromptSubmit")...))
	same(t, "kind", report.Event.Kind, journal.Prompted)
}

func TestOnlyThePanesOwnAgentIsHeard(t *testing.T) {
	tool := func(w *world) *fake { return w.shell.job("claude").run("bash", "-c", "a tool") }
	for name, start := range map[string]func(w *world) *fake{
		"print mode":           func(w *world) *fake { return w.shell.job("claude", "-cp", "hi") },
		"print mode by a pipe": func(w *world) *fake { return w.shell.job("claude").with("CLAUDE_CODE_ENTRYPOINT=sdk-cli") },
		"nested, no terminal":  func(w *world) *fake { return tool(w).on(0).run("claude") },
		"nested, same":         func(w *world) *fake { return tool(w).run("make").run("claude") },
		"nested, another":      func(w *world) *fake { return tool(w).on(0).run("expect").run("claude").on(9) },
		"nested directly":      func(w *world) *fake { return w.shell.job("claude").run("claude").with("CLAUDECODE=1") },
		"under another agent":  func(w *world) *fake { return w.shell.job("gemini").run("claude") },
		"run by Cursor":        func(w *world) *fake { return w.shell.job("cursor-agent") },
		"run by Copilot":       func(w *world) *fake { return w.shell.job("copilot") },
		"by an unseen Copilot": func(w *world) *fake { return w.shell.job("x").with("COPILOT_CLI=1") },
	} {
		if report, ok := start(newWorld(t)).hook("claude", sample(t, "claude/UserPromptSubmit")); ok {
			t.Errorf("%s: got %+v", name, report)
		}
	}
	if _, ok := newWorld(t).daemon("editor").hook("claude", sample(t, "cursor/sessionStart")); ok {
		t.Error("Cursor's payload made a Claude session")
	}
}

func TestAnAgentAndItsLauncherAreOne(t *testing.T) {
	for name, layers := range map[string][]string{
		"codex":   {"node /n/.bin/codex -m o", "/n/vendor/bin/codex -m o"},
		"gemini":  {"node /n/.bin/gemini -m o", "/usr/bin/node --max-old-space-size=9 /n/.bin/gemini -m o"},
		"claude":  {"/bin/sh /x/claude -m o", "/bin/sh /x/claude -m o"},
		"copilot": {"/shims/copilot -m o", "python3.12 -u /x/copilot.py -m o"},
		"cursor":  {"bash /x/cursor-agent -m o", "/x/cursor-agent --use-system-ca /s/cursor-agent/versions/1/index.js -m o"},
	} {
		outer := newWorld(t).shell.job(argv(layers[0])...)
		e := outer.run(argv(layers[1])...).prompt(name).Event
		same(t, name+" owner", e.Owner, journal.Process(outer.ID))
		same(t, name+" pane", e.Pane, "p1")
		same(t, name+" launch", e.Launch, journal.Launch{Argv: []string{agent(name).Executable, "-m", "o"}, Dir: project})
	}
}

func TestTheExecutableIsPlainOnlyIfPathFindsIt(t *testing.T) {
	w := newWorld(t)
	usual, other := w.write("bin/codex"), w.write("beta/codex")
	w.shell.with("PATH=/nowhere:" + filepath.Dir(usual) + ":" + filepath.Dir(other))
	same(t, "usual", w.shell.job("node", usual).prompt("codex").Event.Launch.Argv, []string{"codex"})
	same(t, "other", w.shell.job("node", other).prompt("codex").Event.Launch.Argv, []string{other})
}

func TestInheritedPaneVariablesBindNothing(t *testing.T) {
	w := newWorld(t)
	for name, claude := range map[string]*fake{
		"another terminal":     w.daemon("xterm").with(w.shell.env...).run("bash").on(9).job("claude"),
		"another state folder": w.shell.job("claude").with("PANEWARD_STATE_DIR=/elsewhere"),
	} {
		e := claude.prompt("claude").Event
		same(t, name, journal.Seat{Pane: e.Pane, Owner: e.Owner}, journal.Seat{Owner: journal.Process(claude.ID)})
	}
}

func TestAMarkThatLeakedIntoAPaneDoesNotSilenceItsAgent(t *testing.T) {
	w := newWorld(t)
	same(t, "pane", w.shell.job("gemini").with("GEMINI_CLI=1").prompt("gemini").Event.Pane, "p1")
	if _, ok := w.daemon("gemini").with("GEMINI_CLI=1").hook("gemini", sample(t, "gemini/BeforeAgent.nested")); ok {
		t.Error("a marked run outside any pane was heard")
	}
}

func TestADaemonsEventsAreSharedAndUnplaced(t *testing.T) {
	w := newWorld(t)
	daemon := w.shell.job("codex").job("/p/codex", "app-server", "--listen", "unix://").on(0)
	for name, p := range map[string]*fake{
		"codex":  daemon,
		"claude": w.shell.job("claude").job("claude").on(0).with("CLAUDE_JOB_DIR=/j"),
	} {
		e := p.prompt(name).Event
		if !e.Shared || e.Pane != "" || e.Owner != journal.Process(p.ID) || e.Launch.Dir != project {
			t.Errorf("%s: got %+v", name, e)
		}
	}
	goodbye, _ := daemon.hook("codex", sample(t, "codex/SessionEnd.other"))
	same(t, "goodbye", goodbye.Event.Kind, journal.Farewell)
}

func TestAnAgentInTmuxIsBoundToThatPane(t *testing.T) {
	w := newWorld(t)
	server := w.daemon("tmux", "new")
	shell := server.job("-zsh").on(9).with(fmt.Sprintf("TMUX=/tmp/a,b/default,%d,0", server.ID.PID), "TMUX_PANE=%3")
	same(t, "pane", shell.job("claude").prompt("claude").Event.Pane, journal.TmuxPane(journal.Process(server.ID), "%3"))
	same(t, "pane inside an editor", shell.job("nvim").job("claude").on(10).prompt("claude").Event.Pane, "")
}

func TestAnAgentUnderAnotherNameBindsItsPane(t *testing.T) {
	for _, line := range []string{"cl --model o", "/opt/claude-2.1 --model o", "node /src/dist/cli.js --model o"} {
		renamed := newWorld(t).shell.job(argv(line)...)
		e := renamed.prompt("claude").Event
		same(t, line, journal.Seat{Pane: e.Pane, Owner: e.Owner}, journal.Seat{Pane: "p1", Owner: journal.Process(renamed.ID)})
		same(t, line, e.Launch, journal.Launch{Argv: argv("claude --model o"), Dir: project})
	}
	outside := newWorld(t).daemon("editor").prompt("claude").Event
	same(t, "outside a pane", outside.Owner, journal.Process{})
}

func TestAnotherProgramThatRunsClaudesHooksIsNotTakenForIt(t *testing.T) {
	const start = `"session_id":"01a2acbd-e169-7730-89ea-989b00c4da5c","hook_event_name":"SessionStart","cwd":"/home/dev/project"}`
	for name, c := range map[string]struct {
		caller  *fake
		payload string
	}{
		"Grok in a pane":      {newWorld(t).shell.job("grok"), `{"hookEventName":"session_start",` + start},
		"Grok outside":        {newWorld(t).daemon("grok"), `{"hookEventName":"session_start",` + start},
		"one that is unknown": {newWorld(t).shell.job("newcomer"), `{"transcript_path":"/home/dev/.newcomer/1.jsonl",` + start},
	} {
		if report, ok := c.caller.hook("claude", []byte(c.payload)); ok {
			t.Errorf("%s: got %+v", name, report)
		}
	}
}

func TestAHookMayRunUnderATimeout(t *testing.T) {
	claude := newWorld(t).shell.job("claude")
	e := claude.job("sh", "-c", "a hook").on(0).run("timeout", "5", "sh", "hook").prompt("claude").Event
	same(t, "seat", journal.Seat{Pane: e.Pane, Owner: e.Owner}, journal.Seat{Pane: "p1", Owner: journal.Process(claude.ID)})
}

func TestWithNoAgentNearbyASessionIsStillRecorded(t *testing.T) {
	e := newWorld(t).shell.job("claude").run("go", "test").prompt("claude").Event
	same(t, "seat", journal.Seat{Pane: e.Pane, Owner: e.Owner}, journal.Seat{})
	same(t, "launch", e.Launch, journal.Launch{Argv: []string{"claude"}, Dir: project})
}

func TestLegacyNotifyIsAFallback(t *testing.T) {
	w := newWorld(t)
	codex := w.shell.job("codex")
	notify := func(fields string) string {
		call := Call{Args: []string{`{"type":"agent-turn-complete",` + fields + `}`}, Parent: codex.ID.PID}
		report, _ := w.Capture(agent("codex"), call)
		return report.Event.ID
	}
	same(t, "thread id", notify(`"thread-id":"`+idA+`"`), idA)
	same(t, "explicit id", notify(`"thread-id":"`+idA+`","session_id":"`+idB+`"`), idB)
	w.rollout(idA, `{"subagent":{}}`)
	same(t, "sub-agent", notify(`"thread-id":"`+idA+`"`), "")
}

func FuzzCapture(f *testing.F) {
	for _, path := range orZero(filepath.Glob("testdata/*/*Start*.json")) {
		f.Add(orZero(os.ReadFile(path)))
	}
	h := Host{Home: f.TempDir(), table: &world{}}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, a := range All() {
			if report, ok := h.Capture(a, Call{Stdin: bytes.NewReader(payload)}); ok && !a.ValidID(report.Event.ID) {
				t.Errorf("%s took the id %q", a.Name, report.Event.ID)
			}
		}
	})
}
