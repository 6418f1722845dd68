package machine

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// Run implements Machine.
func (*System) Run(ctx context.Context, host hooks.Host, argv []string) error {
	path, found := posix.LookPath(argv[0], host.Env)
	if !found {
		return fmt.Errorf("%s is not a program on PATH", argv[0])
	}
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	cmd.Dir, cmd.Env = host.Home, host.Env
	return cmd.Run()
}
