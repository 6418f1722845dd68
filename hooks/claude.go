package hooks

import (
	"cmp"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

type claude struct{}

func (claude) archive(described files) archive { return claudeStore{described} }

func (claude) interpret(s signal, c hookContext) signal {
	s.shared = c.env["CLAUDE_JOB_DIR"] != "" && c.env["CLAUDE_CODE_SESSION_ATTENDED"] != "1"
	// Copilot runs these hooks too, and its payloads are just like Claude's.
	foreign := (c.run == nil || c.run.presumed) && c.env["COPILOT_CLI"] != ""
	printing := !s.shared && strings.HasPrefix(c.env["CLAUDE_CODE_ENTRYPOINT"], "sdk") // a pipe brings that on without any flag
	if foreign || printing {
		return signal{}
	}
	return s
}

const claudeBypass = "bypassPermissions"

func (c claude) reopen(a *Agent, launch journal.Launch, last Choices, kept options) Resume {
	const known words = "default manual auto acceptEdits plan dontAsk bypassPermissions"
	if last.Mode != "" && last.Mode != claudeBypass && a.bypasses(kept) {
		// --allow-dangerously-skip-permissions is no stand-in: with it, plan mode asks for nothing.
		kept = kept.drop("--dangerously-skip-permissions --permission-mode")
	}
	sameMode := last.Mode == "default" && kept.value("--permission-mode") == "manual"
	if known.has(last.Mode) && !sameMode && !a.bypasses(kept) {
		kept = kept.set("--permission-mode", last.Mode)
	}
	// Unless it is told a model, Claude restores the last one by itself.
	if asked := cmp.Or(kept.value("--model"), launch.Env["ANTHROPIC_MODEL"]); last.Model != "" && !c.mayMean(asked, last.Model) {
		kept = kept.set("--model", last.Model)
	}
	kept = kept.update("--effort", last.Effort)
	return Resume{Flags: kept.words(), Bypass: a.bypasses(kept)}
}

// mayMean reports whether a model's name or alias, such as sonnet[1m], could stand for the id.
func (claude) mayMean(name, id string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), "[")
	return words("default best opusplan").has(name) || strings.Contains(strings.ToLower(id), name)
}

// shownMode reads the footer, which is under the prompt's box: "⏸ plan mode on".
func (claude) shownMode(rows []string, granted bool) string {
	modes := map[string]string{
		"manual mode": "default", "plan mode": "plan", "accept edits": "acceptEdits", "auto mode": "auto", "don't ask": "dontAsk",
	}
	if granted {
		modes["bypass permissions"] = claudeBypass
	}
	mode := ""
	for _, row := range slices.Backward(rows) {
		if isRule(row) {
			return mode
		}
		if text := strings.TrimLeft(row, " "); mode == "" && (strings.HasPrefix(text, "⏸") || strings.HasPrefix(text, "⏵")) {
			label, _, _ := strings.Cut(strings.TrimLeft(text, "⏸⏵ "), " on")
			mode = modes[label]
		}
	}
	return ""
}

func (claude) settingsFiles(_ *Agent, root string, launch journal.Launch, _ options) (chosen []string, usual string) {
	chosen = []string{".claude/settings.json", ".claude/settings.local.json"}
	if launch.Env["CLAUDE_CONFIG_DIR"] != "" {
		chosen = append(chosen, filepath.Join(root, "settings.json"))
	}
	return chosen, ""
}

const claudePluginVar = "CLAUDE_CODE_PLUGIN_DIRS"

//go:embed skill.md
var claudeSkill []byte

func (claude) files(h Host, a *Agent) map[string][]byte {
	const manifest = `{"name": "paneward", "description": "Tells paneward which conversation runs in which pane"}` + "\n"
	return map[string][]byte{
		h.pluginPath(a, "/.claude-plugin/plugin.json"): []byte(manifest),
		h.pluginPath(a, "/skills/panes/SKILL.md"):      claudeSkill,
		h.pluginPath(a, "/hooks/hooks.json"):           orZero(h.jsonHooks(a).add(nil)),
	}
}

func (claude) plug(h Host, a *Agent, env []string) ([]string, error) {
	dir := h.pluginPath(a, "")
	if strings.ContainsRune(dir, filepath.ListSeparator) {
		return env, errors.New("the state folder's path has a colon: run `paneward hooks install claude` instead")
	}
	// The plugin of a paneward that this one was started from goes too.
	dirs := slices.DeleteFunc(filepath.SplitList(parseVars(env)[claudePluginVar]), func(d string) bool {
		return d == "" || strings.HasSuffix(d, pluginName(a, ""))
	})
	return withVar(env, claudePluginVar, strings.Join(append(dirs, dir), string(filepath.ListSeparator))), nil
}

func (c claude) observe(h Host, r *run, seen observation) observation {
	root := r.agent.home(h.Home, r.env)
	seen.plugged = slices.Contains(filepath.SplitList(r.env[claudePluginVar]), h.pluginPath(r.agent, ""))
	seen.obstacle = cmp.Or(seen.obstacle, c.obstacle(root, h.processes().cwd(r.inner().ID.PID), r.command.options))
	// This spares each look a search of all projects.
	seen.transcript = filepath.Join(root, "projects", claudeFolderName(seen.about.First("cwd")), seen.id+".jsonl")
	return seen
}

func (claude) obstacle(root, dir string, flags options) string {
	given := flags.value("--settings")
	for _, source := range []string{ // the first that has a say wins
		given, ".claude/settings.local.json", ".claude/settings.json", filepath.Join(root, "settings.json"),
	} {
		var settings struct{ DisableAllHooks *bool }
		if payload(source).into(&settings) {
			source = "--settings"
		} else {
			readJSON(absolute(dir, source), &settings)
		}
		if off := settings.DisableAllHooks; off != nil {
			if *off {
				return "disableAllHooks is set in " + source + ": remove it and restart Claude Code"
			}
			break
		}
	}
	return ""
}
