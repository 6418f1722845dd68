package login

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"syscall"

	"github.com/paneward/paneward/pane/posix"
)

// copiers are the programs that fill a desktop's clipboard, the best first.
var copiers = []struct {
	argv []string
	// display is the variable that shows that its desktop is there.
	display string
	env     []string
}{
	{argv: []string{"pbcopy"}, env: []string{"LC_ALL=en_US.UTF-8"}}, // in another locale it garbles what is not ASCII
	{argv: []string{"wl-copy", "--type", "text/plain;charset=utf-8"}, display: "WAYLAND_DISPLAY"},
	{argv: []string{"xclip", "-selection", "clipboard"}, display: "DISPLAY"},
	{argv: []string{"xsel", "--input", "--clipboard"}, display: "DISPLAY"},
}

// Copy puts text on the clipboard of the desktop that env belongs to, for the terminals
// that ignore OSC 52. Over ssh it does nothing, as that clipboard is not the user's.
func Copy(env []string, text []byte) error {
	if OverSSH(env) {
		return nil
	}
	for _, c := range copiers {
		path, found := posix.LookPath(c.argv[0], env)
		if !found || c.display != "" && posix.Getenv(env, c.display) == "" {
			continue
		}
		if err := feed(path, c.argv[1:], slices.Concat(env, c.env), text); err != nil {
			return fmt.Errorf("copy with %s: %w", path, err)
		}
		break
	}
	return nil
}

// feed gives the program no pipe to write to and a session of its own: on X and
// Wayland it leaves a child behind, which holds the text after the terminal has closed.
func feed(path string, args, env []string, text []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.WaitDelay = env, "/", bytes.NewReader(text), patience
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}
