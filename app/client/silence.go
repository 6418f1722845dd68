package client

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/pane/proc"
)

// watchServer yields why the server is silent, if it is soon after the attach, or later when it leaves
// keys unread. The user would otherwise have a dead terminal, in raw mode. Taken tells if the server has the terminal yet.
func (c *client) watchServer(ctx context.Context, socket *net.UnixConn, taken *atomic.Bool) <-chan error {
	silence := make(chan error, 1)
	go func() {
		for first := time.After(remote.FirstProbe); ; {
			select {
			case <-ctx.Done():
				return
			case <-first:
			case <-c.unread:
			}
			if taken.Load() {
				c.continueIfStopped(socket)
			}
			if err := remote.At(c.Dir).Probe(socket); err != nil {
				silence <- err
				return
			}
		}
	}()
	return silence
}

// continueIfStopped is better than leaving: a stopped server keeps the terminal, and would later draw over the user's shell.
func (c *client) continueIfStopped(socket *net.UnixConn) {
	if server, err := proc.Peer(socket); err == nil && server.Stopped {
		c.Dir.Logger().Warn("continuing the server, which was stopped", "error", proc.Signal(server.ID, syscall.SIGCONT))
	}
}

// watchUnread yields when there is input a while after there was some. Typing wakes it about once a second, and nothing else does.
func watchUnread() <-chan struct{} {
	unread := make(chan struct{})
	go func() {
		for hasInput(nil) {
			time.Sleep(remote.FirstProbe)
			if hasInput(&unix.Timeval{}) {
				unread <- struct{}{}
			}
		}
	}()
	return unread
}

// hasInput waits for ever with no timeout. It selects, since macOS cannot poll a terminal.
func hasInput(timeout *unix.Timeval) bool {
	for {
		var stdin unix.FdSet
		stdin.Set(unix.Stdin)
		if n, err := unix.Select(unix.Stdin+1, &stdin, nil, nil, timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
