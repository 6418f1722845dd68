package rcfiles

import (
	"fmt"
	"os"
	"syscall"

	"github.com/paneward/paneward/pane/posix"
)

// ExecCommand is the hidden command that calls Exec with its arguments.
const ExecCommand = "exec-entry"

// Exec is the Command of an Entry for a program that does not know to call Leave.
// It becomes that program, or returns why it cannot.
func Exec(argv []string) error {
	Leave()
	path, found := posix.LookPath(argv[0], os.Environ())
	if !found {
		return fmt.Errorf("cannot run %s: there is no such program on the PATH that your shell sets", argv[0])
	}
	err := syscall.Exec(path, argv, os.Environ())
	if err == syscall.ENOEXEC {
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, argv[1:]...), os.Environ()) // a script with no #! line
	}
	return fmt.Errorf("cannot run %s: %w", argv[0], err)
}
