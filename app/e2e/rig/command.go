package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Command is a program to run on a machine, with no terminal.
type Command struct {
	Argv  []string
	Stdin string
	Dir   string   // the project, if empty
	Env   []string // KEY=value, on top of the machine's
	// Orphan cuts the command off from the test's own ancestors, which a hook
	// would inspect, and among which there may be a real agent.
	Orphan bool
}

// Result is how a command ended. Code is -1 after a signal.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a paneward command that must succeed, and returns its output
// without the last newline.
func (m *Machine) Run(args ...string) string {
	m.t.Helper()
	return m.succeed(append([]string{"paneward"}, args...))
}

// Try runs a paneward command that may fail.
func (m *Machine) Try(args ...string) Result {
	m.t.Helper()
	return m.Exec(Command{Argv: append([]string{"paneward"}, args...)})
}

// Sh is Run for a line of shell.
func (m *Machine) Sh(line string) string {
	m.t.Helper()
	return m.succeed([]string{"sh", "-c", line})
}

// Hook runs `paneward hook` with no agent above it.
func (m *Machine) Hook(agent, payload string, env ...string) Result {
	m.t.Helper()
	return m.Exec(Command{Argv: []string{"paneward", "hook", agent}, Stdin: payload, Env: env, Orphan: true})
}

func (m *Machine) succeed(argv []string) string {
	m.t.Helper()
	r := m.Exec(Command{Argv: argv})
	if r.Code != 0 {
		m.t.Fatalf("%q exited with %d:\n%s%s", argv, r.Code, r.Stdout, r.Stderr)
	}
	return strings.TrimSuffix(r.Stdout, "\n")
}

// Exec runs a command to its end. Any goroutine may call it: a command that
// cannot run fails the test without stopping it.
func (m *Machine) Exec(c Command) Result {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := m.command(ctx, c)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	cmd.WaitDelay = Patience // a daemon that keeps its starter's output open is a bug

	run := runChild
	if c.Orphan {
		run = runOrphan
	}
	code, err := run(cmd)
	err = errors.Join(err, ctx.Err())
	if err != nil {
		m.t.Errorf("%q: %v", c.Argv, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}
}

// command finds the program as the machine would, and gives it a session of its own.
func (m *Machine) command(ctx context.Context, c Command) *exec.Cmd {
	path := c.Argv[0]
	if !strings.Contains(path, "/") {
		for _, dir := range filepath.SplitList(m.env["PATH"]) {
			path = filepath.Join(dir, c.Argv[0])
			if _, err := os.Stat(path); err == nil {
				break
			}
		}
	}
	cmd := exec.CommandContext(ctx, path)
	cmd.Args, cmd.Dir, cmd.Env = c.Argv, m.Project, append(m.environ(), c.Env...)
	if c.Dir != "" {
		cmd.Dir = m.Path(c.Dir)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func runChild(cmd *exec.Cmd) (int, error) {
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	if err != nil {
		return -1, err
	}
	return 0, nil
}

const orphanCommand = "rig-orphan"

// runOrphan runs cmd below a copy of the test program whose parent has gone.
// The exit code comes back through a pipe.
func runOrphan(cmd *exec.Cmd) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return -1, err
	}
	status, report, err := os.Pipe()
	if err != nil {
		return -1, err
	}
	defer status.Close()
	cmd.Args = append([]string{"sh", "-c", `exec 4<&0; "$0" ` + orphanCommand + ` $$ "$@" <&4 4<&- &`, self, cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles = "/bin/sh", []*os.File{report}
	err = cmd.Run()
	report.Close()
	if err != nil {
		return -1, err
	}
	code, err := io.ReadAll(status)
	if err != nil || len(code) == 0 { // a crash took it
		return -1, err
	}
	return strconv.Atoi(string(code))
}

// orphan is the other side of runOrphan. args are the parent's pid and the command.
func orphan(args []string) {
	for strconv.Itoa(os.Getppid()) == args[0] {
		time.Sleep(time.Millisecond)
	}
	syscall.CloseOnExec(3)
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	code, err := runChild(cmd)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	fmt.Fprint(os.NewFile(3, "status"), code)
	os.Exit(0)
}
