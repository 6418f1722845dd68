// Package login is about what belongs to one login of the user's, while the panes
// outlive it: the ssh agent, the clipboard, and the session that the keeper runs in.
//
// What a system offers is told by the programs on PATH, never by its name, so
// tests anywhere can play launchd or systemd with a script.
package login

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/paneward/paneward/pane/posix"
)

// patience bounds each run of one of the system's programs.
const patience = 3 * time.Second

var errAbsent = errors.New("it is not on PATH")

// OverSSH reports whether an environment is that of a remote login.
func OverSSH(env []string) bool {
	return posix.Getenv(env, "SSH_CONNECTION") != "" || posix.Getenv(env, "SSH_TTY") != ""
}

// ask runs a program from env's PATH, and returns what it printed. An error has that too.
func ask(env []string, program string, args ...string) (string, error) {
	path, found := posix.LookPath(program, env)
	if !found {
		return "", fmt.Errorf("%s: %w", program, errAbsent)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.WaitDelay = env, patience
	output, err := cmd.CombinedOutput()
	said := strings.TrimSpace(string(output))
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", program, args[0], err, said)
	}
	return said, nil
}
