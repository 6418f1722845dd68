package hooks

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func (w *world) install(name string) Setup {
	w.t.Helper()
	setup, err := w.Install(agent(name))
	must(w.t, err)
	return setup
}

func (w *world) uninstall(name string) Setup {
	w.t.Helper()
	setup, err := w.Uninstall(agent(name))
	must(w.t, err)
	return setup
}

func text(path string) string { return string(orZero(os.ReadFile(path))) }

func TestInstallAndUninstallAreIdempotent(t *testing.T) {
	for _, a := range slices.DeleteFunc(slices.Clone(All()), func(a *Agent) bool { return !a.HasHooks() }) {
		w := newWorld(t)
		state := func(s Setup) [2]bool { return [2]bool{s.Installed, s.Changed} }
		same(t, a.Name+" at first", state(w.uninstall(a.Name)), [2]bool{false, false})
		same(t, a.Name+" files", len(orZero(os.ReadDir(w.Home))), 0)
		same(t, a.Name+" install", state(w.install(a.Name)), [2]bool{true, true})
		same(t, a.Name+" again", state(w.install(a.Name)), [2]bool{true, false})
		status := orZero(w.Status(a))
		same(t, a.Name+" status", state(status), [2]bool{true, false})
		if filepath.Ext(status.Path) == ".json" && !json.Valid([]byte(text(status.Path))) {
			t.Errorf("%s is not plain JSON:\n%s", status.Path, text(status.Path))
		}
		same(t, a.Name+" uninstall", state(w.uninstall(a.Name)), [2]bool{false, true})
		if left := text(status.Path); strings.Contains(left, w.Script) {
			t.Errorf("left behind: %s", left)
		}
	}
}

func TestUninstallGivesBackTheUsersFileByteForByte(t *testing.T) {
	for _, original := range []string{
		"{}",
		`{"theme":"dark","big":12345678901234567890,"s":"\u00e9<"}`,
		bom + "{\r\n\t\"a\": 1\r\n}\r\n",
		"// top\n{\n  /* why */ \"a\": 1, // after\n}\n// end",
		"{\n  \"a\": 1 // last\n}",
		"{\n  // nothing yet\n}",
		`{"hooks": {"AfterAgent": [{"hooks": [{"command": "/my/bin/hook gemini"}]}, /* more */], "Other": []}, "z": null}`,
	} {
		w := newWorld(t)
		path := w.write(".gemini/settings.json", original)
		w.install("gemini")
		var settings struct{ Hooks map[string][]json.RawMessage }
		if !readJSON(path, &settings) || len(settings.Hooks["SessionStart"]) != 1 {
			t.Errorf("not installed:\n%s", text(path))
		}
		if strings.Contains(original, "\r\n") && strings.Contains(strings.ReplaceAll(text(path), "\r\n", ""), "\n") {
			t.Errorf("mixed line endings in %q", text(path))
		}
		w.uninstall("gemini")
		same(t, "file", text(path), original)
	}
}

func TestInstallLeavesACommentOnItsLine(t *testing.T) {
	const original = "{\r\n\t\"hooks\": {\r\n\t\t\"AfterAgent\": [\r\n\t\t\t{} // mine\r\n\t\t] // only this\r\n\t}\r\n}"
	w := newWorld(t)
	path := w.write(".gemini/settings.json", original)
	w.install("gemini")
	if got := text(path); !strings.Contains(got, "{}, // mine\r\n") || !strings.Contains(got, "], // only this\r\n") {
		t.Errorf("a comment has moved:\n%s", got)
	}
	w.uninstall("gemini")
	same(t, "file", text(path), original)
}

func TestUninstallSparesWhatTheUserPutBesideOurHook(t *testing.T) {
	w := newWorld(t)
	ours := `{"command": ` + quoteJSON(w.command("claude")) + `}`
	path := w.write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [/* note */`+ours+`, {"command": "mine"}]}]}}`)
	w.uninstall("claude")
	same(t, "file", text(path), `{"hooks": {"Stop": [{"hooks": [/* note */ {"command": "mine"}]}]}}`)
}

func TestInstallKeepsSymlinksAndMode(t *testing.T) {
	w := newWorld(t)
	target, link := w.write("dotfiles/settings.json", "{}"), filepath.Join(w.Home, "work", "settings.json")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Mkdir(filepath.Dir(link), 0o700))
	must(t, os.Symlink("../dotfiles/settings.json", link))
	w.Env = []string{"CLAUDE_CONFIG_DIR=" + filepath.Dir(link)}
	w.install("claude")
	same(t, "link", orZero(os.Readlink(link)), "../dotfiles/settings.json")
	same(t, "mode", orZero(os.Stat(target)).Mode().Perm(), 0o640)
	same(t, "hooks", strings.Count(text(target), w.Script), 8)
	same(t, "files", len(orZero(os.ReadDir(filepath.Dir(target)))), 1)
}

func TestAFileThatCannotBeUnderstoodIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ agent, original, cause string }{
		{"codex", `{"hooks": {`, "not valid JSON (line "},
		{"codex", `[]`, "the file is not an object"},
		{"cursor", `{"hooks": []}`, `"hooks" is not an object`},
		{"claude", `{"hooks": {"Stop": "x"}}`, `"hooks.Stop" is not a list`},
		{"opencode", `export const Mine = 1`, "did not write it"},
	} {
		w := newWorld(t)
		path := w.write(orZero(w.Status(agent(c.agent))).Path, c.original)
		if _, err := w.Install(agent(c.agent)); err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", c.original, err)
		}
		same(t, "file", text(path), c.original)
	}
}

func TestSettingsPastALimitAreRefusedBeforeTheyAreParsed(t *testing.T) {
	for cause, original := range map[string]string{
		"larger than 4 MiB":       strings.Repeat("[", 8<<20),
		"more than 64 levels":     strings.Repeat("[", largestSettings),
		"more than 100000 values": `{"a":[` + strings.Repeat("0,", largestSettings/2-5) + "0]}",
	} {
		w := newWorld(t)
		var before, after runtime.MemStats
		path := w.write(orZero(w.Status(agent("claude"))).Path, original)
		runtime.ReadMemStats(&before)
		_, err := w.Install(agent("claude"))
		read := readJSON(path, &struct{}{})
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) || read {
			t.Errorf("%s: got %v, and it was read: %v", cause, err, read)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 12*largestSettings {
			t.Errorf("%s: the refusal took %d MiB", cause, spent>>20)
		}
		same(t, "the file is unchanged", text(path) == original, true)
	}
}

func TestAConfigThatCannotBeReachedIsNamedWithARemedy(t *testing.T) {
	w := newWorld(t)
	path := filepath.Dir(w.write(".gemini/settings.json/stray"))
	_, err := w.Install(agent("gemini"))
	same(t, "error", err.Error(), path+" cannot be read: not a regular file; check the file and its folder, and try again")
}

func TestTheHookCommandSurvivesAnyPath(t *testing.T) {
	w := newWorld(t)
	w.Script = w.write(`it's $HOME "x"/hook`, "#!/bin/sh", `echo "$@"`)
	out, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", w.command("claude")).Output()
	must(t, err)
	same(t, "arguments", string(out), "claude\n")
}

func TestPanesGetThePluginsBesideTheUsersOwn(t *testing.T) {
	w := newWorld(t)
	env, err := w.PaneEnv([]string{
		"CLAUDE_CODE_PLUGIN_DIRS=/mine:/outer/plugins/paneward-claude", "CLAUDE_CODE_DISABLE_AGENT_VIEW=0",
		`OPENCODE_CONFIG_CONTENT={"model":"m","plugin":["mine"]}`,
		"CLAUDECODE=1", "QWEN_CODE_NO_RELAUNCH=true", "QWEN_CODE_SYSTEM_DEFAULTS_PATH=/outer/plugins/paneward-qwen.json",
	})
	must(t, err)
	want := vars{
		"CLAUDE_CODE_PLUGIN_DIRS": "/mine:" + w.StateDir + "/plugins/paneward-claude", "CLAUDE_CODE_DISABLE_AGENT_VIEW": "0",
		"CODEX_EXEC_SERVER_URL": "", "FORCE_HYPERLINK": "1",
		"OPENCODE_CONFIG_CONTENT":        `{"model":"m","plugin":["mine","` + opencode{}.address(w.Host, agent("opencode")) + `"]}`,
		"KILO_CONFIG_CONTENT":            `{"plugin":["` + opencode{}.address(w.Host, agent("kilo")) + `"]}`,
		"QWEN_CODE_SYSTEM_DEFAULTS_PATH": w.StateDir + "/plugins/paneward-qwen.json",
		givenVar:                         "FORCE_HYPERLINK CLAUDE_CODE_PLUGIN_DIRS CODEX_EXEC_SERVER_URL OPENCODE_CONFIG_CONTENT QWEN_CODE_SYSTEM_DEFAULTS_PATH KILO_CONFIG_CONTENT",
	}
	same(t, "environment", parseVars(env), want)

	hooks := filepath.Join(w.StateDir, "/plugins/paneward-claude", "hooks", "hooks.json")
	before := orZero(os.Stat(hooks))
	same(t, "environment again", parseVars(orZero(w.PaneEnv(env))), want)
	same(t, "plugin untouched", os.SameFile(before, orZero(os.Stat(hooks))), true)
	same(t, "agent view", parseVars(orZero(w.PaneEnv(nil)))["CLAUDE_CODE_DISABLE_AGENT_VIEW"], "1")
}

// After the state folder was removed, a new pane and the server's mending may both write the plugins.
func TestPanesThatStartTogetherAllGetThePlugins(t *testing.T) {
	w := newWorld(t)
	var started sync.WaitGroup
	for range 8 {
		started.Go(func() {
			if env, err := w.PaneEnv(nil); err != nil || parseVars(env)[claudePluginVar] == "" {
				t.Errorf("got %q, %v", env, err)
			}
		})
	}
	started.Wait()
}

func TestASpoiltPluginIsWrittenAnew(t *testing.T) {
	w := newWorld(t)
	path := w.write(w.pluginPath(agent("opencode"), ".js"), "spoilt")
	must(t, os.Chmod(path, 0))
	_, err := w.PaneEnv(nil)
	must(t, err)
	same(t, "mode", orZero(os.Stat(path)).Mode(), 0o600)
	same(t, "text", string(readSmall(path)), string(w.scriptFile(agent("opencode"), opencodeSource)))
}

func TestOnePluginThatCannotBeWrittenLeavesTheOthers(t *testing.T) {
	w := newWorld(t)
	w.write(w.pluginPath(agent("claude"), "/hooks"), "a file in the way")
	env, err := w.PaneEnv(nil)
	got := parseVars(env)
	if err == nil || !strings.Contains(err.Error(), "Claude Code") || got[claudePluginVar] != "" || got["OPENCODE_CONFIG_CONTENT"] == "" {
		t.Errorf("got %q, %v", env, err)
	}
}

func TestAnUnwritableStateFolderStillGivesAnEnvironment(t *testing.T) {
	w := newWorld(t)
	w.write(w.StateDir, "a file in the way")
	env, err := w.PaneEnv([]string{"A=b"})
	if got := parseVars(env); err == nil || got["A"] != "b" || got[claudePluginVar] != "" {
		t.Errorf("got %q, %v", env, err)
	}
}
