package pane

import (
	"slices"
	"strings"
)

// The variables that tell a process which pane it is in, and on which terminal.
const (
	IDVar  = "PANEWARD_PANE"
	TTYVar = "PANEWARD_TTY"
)

// FromVar tells a process that is in no pane, such as a popup's, which pane it was started from.
const FromVar = "PANEWARD_FROM_PANE"

// foreignVars would tell a pane's programs that they run somewhere they do not.
// A name that ends in * is a prefix.
var foreignVars = []string{
	// Another multiplexer, or another paneward's pane.
	"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
	"CMUX_*", "SUPERSET_PANE_ID", "SUPERSET_TAB_ID", TTYVar, FromVar,
	// The outer terminal.
	"TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "TERM_FEATURES", "TERMCAP", "TERMINAL_EMULATOR", "COLUMNS", "LINES",
	"WINDOWID", "LC_TERMINAL", "LC_TERMINAL_VERSION", "ITERM_*", "VTE_VERSION", "XTERM_VERSION", "WT_SESSION", "WT_PROFILE_ID",
	"KITTY_WINDOW_ID", "KITTY_PID", "KITTY_LISTEN_ON", "KITTY_PUBLIC_KEY", "KITTY_INSTALLATION_DIR", "KITTY_SHELL_INTEGRATION",
	"WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "WEZTERM_EXECUTABLE*", "GHOSTTY_*", "ALACRITTY_*", "KONSOLE_*",
	"GNOME_TERMINAL_*", "TILIX_ID", "TERMINATOR_*",
	// The shell that launched us, and what a launcher tells the server.
	"SHLVL", "OLDPWD", "_", "PANEWARD_LAUNCHED",
}

// Environ returns the environment of pane id: base, less the marks of agents,
// multiplexers and the outer terminal, plus our own, plus extra (KEY=value).
func Environ(base []string, id string, extra ...string) []string {
	env := slices.DeleteFunc(slices.Clone(base), isForeign)
	env = setVars(env, "TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=paneward", IDVar+"="+id)
	return setVars(env, extra...)
}

func isForeign(entry string) bool {
	name := varName(entry)
	return slices.Contains(promisedMarks, name) || slices.ContainsFunc(foreignVars, func(foreign string) bool {
		prefix, isPrefix := strings.CutSuffix(foreign, "*")
		return name == foreign || isPrefix && strings.HasPrefix(name, prefix)
	})
}

func varName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// setVars returns a copy of env in which each entry replaces any of its name.
func setVars(env []string, entries ...string) []string {
	env = slices.Clone(env)
	for _, entry := range entries {
		env = append(slices.DeleteFunc(env, func(old string) bool { return varName(old) == varName(entry) }), entry)
	}
	return env
}
