package hooks

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/journal"
)

const routedMark = routedCommand + "=sr claude proxy --resume"

func (w *world) routedSettings(headers string) string {
	return w.write(routedFolder+"1/settings.json", `{"env":{"ANTHROPIC_CUSTOM_HEADERS":`+quoteJSON(headers)+`}}`)
}

func TestARoutedLaunchKeepsItsPinAndNotItsSettings(t *testing.T) {
	for _, c := range []struct{ headers, router, pin string }{
		{"A: b\r\nx-subrouter-account-id:  me@x.test \r\n", "", "me@x.test"},
		{"X-Subrouter-Account-ID: file", "--account flag", "file"},
		{"X-Subrouter-Preferred-Account-ID: liked", "", ""},
		{"X-Subrouter-Preferred-Account-ID: liked", "--account=flag", "flag"},
		{"X-Subrouter-Account-ID: --evil", "", ""},
		{"X-Subrouter-Account-ID: a;b", "", ""},
		{"X-Subrouter-Account-ID: " + strings.Repeat("a", 257), "", ""},
	} {
		w := newWorld(t)
		router := w.shell.job(argv("sr claude proxy " + c.router + " --model opus")...)
		claude := router.run("claude", "--model", "opus", "--settings", w.routedSettings(c.headers), "--verbose").
			with(routedMark, "ANTHROPIC_BASE_URL=http://127.0.0.1:50123", "CLAUDE_CONFIG_DIR=/c")
		same(t, c.headers, claude.prompt("claude").Event.Launch, journal.Launch{
			Argv: argv("claude --model opus --verbose"), Dir: project, Env: map[string]string{"CLAUDE_CONFIG_DIR": "/c"},
			Launcher: journal.Launcher{Kind: journal.Routed, Name: "sr", Prefix: argv("sr claude proxy"), Account: c.pin},
		})
	}
}

func TestRoutingNeedsBothTheFileAndTheVariable(t *testing.T) {
	w := newWorld(t)
	for _, claude := range []*fake{
		w.shell.job("claude", "--settings", "mine.json").with(routedMark),
		w.shell.job("claude", "--settings", w.routedSettings("")),
	} {
		same(t, "launcher", claude.prompt("claude").Event.Launch.Launcher, journal.Launcher{})
	}
}

func TestADeclaredLauncherIsFoundThroughShells(t *testing.T) {
	w := newWorld(t)
	w.Launchers = []Launcher{
		{Name: "other", Agent: "codex", Executables: []string{"router"}, ResumePrefix: argv("router codex")},
		{Name: "mine", Agent: "claude", Executables: []string{"router"}, ResumePrefix: argv("router run -- claude")},
	}
	claude := w.shell.job("python3", "/bin/router", "go").run("sh", "-c", "claude").run("claude")
	same(t, "launcher", claude.prompt("claude").Event.Launch.Launcher,
		journal.Launcher{Kind: journal.Declared, Name: "mine", Prefix: argv("router run -- claude")})

	typed := w.shell.job("router", "shell").run("zsh").job("claude")
	same(t, "typed in its shell", typed.prompt("claude").Event.Launch.Launcher, journal.Launcher{})
}

func TestAnUndeclaredLauncherIsRecordedOnlyIfSafeToRunAgain(t *testing.T) {
	w := newWorld(t)
	script := w.write("bin/wrap")
	relay := w.write("bin/work", "shift 2", `TEAM=a "$HOME/bin/claude" --verbose \`, `  "$@"`)
	setup := w.write("bin/setup", `make "$@"`, `# claude "$@"`, "claude")
	w.shell.with("PATH=" + filepath.Dir(script))
	for _, c := range []struct{ parent, agent, prefix string }{
		{"router run -- claude --model opus fix·it", "claude --model opus fix·it", "router run -- claude"},
		{"router --team a --model opus", "claude --added --model opus", "router --team a"},
		{"router --team a --model opus fix·it", "claude --model opus fix·it --added", "router --team a"},
		{"router --team a", "claude --agent a --added", "router --team a"},
		{"router", "claude", "router"},
		{"sh " + script + " --model opus", "claude --model opus", "wrap"},
		{"python3 tools/wrap.py -v", "claude", "python3 " + project + "/tools/wrap.py -v"},
		{"sh " + script, "claude --model opus", ""},
		{"sh " + relay + " --team a", "claude --verbose", "work --team a"},
		{"sh " + setup, "claude", ""},
		{"zsh -c claude", "claude", ""},
		{"sudo claude", "claude", ""},
		{"npm·exec·claude", "claude", ""},
		{"/state/bin/paneward restore claude x", "claude", ""},
		{"router --resume old", "claude --added", ""},
		{"router open " + idA, "claude", ""},
		{"router --token abc claude", "claude", ""},
		{"router --via https://me:pw@proxy.test", "claude", ""},
		{"router hello", "claude hello --added", ""},
	} {
		got := w.shell.job(argv(c.parent)...).run(argv(c.agent)...).prompt("claude").Event.Launch.Launcher
		same(t, c.parent, got.Prefix, argv(c.prefix))
	}
	emulator := w.daemon("kitty", "claude").run("claude").on(9)
	same(t, "a terminal emulator", emulator.prompt("claude").Event.Launch.Launcher, journal.Launcher{})
}

func TestALaunchKeepsItsVariablesWhereTheSystemHidesThoseOfAShell(t *testing.T) {
	w := newWorld(t)
	script := w.write("bin/wrap")
	w.shell.with("PATH="+filepath.Dir(script), "ANTHROPIC_MODEL=opus", "VIRTUAL_ENV=/venv")
	launch := func(wrapper string, hidden bool) journal.Launch {
		sh := w.shell.job("/bin/sh", wrapper, "--verbose")
		claude := sh.run("claude", "--verbose")
		if hidden {
			sh.env = nil
		}
		return claude.prompt("claude").Event.Launch
	}
	for _, wrapper := range []string{script, w.write("shims/claude")} {
		got := launch(wrapper, true)
		same(t, wrapper, got, launch(wrapper, false))
		same(t, "model and toolchain", got.Env["ANTHROPIC_MODEL"]+got.Surroundings.Toolchain["VIRTUAL_ENV"], "opus/venv")
	}
}
