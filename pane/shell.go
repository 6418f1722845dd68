package pane

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// Shell returns the path of the shell for a pane: the configured one, else
// env's SHELL, else the account's, else /bin/sh. It passes over any that is
// missing or is paneward itself, which may well be the login shell. The caller
// should put the result in the pane's SHELL for the same reason.
func Shell(configured string, env []string) string {
	for _, name := range []string{configured, posix.Getenv(env, "SHELL")} {
		if path, ok := usableShell(name, env); ok {
			return path
		}
	}
	if path, ok := usableShell(accountShell(), env); ok {
		return path
	}
	return "/bin/sh"
}

func usableShell(name string, env []string) (string, bool) {
	path, ok := findProgram(name, env)
	return path, ok && !isPaneward(path)
}

// isPaneward knows this binary under any name, and other copies by theirs.
func isPaneward(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	if filepath.Base(path) == "paneward" || filepath.Base(target) == "paneward" {
		return true
	}
	self, _ := os.Executable()
	ours, _ := os.Stat(self)
	theirs, _ := os.Stat(path)
	return os.SameFile(ours, theirs)
}

// passwdShell finds a user's shell in lines of the passwd format, BSD's included.
func passwdShell(passwd, uid string) string {
	for line := range strings.Lines(passwd) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) >= 7 && fields[2] == uid {
			return fields[len(fields)-1]
		}
	}
	return ""
}
