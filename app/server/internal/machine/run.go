package machine

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
)

// Run implements Machine.
func (*System) Run(ctx context.Context, host hooks.Host, argv []string) error {
	cmd, err := command(ctx, argv, host.Home, host.Env)
	if err != nil {
		return err
	}
	return cmd.Run()
}

// RunDetached implements Machine.
func (s *System) RunDetached(spec Spec) error {
	cmd, err := command(context.Background(), spec.Command, spec.Dir, s.environ(spec, pane.Shell(spec.Shell, spec.Host.Env)))
	if err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}

func command(ctx context.Context, argv []string, dir string, env []string) (*exec.Cmd, error) {
	name := argv[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	path, found := posix.LookPath(name, env)
	if !found {
		return nil, fmt.Errorf("%s is not a program on PATH", argv[0])
	}
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	cmd.Dir, cmd.Env = dir, env
	return cmd, nil
}
