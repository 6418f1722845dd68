// Package rcfiles runs a command in place of the user's shell, at the moment
// when that would show its first prompt: after its rc files and prompt hooks.
//
// Nothing is typed, so an rc file that reads input gets only the user's. An rc
// file may also start another shell, which drops any arguments of ours; that
// shell is reached through the variables that it reads at start-up.
package rcfiles

import (
	"embed"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

//go:embed all:scripts
var scripts embed.FS

// The variables that the scripts read. All start with commandVar.
const (
	commandVar = "PANEWARD_ENTRY"
	dirVar     = commandVar + "_DIR"
	scriptsVar = commandVar + "_SCRIPTS"
	ticketVar  = commandVar + "_TICKET"
	wasPrefix  = commandVar + "_WAS_"
)

// Entry is a command to run through a shell's start-up files.
type Entry struct {
	// Shell is the argv and Env the environment with which a pane starts its shell.
	Shell, Env []string
	// Dir is where the prompt hooks and the command run, wherever the rc files went.
	Dir     string
	Command []string
}

// Prepare returns the argv and environment to start in place of Shell and Env.
// It keeps its scripts under stateDir. If it can't write there, only a shell
// that an rc file starts goes without the command. The command must call Leave.
func (e Entry) Prepare(stateDir string) (argv, env []string) {
	argv, env = e.direct()
	folder := filepath.Join(stateDir, "shell")
	ticket, err := install(folder)
	if err != nil {
		return argv, env
	}
	if len(e.Shell) == 1 && filepath.Base(e.Shell[0]) == "bash" {
		// With -c, the usual `[ -z "$BASH_EXECUTION_STRING" ] && exec fish` would not reach the user's fish.
		argv = []string{e.Shell[0], "--rcfile", filepath.Join(folder, "bashrc"), "-i"}
	}
	return argv, lead(append(env, scriptsVar+"="+folder, ticketVar+"="+ticket), e.Shell[0], folder, ticket)
}

// direct has the shell itself run the command, which needs no file.
func (e Entry) direct() (argv, env []string) {
	words := make([]string, len(e.Command))
	for i, word := range e.Command {
		words[i] = posix.Quote(word)
	}
	line := strings.Join(words, " ")
	env = append(slices.DeleteFunc(slices.Clone(e.Env), isOurs), commandVar+"="+line, dirVar+"="+e.Dir)

	name, shell := filepath.Base(e.Shell[0]), e.Shell
	if name == "csh" || name == "tcsh" { // they take -l only alone
		shell = shell[:1]
	}
	code, err := scripts.ReadFile("scripts/enter." + name)
	if err != nil {
		code = []byte("exec " + line)
	}
	return slices.Concat(shell, []string{"-i", "-c", string(code)}), env
}

func isOurs(entry string) bool { return strings.HasPrefix(entry, commandVar) }
