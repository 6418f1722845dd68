package pane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
)

// Spec says what to run on a new PTY.
type Spec struct {
	Argv       []string // Argv[0] is looked up in Env's PATH
	Dir        string
	Env        []string // the whole environment; Start adds PANEWARD_TTY and PWD
	Cols, Rows int
	// CellWidth and CellHeight are in pixels, or 0 if unknown.
	CellWidth, CellHeight int
}

// Start runs a child of this process as the leader of a new session on a new PTY.
func Start(spec Spec) (Process, error) {
	path, err := spec.program()
	if err != nil {
		return nil, err
	}
	master, slave, err := openPTY(ptySize{spec.Cols, spec.Rows, spec.CellWidth, spec.CellHeight})
	if err != nil {
		return nil, fmt.Errorf("open a terminal for the pane: %w; close some panes, or raise the system's limit on PTYs or open files", err)
	}
	defer slave.Close()
	env := setVars(spec.Env, TTYVar+"="+slave.Name())
	if filepath.IsAbs(spec.Dir) {
		env = setVars(env, "PWD="+spec.Dir)
	}
	tty := slave.Fd()
	pid, err := syscall.ForkExec(path, spec.Argv, &syscall.ProcAttr{
		Dir:   spec.Dir,
		Env:   env,
		Files: []uintptr{tty, tty, tty},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	if err != nil {
		_ = master.Close()
		return nil, fmt.Errorf("start %q in %q: %w", path, spec.Dir, err)
	}
	c := &child{master: master, id: proc.ID{PID: pid}, tty: slave.Name(), done: make(chan struct{})}
	if info, err := proc.Lookup(pid); err == nil { // else it has exited already
		c.id = info.ID
	}
	go c.collect()
	return c, nil
}

// program finds the executable, and explains the failures that exec would
// report alike as "no such file or directory".
func (s Spec) program() (string, error) {
	if len(s.Argv) == 0 {
		return "", errors.New("no command to run")
	}
	if s.Dir != "" && !posix.IsDir(s.Dir) {
		return "", fmt.Errorf("the folder %q is missing; create it or choose another", s.Dir)
	}
	if strings.Contains(s.Argv[0], "/") {
		return s.Argv[0], nil
	}
	if path, ok := findProgram(s.Argv[0], s.Env); ok {
		return path, nil
	}
	return "", fmt.Errorf("%q is not on PATH; install it or give its full path", s.Argv[0])
}

// findProgram is exec.LookPath with the PATH of env instead of our own.
func findProgram(name string, env []string) (string, bool) {
	if filepath.IsAbs(name) {
		_, err := exec.LookPath(name)
		return name, err == nil
	}
	path := posix.Getenv(env, "PATH")
	if path == "" {
		path = "/usr/local/bin:/usr/bin:/bin"
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(found) {
			return found, true
		}
	}
	return "", false
}

// openPTY wraps the master anew, non-blocking: on the one that pty.Open
// returns, neither a deadline nor Close would end a Read.
func openPTY(size ptySize) (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		_ = slave.Close()
		return nil, nil, err
	}
	master = os.NewFile(uintptr(fd), "master of "+slave.Name())
	size.apply(master)
	// Without IUTF8, backspace in a line being read erases one byte of a character.
	if modes, err := unix.IoctlGetTermios(int(slave.Fd()), getTermios); err == nil {
		modes.Iflag |= unix.IUTF8
		_ = unix.IoctlSetTermios(int(slave.Fd()), setTermios, modes)
	}
	return master, slave, nil
}

// child is a Process whose parent we are.
type child struct {
	master *os.File
	id     proc.ID
	tty    string
	done   chan struct{}
	exit   Exit
	hangUp sync.Once
}

func (c *child) Master() *os.File      { return c.master }
func (c *child) ID() proc.ID           { return c.id }
func (c *child) TTY() string           { return c.tty }
func (c *child) Done() <-chan struct{} { return c.done }
func (c *child) Exit() Exit            { return c.exit }

func (c *child) HangUp() {
	c.hangUp.Do(func() {
		if proc.Alive(c.id) {
			go EndSessions(Grace, c.id)
		}
		_ = c.master.Close()
	})
}

// collect waits in the poller first, because wait4 would hold a thread for each pane.
func (c *child) collect() {
	defer close(c.done)
	_ = proc.Wait(context.Background(), c.id)
	var status syscall.WaitStatus
	_, err := syscall.Wait4(c.id.PID, &status, 0, nil)
	for errors.Is(err, syscall.EINTR) {
		_, err = syscall.Wait4(c.id.PID, &status, 0, nil)
	}
	switch {
	case err != nil:
		c.exit.Unknown = true
	case status.Signaled():
		c.exit.Signal = status.Signal()
	default:
		c.exit.Code = status.ExitStatus()
	}
}
