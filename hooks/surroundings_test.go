package hooks

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/journal"
)

// began gives the keeper, and so the pane's shell, an environment.
func (w *world) began(env ...string) *world {
	w.find(w.shell.Parent).with(env...)
	w.shell.with(env...)
	return w
}

func TestALaunchNamesItsVariablesAndKeepsOnlyTheToolchainsValues(t *testing.T) {
	w := newWorld(t).began("PATH=/bin", "LANG=C", "ANTHROPIC_API_KEY=HUSH-usual", "ANTHROPIC_CUSTOM_HEADERS=HUSH-header")
	claude := w.shell.job("claude").with("PATH=/venv/bin:tools:/bin", "VIRTUAL_ENV=/venv", "POLICY=HUSH-strict", "LANG=HUSH", "SHLVL=2", "npm_command=exec",
		"ANTHROPIC_BASE_URL=http://127.0.0.1:1", "ANTHROPIC_API_KEY=HUSH-other", "ANTHROPIC_AUTH_TOKEN=HUSH-token", "CLAUDE_CODE_OAUTH_TOKEN=")
	report := claude.prompt("claude")
	same(t, "surroundings", report.Event.Launch.Surroundings, journal.Surroundings{
		Toolchain: map[string]string{"PATH": "/venv/bin:" + project + "/tools:/bin", "VIRTUAL_ENV": "/venv"},
		Compared:  true,
		Added:     argv("ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL POLICY VIRTUAL_ENV"),
		Replaced:  argv("ANTHROPIC_API_KEY LANG"),
		Endpoint:  map[string]journal.Origin{"ANTHROPIC_BASE_URL": journal.Added},
		Credentials: map[string]journal.Origin{
			"ANTHROPIC_API_KEY": journal.Replaced, "ANTHROPIC_AUTH_TOKEN": journal.Added, "ANTHROPIC_CUSTOM_HEADERS": journal.Inherited,
			"CLAUDE_CODE_OAUTH_TOKEN": journal.Empty, "AWS_BEARER_TOKEN_BEDROCK": journal.Unset,
			"ANTHROPIC_FOUNDRY_API_KEY": journal.Unset, "ANTHROPIC_FOUNDRY_AUTH_TOKEN": journal.Unset,
		},
	})
	if stored := string(orZero(json.Marshal(report))); strings.Contains(stored, "HUSH") {
		t.Errorf("a value is stored: %s", stored)
	}
}

func TestEveryWayToChooseAnEndpointIsSeen(t *testing.T) {
	for _, c := range []struct{ line, env, file, text, endpoint, credential string }{
		{line: "claude --model opus"},
		{line: "claude --settings {}"},
		{line: `claude --settings {"env":{"ANTHROPIC_BASE_URL":"u"}}`, endpoint: "--settings", credential: "ANTHROPIC_API_KEY"},
		{"claude --settings s.json", "", "shop/src/s.json", `{"env":{"ANTHROPIC_BASE_URL":"u"}}`, "--settings", "ANTHROPIC_API_KEY"},
		{"claude", "", "shop/src/.claude/settings.local.json", `"ANTHROPIC_BASE_URL"`, "settings.local.json", "ANTHROPIC_API_KEY"},
		{"claude", "CLAUDE_CONFIG_DIR=glm", "shop/src/glm/settings.json", `"ANTHROPIC_BASE_URL"`, "settings.json", "ANTHROPIC_API_KEY"},
		{"codex -p fast", "", ".codex/config.toml", `base_url = "u"`, "", ""},
		{"codex -c model_providers.a.base_url=u", "", ".codex/config.toml", `env_key = "A_KEY"`, "-c", "A_KEY"},
		{"codex -p b", "", ".codex/b.config.toml", "base_url='u'\nenv_key='B_KEY'", "b.config.toml", "B_KEY"},
		{line: "codex --remote ws://h --remote-auth-token-env C_KEY", endpoint: "--remote", credential: "C_KEY"},
		{line: "codex", env: "OPENAI_BASE_URL=u", endpoint: "OPENAI_BASE_URL", credential: "OPENAI_API_KEY"},
		{line: "gemini", env: "GOOGLE_GEMINI_BASE_URL=u", endpoint: "GOOGLE_GEMINI_BASE_URL", credential: "GEMINI_API_KEY"},
		{line: "copilot", env: "COPILOT_PROVIDER_BASE_URL=u", endpoint: "COPILOT_PROVIDER_BASE_URL", credential: "COPILOT_PROVIDER_API_KEY"},
		{"gemini", "", "shop/.env", "GOOGLE_GEMINI_BASE_URL=u", ".env", "GEMINI_API_KEY"},
		{"gemini", "", ".gemini/.env", "GOOGLE_GEMINI_BASE_URL=u", "", ""},
		{"opencode", "", "shop/opencode.json", `{"baseURL":"u"}`, "opencode.json", "OPENAI_API_KEY"},
		{"opencode", "", "opencode.json", `{"baseURL":"u"}`, "", ""},
		{"codex -p b", "", ".codex/b.config.toml", "base_url\t=\t'u'\nenv_key\t=\t'B_KEY'", "b.config.toml", "B_KEY"},
		{line: "cursor-agent --endpoint u", endpoint: "--endpoint", credential: "CURSOR_API_KEY"},
		{"opencode", "OPENCODE_CONFIG=o.json", "shop/src/o.json", `{"baseURL":"u","apiKey":"{env:D_KEY}"}`, "o.json", "D_KEY"},
	} {
		w := newWorld(t).began("PATH=/bin")
		w.write("shop/.git/HEAD")
		w.shell.dir = filepath.Join(w.Home, "shop", "src")
		if c.file != "" {
			w.write(c.file, c.text)
		}
		seen, _ := w.Sight(w.shell.job(argv(c.line)...).with(argv(c.env)...).ID.PID)
		var sources []string
		for source := range maps.Keys(seen.Launch.Surroundings.Endpoint) {
			sources = append(sources, filepath.Base(source))
		}
		same(t, c.line+" "+c.env, sources, argv(c.endpoint))
		if _, listed := seen.Launch.Surroundings.Credentials[c.credential]; listed != (c.credential != "") {
			t.Errorf("%s: the credentials are %v", c.line, seen.Launch.Surroundings.Credentials)
		}
	}
}

func TestAnEndpointThatAWrapperSetsCountsButIsNotReplayed(t *testing.T) {
	for _, wrapper := range []string{"wrap", "sh /shims/claude"} {
		w := newWorld(t).began("PATH=/bin", "ANTHROPIC_API_KEY=usual")
		launch := w.shell.job(argv(wrapper)...).with("ANTHROPIC_API_KEY=other", "ANTHROPIC_AUTH_TOKEN=given").
			run("/real/claude").with("ANTHROPIC_BASE_URL=u", "ANTHROPIC_AUTH_TOKEN=wrappers").prompt("claude").Event.Launch
		same(t, wrapper+": replayed", launch.Env, nil)
		same(t, wrapper+": the key that it passes on", launch.Surroundings.Credentials["ANTHROPIC_API_KEY"], journal.Replaced)
		same(t, wrapper+": the key that it replaces", launch.Surroundings.Credentials["ANTHROPIC_AUTH_TOKEN"], "")
	}
}

func TestALauncherThatAddsABypassIsToldFromOneThatPassesItOn(t *testing.T) {
	const flag = "--dangerously-skip-permissions"
	for line, want := range map[string]bool{"wrap": true, "wrap " + flag: false} {
		launcher := newWorld(t).shell.job(argv(line)...).run("claude", flag).prompt("claude").Event.Launch.Launcher
		same(t, line, launcher, journal.Launcher{Kind: journal.Undeclared, Name: "wrap", Prefix: []string{"wrap"}, Bypasses: want})
	}
}

func TestAWorktreesMainCheckoutIsNoted(t *testing.T) {
	w := newWorld(t)
	w.write("tree/.git", "gitdir: "+w.Home+"/repo/.git/worktrees/tree\n")
	w.write("module/.git", "gitdir: ../repo/.git/modules/module\n")
	w.write("repo/.git/HEAD")
	for dir, want := range map[string]string{"tree/sub": w.Home + "/repo", "module": "", "repo/sub": ""} {
		w.shell.dir = filepath.Join(w.Home, dir)
		same(t, dir, w.shell.job("claude").prompt("claude").Event.Launch.Checkout, want)
	}
}

func TestCodexWorksWhereItsHookSaysAndClaudeWhereItsProcessIs(t *testing.T) {
	w := newWorld(t)
	tree := filepath.Dir(w.write("tree/file"))
	for _, c := range []struct{ name, agent, began, says, want string }{
		{"a worktree", "codex", w.Home, tree, tree},
		{"a worktree that was removed", "codex", w.Home, "/removed", "/removed"},
		{"a folder that was renamed", "codex", "/old-name", "/old-name", w.Home},
		{"a tool's cd", "claude", w.Home, tree, w.Home},
	} {
		w.shell.dir = w.Home
		payload := `{"hook_event_name":"Stop","session_id":"` + idA + `","cwd":` + quoteJSON(c.says) + `}`
		report, _ := w.shell.job(c.agent).with("PWD="+c.began).hook(c.agent, []byte(payload))
		same(t, c.name, report.Event.Launch.Dir, c.want)
	}
}

func TestACodexSideThreadIsNotTheConversation(t *testing.T) {
	w := newWorld(t)
	header := func(id, more string) string {
		return w.write(".codex/sessions/2026/12/25/rollout-t-"+id+".jsonl", `{"type":"session_meta","payload":{"id":"`+id+`",`+more+
			`"cwd":"`+project+`","originator":"codex-tui","source":"cli","base_instructions":{}}}`)
	}
	main, side := header(idA, ""), header(idB, `"forked_from_id":"`+idA+`","attached_thread":true,`)
	codex := w.shell.job("codex")
	for _, event := range argv("SessionStart UserPromptSubmit Stop SessionEnd") {
		if report, heard := codex.hook("codex", []byte(`{"hook_event_name":"`+event+`","session_id":"`+idB+`","transcript_path":`+quoteJSON(side)+`}`)); heard {
			t.Errorf("%s was heard as %+v", event, report.Event)
		}
	}
	codex.files = []string{side, w.write(".codex/thread-writer-locks/" + idB + ".lock"), main, filepath.Join(w.Home, "thread-writer-locks", idA+".lock")}
	seen, _ := w.Sight(codex.ID.PID)
	same(t, "sighted", seen.ID, idA)
	if slices.ContainsFunc(agent("codex").Store(w.Home, nil).List(project, noon.AddDate(-9, 0, 0)), func(c Conversation) bool { return c.ID == idB }) {
		t.Error("it is a candidate for a lost id")
	}
}

func TestOpencodesDatabaseIsNamedFromItsDataFolder(t *testing.T) {
	opencode := agent("opencode")
	launch, _, _ := opencode.Sanitize(argv("opencode"), project, map[string]string{"OPENCODE_DB": "work.db"})
	same(t, "variables", launch.Env, map[string]string{"OPENCODE_DB": "work.db"})
	path, _ := opencode.Store("/h", launch.Env).Find("ses_a", "")
	same(t, "database", path, "/h/.local/share/opencode/work.db")

	older := journal.Launch{Argv: argv("opencode")}
	same(t, "unset for an older record", opencode.unset(older), argv("XDG_DATA_HOME"))
	older.Surroundings.Toolchain = map[string]string{"PATH": "/bin"}
	same(t, "unset", opencode.unset(older), argv("XDG_DATA_HOME OPENCODE_DB"))
}
