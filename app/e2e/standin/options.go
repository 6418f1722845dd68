package main

import (
	"slices"
	"strings"
)

// options are the flags that change what the stand-in does. It accepts and
// ignores the rest.
type options struct {
	resume, sessionID string
	title, mode       string
	settings          string // of several, only the last counts
	pluginDirs        []string
	overrides         []string // Codex's -c
	fork, bare, print bool
	prompt            string
}

var (
	// Ignored flags whose values must not be taken for a prompt.
	valueFlags = strings.Fields(`--model -m --effort --agent --agents --fallback-model --setting-sources
		--system-prompt --append-system-prompt --debug-file --profile -s --sandbox -a -C --enable --disable`)
	listFlags = strings.Fields(`--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools
		--tools --mcp-config --betas --include-directories`)
)

func parseOptions(agent string, args []string) options {
	var o options
	for len(args) > 0 {
		flag := args[0]
		args = args[1:]
		if name, inline, ok := strings.Cut(flag, "="); ok && strings.HasPrefix(flag, "--") {
			flag, args = name, append([]string{inline}, args...)
		}
		value := func() string {
			if len(args) == 0 {
				fatal(1, "error: option '%s' argument missing", flag)
			}
			v := args[0]
			args = args[1:]
			return v
		}
		if agent == "codex" {
			flag = codexSpelling(flag)
		}
		switch flag {
		case "--resume", "-r":
			o.resume = value()
		case "--session-id":
			o.sessionID = value()
		case "--name", "-n":
			o.title = value()
		case "--permission-mode", "--approval-mode":
			o.mode = value()
		case "--dangerously-skip-permissions", "--dangerously-bypass-approvals-and-sandbox", "--yolo":
			o.mode = bypass
		case "--settings":
			o.settings = value()
		case "--plugin-dir":
			o.pluginDirs = append(o.pluginDirs, value())
		case "--config":
			o.overrides = append(o.overrides, value())
		case "--fork-session":
			o.fork = true
		case "--bare", "--safe-mode":
			o.bare = true
		case "--print", "-p":
			o.print = true
		default:
			switch {
			case slices.Contains(valueFlags, flag):
				value()
			case slices.Contains(listFlags, flag):
				for len(args) > 0 && !strings.HasPrefix(args[0], "-") {
					value()
				}
			case !strings.HasPrefix(flag, "-"):
				o.prompt = flag
			}
		}
	}
	return o
}

func codexSpelling(arg string) string {
	switch arg {
	case "resume":
		return "--resume"
	case "exec":
		return "--print"
	case "-c":
		return "--config"
	case "-p":
		return "--profile"
	}
	return arg
}
