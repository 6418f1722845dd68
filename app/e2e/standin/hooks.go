package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
)

// hookConfig is the shape that all four agents read.
type hookConfig struct {
	DisableAllHooks bool
	Hooks           map[string][]hookGroup
}

type hookGroup struct {
	Hooks []struct{ Command string }
	// Copilot's own files have no groups, only entries.
	Command, Bash string
}

// loadHooks returns the commands for each event. One that is configured
// twice runs once.
func (a *agent) loadHooks() map[string][]string {
	commands := map[string][]string{}
	for _, config := range a.hookConfigs() {
		if config.DisableAllHooks || a.bare {
			return nil
		}
		for event, groups := range config.Hooks {
			add := func(command string) {
				if command != "" && !slices.Contains(commands[event], command) {
					commands[event] = append(commands[event], command)
				}
			}
			for _, group := range groups {
				add(cmp.Or(group.Command, group.Bash))
				for _, hook := range group.Hooks {
					add(hook.Command)
				}
			}
		}
	}
	return commands
}

func (a *agent) hookConfigs() []hookConfig {
	var configs []hookConfig
	add := func(data []byte, unmarshal func([]byte, any) error) {
		var config hookConfig
		check(unmarshal(data, &config))
		configs = append(configs, config)
	}
	for _, pattern := range a.hookFiles {
		for _, path := range must(filepath.Glob(filepath.Join(a.config, pattern))) {
			add(must(os.ReadFile(path)), json.Unmarshal)
		}
	}
	plugins := a.pluginDirs
	if a.name == "claude" {
		plugins = append(plugins, filepath.SplitList(os.Getenv("CLAUDE_CODE_PLUGIN_DIRS"))...)
	}
	for _, dir := range plugins {
		data, err := os.ReadFile(filepath.Join(dir, "hooks", "hooks.json"))
		if err == nil && exists(filepath.Join(dir, ".claude-plugin", "plugin.json")) {
			add(bytes.ReplaceAll(data, []byte("${CLAUDE_PLUGIN_ROOT}"), []byte(dir)), json.Unmarshal)
		}
	}
	for _, override := range a.overrides {
		if strings.HasPrefix(override, "hooks.") {
			add([]byte(override), toml.Unmarshal)
		}
	}
	switch {
	case a.settings == "":
	case strings.HasPrefix(a.settings, "{"):
		add([]byte(a.settings), json.Unmarshal)
	case !exists(a.settings):
		fatal(1, "Error: Settings file not found: %s", a.settings)
	default:
		add(must(os.ReadFile(a.settings)), json.Unmarshal)
	}
	return configs
}

// payload is what a hook reads. fire fills in the first five fields.
type payload struct {
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path,omitempty"`
	Cwd        string `json:"cwd"`
	Timestamp  string `json:"timestamp,omitempty"`
	Event      string `json:"hook_event_name"`

	Source       string `json:"source,omitempty"`
	Reason       string `json:"reason,omitempty"`
	Mode         string `json:"permission_mode,omitempty"`
	Title        string `json:"session_title,omitempty"`
	Prompt       string `json:"prompt,omitempty"`
	Answer       string `json:"last_assistant_message,omitempty"`
	Tool         string `json:"tool_name,omitempty"`
	Notification string `json:"notification_type,omitempty"`
}

// fire runs an event's hooks and waits for them. A real agent would show a
// hook's failure and send its output to the model, so both go on the screen.
func (a *agent) fire(event string, p payload) {
	p.SessionID, p.Cwd, p.Event = a.id, a.dir, event
	if a.name != "copilot" || event == a.stopEvent {
		p.Transcript = cmp.Or(p.Transcript, a.transcript)
	}
	if a.defaultMode == "" {
		p.Mode, p.Timestamp = "", now()
	}
	for _, command := range a.hooks[event] {
		hook := a.shell(command)
		hook.SysProcAttr.Setsid = !a.hooksKeepTTY
		hook.Stdin = bytes.NewReader(must(json.Marshal(p)))
		if out, err := hook.CombinedOutput(); err != nil || len(out) > 0 {
			a.show("%s hook failed: %v %s", event, err, out)
		}
	}
}

// shell prepares a hook or a tool, with the variables that mark an agent's child.
func (a *agent) shell(command string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = a.dir, os.Environ(), &syscall.SysProcAttr{Setsid: true}
	switch a.name {
	case "claude":
		attended := "1"
		if a.print {
			attended = "0"
		}
		cmd.Env = append(cmd.Env, "CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", fmt.Sprint("CLAUDE_PID=", os.Getpid()),
			"CLAUDE_CODE_SESSION_ID="+a.id, "CLAUDE_PROJECT_DIR="+a.launchDir,
			"CLAUDE_CODE_ENTRYPOINT="+a.entrypoint(), "CLAUDE_CODE_SESSION_ATTENDED="+attended)
	case "copilot":
		cmd.Env = append(cmd.Env, "COPILOT_CLI=1")
	}
	return cmd
}

// tool is shell, with the variables that only tools get.
func (a *agent) tool(command string) *exec.Cmd {
	cmd := a.shell(command)
	switch a.name {
	case "codex":
		cmd.Env = append(cmd.Env, "CODEX_THREAD_ID="+a.id)
	case "gemini":
		cmd.Env = append(cmd.Env, "GEMINI_CLI=1")
	}
	return cmd
}
