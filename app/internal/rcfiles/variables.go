package rcfiles

import (
	"cmp"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/paneward/paneward/pane/posix"
)

const defaultDataDirs = "/usr/local/share:/usr/share"

// lead points each shell's start-up at the scripts in folder, and notes what the variables were.
func lead(env []string, shell, folder, ticket string) []string {
	set := func(name, value string) {
		if was := posix.Getenv(env, name); was != "" {
			env = append(env, wasPrefix+name+"="+was)
		}
		env = append(slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }), name+"="+value)
	}
	set("ZDOTDIR", folder)
	// Projects use ENV for "dev" or "production", so it is taken only from those who use it for sh.
	if strings.Contains(posix.Getenv(env, "ENV"), "/") || !slices.Contains([]string{"bash", "zsh", "fish"}, filepath.Base(shell)) {
		set("ENV", shrc)
	}
	if !strings.ContainsAny(folder, ":?%") {
		set("XDG_DATA_DIRS", folder+":"+cmp.Or(posix.Getenv(env, "XDG_DATA_DIRS"), defaultDataDirs))
		// No variable names bash's rc file, and that file usually assigns PROMPT_COMMAND.
		// But bash checks for mail just before each prompt, and expands the message.
		set("MAILPATH", ticket+mailMessage)
		set("MAILCHECK", "0")
	}
	return env
}

const (
	shrc        = "${" + scriptsVar + "}/shrc"
	mailMessage = `?$(. "$` + scriptsVar + `/enter.bash" <>/dev/tty >&0 2>&0)`
)

// Leave takes what Prepare added out of this process's environment, keeping
// what rc files have changed since. It reports whether there was anything.
func Leave() bool {
	if os.Getenv(commandVar) == "" {
		return false
	}
	if folder, ticket := os.Getenv(scriptsVar), os.Getenv(ticketVar); folder != "" {
		_ = os.Remove(ticket) // it may have expired
		putBack("ZDOTDIR", folder)
		putBack("ENV", shrc)
		putBack("MAILPATH", ticket+mailMessage)
		putBack("MAILCHECK", "0")
		putBack("XDG_DATA_DIRS", folder+":"+defaultDataDirs)
		if dirs := os.Getenv("XDG_DATA_DIRS"); dirs != "" {
			_ = os.Setenv("XDG_DATA_DIRS", strings.Replace(dirs, folder+":", "", 1))
		}
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); isOurs(name) {
			_ = os.Unsetenv(name)
		}
	}
	// A command that bash started from the mail message (see lead) has these signals ignored, and the agent would
	// inherit that and never stop for Ctrl-Z. A signal that has a handler goes back to its default in a new program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	return true
}

// putBack gives a variable its old value, unless an rc file has given it a new one.
func putBack(name, ours string) {
	switch was := os.Getenv(wasPrefix + name); {
	case os.Getenv(name) != ours:
	case was == "":
		_ = os.Unsetenv(name)
	default:
		_ = os.Setenv(name, was)
	}
}
