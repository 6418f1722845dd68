package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/journal"
)

func TestWhatTheUserLastChoseOutranksTheLaunchsFlags(t *testing.T) {
	asks := Choices{Sandbox: "workspace-write", Approval: "on-request", Reviewer: "user", Model: "o3"}
	for _, c := range []struct {
		line   string
		last   Choices
		want   string
		bypass bool
	}{
		{"claude --model sonnet[1m] --effort low", Choices{Model: "claude-sonnet-5", Effort: "low"}, "--model sonnet[1m] --effort low", false},
		{"claude --model sonnet --effort low", Choices{Model: "claude-opus-5", Effort: "high"}, "--model claude-opus-5 --effort high", false},
		{"claude --model opusplan", Choices{Model: "claude-sonnet-5"}, "--model opusplan", false},
		{"claude", Choices{Model: "claude-opus-5", Effort: "high"}, "", false},
		{"claude --allow-account-switch deploy --channels a b", Choices{}, "--allow-account-switch --channels a b", false},

		{"codex --yolo -m o3", asks, "-m o3 --no-daemon", false},
		{"codex -s danger-full-access -a never -m big --search", asks, "--search --no-daemon", false},
		{`codex -c sandbox_mode="danger-full-access" -c approval_policy=never -c a=b`, asks, "-c a=b --no-daemon", false},
		{`codex -c default_permissions=":danger-full-access"`, Choices{Profile: ":read-only"}, "--no-daemon", false},
		{"codex -c default_permissions=mine", Choices{Profile: "mine"}, "-c default_permissions=mine --no-daemon", false},
		{"codex --approve-for-me", asks, "--no-daemon", false},
		{"codex -s workspace-write -a on-request", asks, "-s workspace-write -a on-request --no-daemon", false},
		{"codex --yolo", Choices{Mode: "default"}, "--no-daemon", false},
		{"codex --yolo", Choices{Sandbox: "danger-full-access", Approval: "never"}, "--yolo --no-daemon", true},
		{"codex -s read-only", Choices{Sandbox: "danger-full-access"}, "--no-daemon", true},

		{"gemini -y", Choices{Mode: "default"}, "--approval-mode default", false},
		{"gemini --approval-mode=yolo -m a", Choices{Mode: "plan", Model: "b"}, "--approval-mode plan --model b", false},
		{"gemini -y", Choices{Mode: "yolo"}, "-y", true},

		{"copilot --allow-all --allow-all-paths --autopilot --model a", Choices{Mode: "off", Role: "plan", Model: "b"}, "--model b", false},
		{"copilot --yolo --mode plan", Choices{Mode: "on", Role: "plan"}, "--yolo --mode plan", true},
		{"copilot", Choices{Mode: "on", Dir: "/gone"}, "-C " + project, true},

		{"opencode --auto --agent build -m a/b", Choices{Mode: "default", Role: "review", Model: "c/d"}, "--agent review --model c/d", false},
		{"opencode --auto", Choices{Mode: "plan", Role: "build"}, "--agent plan", false},
		{"opencode --auto", Choices{Mode: "auto", Role: "build", Model: "c/d"}, "--auto", true},
	} {
		a := Recognize(argv(c.line))
		launch, _, _ := a.Sanitize(argv(c.line), project, nil)
		got := orZero(a.ResumeWith("ID", launch, c.last, unlessGone))
		same(t, c.line, got.Flags, argv(c.want))
		same(t, c.line+": bypass", got.Bypass, c.bypass)
	}
}

func TestChoicesAreReadFromTheEndOfATranscriptHoweverFarBack(t *testing.T) {
	// Lines of an odd length fall across reads, and one is longer than a read.
	filler := strings.Repeat(`{"type":"noise","text":"`+strings.Repeat("x", 1001)+"\"}\n", 1500) + strings.Repeat("y", 2*longestLine)
	const full = `{"type":"turn_context","payload":{"cwd":"/a","approval_policy":"never","model":"m","sandbox_policy":{"type":"danger-full-access"}}}`
	applied := func(access string) string {
		return `{"type":"event_msg","payload":{"type":"thread_settings_applied","thread_settings":{"cwd":"/b","model":"n","approval_policy":"on-request",` +
			`"permission_profile":{"type":"managed","file_system":{"entries":[{"access":"` + access + `"}]}}}}}`
	}
	const modelSet = `{"type":"info","content":"Model set to pro"}`
	for i, c := range []struct {
		agent string
		lines []string
		want  Choices
	}{
		{"codex", []string{applied("write"), full}, Choices{Dir: "/a", Model: "m", Approval: "never", Sandbox: "danger-full-access"}},
		{"codex", []string{full, applied("write"), filler}, Choices{Dir: "/b", Model: "n", Approval: "on-request", Sandbox: "workspace-write"}},
		{"codex", []string{full, applied("read"), full[:40]}, Choices{Dir: "/b", Model: "n", Approval: "on-request", Sandbox: "read-only"}},
		{"codex", []string{`{"type":"turn_context","payload":{"cwd":"/a","active_permission_profile":{"id":"mine"}}}`}, Choices{Dir: "/a", Profile: "mine"}},
		{"gemini", []string{`{"type":"gemini","model":"flash"}`, modelSet, `{"type":"gemini","model":"pro"}`}, Choices{Model: "pro"}},
		{"gemini", []string{modelSet, `{"type":"gemini","model":"flash"}`}, Choices{}},
		{"gemini", []string{`{"type":"info","content":"Model set to --yolo"}`}, Choices{}},
		{"copilot", []string{
			`{"type":"session.start","data":{"context":{"cwd":"/a"}}}`,
			`{"type":"session.permissions_changed","data":{"allowAllPermissionMode":"on"}}`,
			`{"type":"session.permissions_changed","data":{"allowAllPermissionMode":"off"}}`, filler,
			`{"type":"session.mode_changed","data":{"newMode":"plan"}}`,
			`{"type":"session.model_change","data":{"newModel":"sub"},"agentId":"helper"}`,
		}, Choices{Dir: "/a", Mode: "off", Role: "plan"}},
	} {
		w := newWorld(t)
		s := journal.Session{Key: journal.Key{ID: idA}, Transcript: w.write("t.jsonl", c.lines...)}
		same(t, fmt.Sprint(c.agent, i), w.Choices(agent(c.agent), s), c.want)
	}
}

func TestTheModeIsReadOffTheScreenButNeverGainsABypass(t *testing.T) {
	const rule = "──────────\n"
	for _, c := range []struct{ line, screen, want string }{
		{"claude", rule + "❯ \n" + rule + "  my status line\n  ⏸ plan mode on (shift+tab to cycle)\n\n", "plan"},
		{"claude", rule + "  ⏵⏵ don't ask on (shift+tab to cycle)", "dontAsk"},
		{"claude", rule + "  ⏵⏵ bypass permissions on", ""},
		{"claude --dangerously-skip-permissions", rule + "  ⏵⏵ bypass permissions on", "bypassPermissions"},
		{"claude", "● It says\n  " + rule + "  ⏵⏵ auto mode on", ""},
		{"claude", rule + "  ⏵⏵ auto mode on\n" + rule + " Do you want to proceed?", ""},
		{"gemini -y", rule + " Shift+Tab to accept edits\n▄▄\n > Type", "default"},
		{"gemini -y", rule + " YOLO Ctrl+Y", "yolo"},
		{"gemini", rule + " YOLO Ctrl+Y", "default"},
		{"gemini", rule + " plan Shift+Tab to manual", "plan"},
		{"gemini", "✦ auto-accept edits", ""},
		{"opencode --auto", "  ┃  Build auto · m mock\n  ╹▀▀▀", "auto"},
		{"opencode --auto", "  ┃  Build · m mock\n  ╹▀▀▀", "default"},
		{"opencode", "  ┃  Plan auto · m mock\n  ╹▀▀▀", "plan"},
		{"copilot --allow-all-tools", " ● Permission policy: Manual Approval for this session.", "off"},
		{"codex", rule + "  ⏸ plan mode on", ""},
	} {
		same(t, c.screen, Recognize(argv(c.line)).ShownMode(c.screen, journal.Launch{Argv: argv(c.line)}), c.want)
	}
}

func TestAScriptsBypassIsWithdrawnOnlyIfTheScreenSaysSo(t *testing.T) {
	gemini := agent("gemini")
	launch := newWorld(t).shell.job("sh", "/shims/gemini").run("/real/gemini", "-y").prompt("gemini").Event.Launch
	for row, withdrawn := range map[string]bool{"YOLO Ctrl+Y": false, "Shift+Tab to accept edits": true} {
		resume := orZero(gemini.Resume("ID", launch, gemini.ShownMode("──────────\n "+row, launch), unlessGone))
		same(t, row, []bool{resume.Bypass, resume.Withdrawn}, []bool{true, withdrawn})
	}
}

func TestAGeminiConversationIsFiledUnderItsNewFolderOverNothing(t *testing.T) {
	w := newWorld(t)
	w.write(".gemini/projects.json", `{"projects":{"/old":"old","/taken":"taken"}}`)
	name, text := "session-t-"+idA[:8]+".jsonl", `{"sessionId":"`+idA+`"}`
	s := journal.Session{Key: journal.Key{Agent: "gemini", ID: idA}, Transcript: w.write(".gemini/tmp/old/chats/"+name, text)}
	taken := w.write(".gemini/tmp/taken/chats/"+name, "another")
	for _, dir := range []string{"/old", "/taken"} {
		must(t, w.Refile(s, dir))
		same(t, dir, string(readSmall(s.Transcript))+string(readSmall(taken)), text+"another")
	}
	must(t, os.Remove(taken))
	must(t, w.Refile(s, "/new"))
	path, _ := agent("gemini").Store(w.Home, nil).Find(idA, s.Transcript)
	same(t, "marker", string(readSmall(filepath.Join(path, "../../.project_root"))), "/new")
	same(t, "transcript", string(readSmall(path)), text)
}
