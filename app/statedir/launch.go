package statedir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/internal/keepersocket"
	"github.com/paneward/paneward/pane/posix"
)

// The process that starts a server takes the server lock and hands it down,
// so two launches at once never start two. With the lock goes a pipe, on which
// the server says that it is ready, or why it cannot start. If a keeper is started
// beside it, the variable says so, and a socket to that one comes third.
const (
	launchedVar  = "PANEWARD_LAUNCHED"
	lockFD       = 3
	readyFD      = 4
	keeperFD     = 5
	besideKeeper = "with-keeper"
	readyWord    = "ready"

	connectPatience = 30 * time.Second
)

// Claim is the right to be the folder's one server. The caller must keep it reachable.
type Claim struct {
	lock  *Lock
	ready *os.File // nil when nobody waits
}

// Claim makes this process the server, or returns ErrLocked. Call it before
// starting any other process, and call Ready afterwards.
func (d Dir) Claim() (*Claim, error) {
	if os.Getenv(launchedVar) == "" {
		lock, err := d.lockServer()
		if err != nil {
			return nil, err
		}
		return &Claim{lock: lock}, nil
	}
	syscall.CloseOnExec(lockFD)
	syscall.CloseOnExec(readyFD)
	if os.Getenv(launchedVar) == besideKeeper {
		keepersocket.Inherit(keeperFD)
	}
	claim := &Claim{lock: &Lock{os.NewFile(lockFD, d.Path), folderLock(d)}, ready: os.NewFile(readyFD, "ready")}
	return claim, os.Unsetenv(launchedVar)
}

// Ready lets the process that started the server go on: with nil once the socket
// listens, or with the error that the user should read. Only the first call counts.
func (c *Claim) Ready(err error) {
	if c.ready == nil {
		return
	}
	word := readyWord
	if err != nil {
		word = err.Error()
	}
	_, _ = c.ready.WriteString(word) // its reader may have given up
	_ = c.ready.Close()
	c.ready = nil
}

// Renew claims the folder again if it has been made anew. It returns ErrLocked if another server has it.
func (c *Claim) Renew() error { return c.lock.Renew() }

// Release lets another server start. Exiting does the same.
func (c *Claim) Release() { c.lock.Release() }

// Connect dials the server, starting one if none runs.
func (d Dir) Connect(ctx context.Context) (*net.UnixConn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectPatience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(pause+pause/2, 50*time.Millisecond) {
		conn, err := d.Dial(ServerSocket)
		if !errors.Is(err, ErrNotRunning) && !errors.Is(err, ErrNoSocket) {
			return conn, err
		}
		switch err := d.StartServer(ctx, d.Self()); {
		case err == nil:
			if conn, err := d.Dial(ServerSocket); err == nil {
				return conn, nil
			}
		case !errors.Is(err, ErrLocked):
			return nil, err
		}
		// Another server is on its way up or down, or is making a new socket.
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, fmt.Errorf("a server holds %s but does not answer; see %s", d.Path, d.LogPath())
		}
	}
}

// StartServer starts `binary server`, detached, and waits until it is ready.
// It returns the server's own start-up error, or ErrLocked if there is a server already.
func (d Dir) StartServer(ctx context.Context, binary string) error {
	if err := d.Create(); err != nil {
		return err
	}
	lock, err := d.lockServer()
	if err != nil {
		return err
	}
	ready, readyEnd, err := os.Pipe()
	if err != nil {
		lock.Release()
		return fmt.Errorf("start the server: %w", err)
	}
	defer ready.Close()
	err = d.detachServer(binary, lock.file, readyEnd)
	lock.Release()
	_ = readyEnd.Close()
	if err != nil {
		return err
	}

	defer context.AfterFunc(ctx, func() { _ = ready.SetReadDeadline(time.Unix(1, 0)) })()
	switch word, err := io.ReadAll(ready); {
	case err != nil:
		return fmt.Errorf("the server is taking too long to start; see %s", d.LogPath())
	case len(word) == 0:
		return fmt.Errorf("the server died while starting; see %s", d.LogPath())
	case string(word) != readyWord:
		return errors.New(string(word))
	}
	return nil
}

// WithKeeper returns a Dir whose StartServer also starts `binary keeper` if none runs.
// The two then load at the same time. Otherwise the server starts its keeper, and waits for it.
func (d Dir) WithKeeper() Dir {
	d.withKeeper = true
	return d
}

func (d Dir) detachServer(binary string, lock, ready *os.File) error {
	if !d.withKeeper || !d.keeperIsDue() {
		return d.Detach(binary, "server", []string{launchedVar + "=1"}, lock, ready)
	}
	forServer, forKeeper, err := keepersocket.Pair()
	if err != nil {
		return err
	}
	defer forServer.Close()
	defer forKeeper.Close()
	if err := d.Detach(binary, "server", []string{launchedVar + "=" + besideKeeper}, lock, ready, forServer); err != nil {
		return err
	}
	_ = d.Detach(binary, "keeper", nil, forKeeper) // the server would find the socket closed, try for itself, and say why
	return nil
}

// keeperIsDue is false in doubt: a second keeper would strand the first one's panes.
func (d Dir) keeperIsDue() bool {
	// Under launchd the server has to choose the keeper's login session.
	if _, launchd := posix.LookPath("launchctl", os.Environ()); launchd {
		return false
	}
	conn, err := d.Dial(KeeperSocket)
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, ErrNotRunning)
}

// Detach starts `binary command` for this folder in a session of its own, with
// the log as its stderr, more variables, and files as descriptors 3 and up.
func (d Dir) Detach(binary, command string, env []string, files ...*os.File) error {
	cmd := exec.Command(binary, command)
	cmd.Dir = "/"
	cmd.Env = append(append(os.Environ(), EnvVar+"="+d.Path), env...)
	cmd.ExtraFiles = files
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if log, err := d.openLog(); err == nil {
		defer log.Close()
		cmd.Stderr = log
	}
	sealDescriptors()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the %s: %w; reinstall paneward if it was removed", command, err)
	}
	go func() { _ = cmd.Wait() }() // leave no zombie
	return nil
}

// sealDescriptors keeps what we inherited from reaching a daemon, and from there
// every pane: a pipe held open for days would hang the script that launched us.
func sealDescriptors() {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
