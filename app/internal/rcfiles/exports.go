package rcfiles

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
)

const (
	exportsLimit = 10 * time.Second
	valueVar     = commandVar + "_VALUE"
)

// Exports reports whether the shell's start-up files give a variable the value
// that it has in e.Env. It starts the shell without the variable, on a terminal
// that nobody sees, so an rc file that waits for an answer is an error.
func (e Entry) Exports(stateDir, name string) (bool, error) {
	value := posix.Getenv(e.Env, name)
	e.Env = slices.DeleteFunc(slices.Clone(e.Env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	e.Command = []string{"/bin/sh", "-c", `[ "$` + name + `" = "$` + valueVar + `" ]; printf '\npaneward-verdict-%s\n' $?`}
	argv, env := e.Prepare(stateDir)
	defer os.Remove(posix.Getenv(env, ticketVar))

	shell, err := pane.Start(pane.Spec{Argv: argv, Dir: e.Dir, Env: append(env, valueVar+"="+value), Cols: 80, Rows: 24})
	if err != nil {
		return false, err
	}
	defer shell.HangUp()
	defer time.AfterFunc(exportsLimit, shell.HangUp).Stop()
	for lines := bufio.NewScanner(shell.Master()); lines.Scan(); {
		if _, status, found := strings.Cut(lines.Text(), "paneward-verdict-"); found && status != "" && status[0] != '%' {
			return status[0] == '0', nil
		}
	}
	return false, fmt.Errorf("%s did not get through its start-up files", e.Shell[0])
}
