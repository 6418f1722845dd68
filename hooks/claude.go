package hooks

import (
	"cmp"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
)

type claude struct{}

var _ plugin = claude{}

func newClaude() *Agent {
	return &Agent{
		Name: "claude", Title: "Claude Code", Executable: "claude", Greets: true, dialect: claude{},
		paths:    "/@anthropic-ai/claude-code/cli.js /share/claude/versions/",
		nameFlag: "--name",
		hookMark: "CLAUDE_CODE_ENTRYPOINT",
		reports:  true,
		signs: []sign{
			{status: Blocked, screen: `\n +❯ (?:\d\. |No, exit).*(?:\n .*)*\n .*(?i:esc to cancel).*$`},
			{status: Working, screen: `\n[·✢✳✶✻✽*] \S+….*(?:\n .*){0,4}\n─+\n❯.*(?:\n .*)*\n─+(?:\n .*)*$`},
			{status: Working, screen: `\n─+(?:\n .*)*\n .*esc to interr.*$`},
			{status: Idle, screen: `\n─+\n❯.?\n─+(?:\n .*)*\n .*(?:for shortcuts|to cycle\))[^…\n]*$`},
		},
		storeEnv: "CLAUDE_CONFIG_DIR",
		otherEnv: `ANTHROPIC_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL
			ANTHROPIC_DEFAULT_HAIKU_MODEL CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX AWS_PROFILE AWS_REGION
			ANTHROPIC_VERTEX_PROJECT_ID CLOUD_ML_REGION CLAUDE_CODE_USE_FOUNDRY`,
		routing: routing{
			endpointEnv: `ANTHROPIC_BASE_URL ANTHROPIC_BEDROCK_BASE_URL ANTHROPIC_VERTEX_BASE_URL ANTHROPIC_FOUNDRY_BASE_URL
				ANTHROPIC_FOUNDRY_RESOURCE`,
			credentialEnv: `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN
				AWS_BEARER_TOKEN_BEDROCK ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN`,
			settingFlags: "--settings", endpointKeys: "_BASE_URL", credentialFlags: "--settings",
		},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, `--model --effort --agent --agents --fallback-model --setting-sources --system-prompt
					--append-system-prompt --system-prompt-snapshot --autocompact --debug-file --plugin-dir --plugin-url
					--remote-control-session-name-prefix --permission-mode --permission-prompts --input-format --output-format
					--json-schema --max-budget-usd`},
				{list, replay, `--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --betas
					--channels --dangerously-load-development-channels`},
				{none, replay, `--dangerously-skip-permissions --allow-dangerously-skip-permissions --strict-mcp-config
					--restricted --bare --safe-mode --verbose --ide --chrome --no-chrome --brief --disable-slash-commands
					--ax-screen-reader --exclude-dynamic-system-prompt-sections --allow-account-switch --forward-subagent-text
					--include-hook-events --include-partial-messages --no-session-persistence --replay-user-messages`},
				{optional, replay, "-d --debug --prompt-suggestions --remote-control"},
				{one, replayFile, "--settings --system-prompt-file --append-system-prompt-file"},
				{list, replayFile, "--mcp-config"},
				{none, forget, "-c --continue --tmux"},
				{one, forget, "-n --name"},
				{list, forget, "--file"},
				{optional, forget, "-w --worktree --from-pr --teleport"},
				{optional, selects, "-r --resume --session-id"},
				{none, forks, "--fork-session"},
				{none, batch, "-p --print --bg --background --cloud --environment --desktop -h --help -v --version"},
			},
			commands: `accept-program agents attach auth auto-mode daemon doctor gateway import install logs mcp plugin
				plugins purge respawn rm setup-token stop kill ultrareview update upgrade`,
		},
	}
}

func (claude) root(home string, env vars) string {
	return env.folder("CLAUDE_CONFIG_DIR", home, ".claude")
}

func (claude) readPayload(p payload, c hookContext) signal {
	var e struct {
		common
		toolCall
		Cursor string `json:"cursor_version"`
		Grok   string `json:"hookEventName"`
		Model  string
		Effort struct{ Level string }
	}
	// Cursor, Copilot and Grok run the hooks in Claude's settings too.
	foreign := (c.run == nil || c.run.presumed) && c.env["COPILOT_CLI"] != ""
	if !p.into(&e) || e.Cursor != "" || e.Grok != "" || foreign {
		return signal{}
	}
	var s signal
	switch e.Event {
	case "SessionStart":
		s = e.means(journal.Started, Idle)
		if e.Source == "compact" {
			s = e.means(journal.Active, "")
		}
	case "UserPromptSubmit":
		s = e.means(journal.Prompted, Working)
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		s = e.means(journal.Active, Working)
	case "PermissionRequest":
		s = e.means(journal.Active, Blocked)
		s.question = e.question()
	case "Stop":
		s = e.means(journal.Active, Idle)
	case "StopFailure":
		s = e.means(journal.Active, Idle)
		s.failure = e.Reply
	case "Notification":
		s = e.means(journal.Active, notified(e.Notification))
	case "SessionEnd":
		switch e.Reason {
		case "prompt_input_exit", "logout", "clear", "resume":
			s = e.means(journal.Quit, "")
		case "other":
			s = e.means(journal.Gasp, "")
		default:
			s = e.means(journal.Farewell, "")
		}
	default:
		s = e.means(journal.Active, "")
	}
	s.model, s.effort = e.Model, e.Effort.Level
	s.shared = c.env["CLAUDE_JOB_DIR"] != "" && c.env["CLAUDE_CODE_SESSION_ATTENDED"] != "1"
	if !s.shared && strings.HasPrefix(c.env["CLAUDE_CODE_ENTRYPOINT"], "sdk") {
		return signal{} // print mode, which a pipe brings on without any flag
	}
	return s
}

func notified(kind string) Status {
	switch kind {
	case "permission_prompt", "elicitation_dialog":
		return Blocked
	case "idle_prompt":
		return Idle
	default:
		return ""
	}
}

const claudeBypass = "bypassPermissions"

func (c claude) reopen(id string, launch journal.Launch, last Choices, kept options) Resume {
	const known words = "default manual auto acceptEdits plan dontAsk bypassPermissions"
	if last.Mode != "" && last.Mode != claudeBypass && c.bypasses(kept) {
		// --allow-dangerously-skip-permissions is no stand-in: with it, plan mode asks for nothing.
		kept = kept.drop("--dangerously-skip-permissions --permission-mode")
	}
	sameMode := last.Mode == "default" && kept.value("--permission-mode") == "manual"
	if known.has(last.Mode) && !sameMode && !c.bypasses(kept) {
		kept = kept.set("--permission-mode", last.Mode)
	}
	// Unless it is told a model, Claude restores the last one by itself.
	if asked := cmp.Or(kept.value("--model"), launch.Env["ANTHROPIC_MODEL"]); last.Model != "" && !c.mayMean(asked, last.Model) {
		kept = kept.set("--model", last.Model)
	}
	kept = kept.update("--effort", last.Effort)
	return Resume{Selector: []string{"--resume", id}, Flags: kept.words(), Bypass: c.bypasses(kept)}
}

// mayMean reports whether a model's name or alias, such as sonnet[1m], could stand for the id.
func (claude) mayMean(name, id string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), "[")
	return words("default best opusplan").has(name) || strings.Contains(strings.ToLower(id), name)
}

func (claude) bypasses(flags options) bool {
	return flags.has("--dangerously-skip-permissions") || flags.value("--permission-mode") == claudeBypass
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

func (claude) settingsFiles(root string, launch journal.Launch, _ options) (chosen []string, usual string) {
	chosen = []string{".claude/settings.json", ".claude/settings.local.json"}
	if launch.Env["CLAUDE_CONFIG_DIR"] != "" {
		chosen = append(chosen, filepath.Join(root, "settings.json"))
	}
	return chosen, ""
}

const (
	claudePluginVar    = "CLAUDE_CODE_PLUGIN_DIRS"
	claudeAgentViewVar = "CLAUDE_CODE_DISABLE_AGENT_VIEW"
	claudePlugin       = "/plugins/paneward-claude"
)

//go:embed skill.md
var claudeSkill []byte

func (claude) hooks(h Host) jsonHooks {
	return jsonHooks{
		events:  "SessionStart UserPromptSubmit PermissionRequest PostToolUse Notification Stop StopFailure SessionEnd",
		command: h.command("claude"), entry: groupedEntry,
	}
}

func (c claude) wiring(h Host, env vars) wiring {
	return wiring{
		path: filepath.Join(c.root(h.Home, env), "settings.json"), editor: c.hooks(h),
		automatic: true, note: "needed only outside paneward, as in tmux",
	}
}

func (c claude) plug(h Host, env []string) ([]string, error) {
	// The agent view would move a conversation out of its pane, into a daemon.
	env = withDefault(env, claudeAgentViewVar, "1")
	// It makes links of paths only in terminals that it knows by name.
	env = withDefault(env, "FORCE_HYPERLINK", "1")
	dir := filepath.Join(h.StateDir, claudePlugin)
	if strings.ContainsRune(dir, filepath.ListSeparator) {
		return env, errors.New("the state folder's path has a colon: run `paneward hooks install claude` instead")
	}
	manifest := `{"name": "paneward", "description": "Tells paneward which conversation runs in which pane"}` + "\n"
	if err := errors.Join(
		refresh(filepath.Join(dir, ".claude-plugin", "plugin.json"), []byte(manifest)),
		refresh(filepath.Join(dir, "skills", "panes", "SKILL.md"), claudeSkill),
		refresh(filepath.Join(dir, "hooks", "hooks.json"), orZero(c.hooks(h).add(nil))),
	); err != nil {
		return env, err
	}
	// The plugin of a paneward that this one was started from goes too.
	dirs := slices.DeleteFunc(filepath.SplitList(parseVars(env)[claudePluginVar]), func(d string) bool {
		return d == "" || strings.HasSuffix(d, claudePlugin)
	})
	return withVar(env, claudePluginVar, strings.Join(append(dirs, dir), string(filepath.ListSeparator))), nil
}

func (c claude) observe(h Host, r *run) observation {
	root, p := c.root(h.Home, r.env), r.inner()
	seen := observation{
		plugged:  slices.Contains(filepath.SplitList(r.env[claudePluginVar]), filepath.Join(h.StateDir, claudePlugin)),
		obstacle: c.obstacle(root, h.processes().cwd(p.ID.PID), r.command.options),
	}
	var live struct {
		SessionID, Cwd, ProcStart string
		StartedAt                 int64
	}
	file := filepath.Join(root, "sessions", strconv.Itoa(p.ID.PID)+".json")
	readJSON(file, &live)
	if live.ProcStart == strconv.FormatUint(p.ID.Start, 10) || p.since(time.UnixMilli(live.StartedAt)) {
		seen.id, seen.file = live.SessionID, file
		seen.transcript = filepath.Join(root, "projects", c.folderName(live.Cwd), seen.id+".jsonl")
	}
	return seen
}

func (claude) obstacle(root, dir string, flags options) string {
	if flag, ok := flags.last("--bare --safe-mode"); ok {
		return flag.name + " turns hooks off: start Claude Code without it"
	}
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
