package client

import (
	"context"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui"
)

// releasePatience bounds the wait for the server to let go of the terminal.
const releasePatience = 2 * time.Second

// ending is how one attachment ended.
type ending struct {
	goodbye wire.Goodbye
	again   wire.Break // why to attach again, if at all
	silent  bool       // the server did not answer
}

// attach lends the terminal to one server, and has it back, with the server's
// modes undone, when it returns.
func (c *client) attach(socket *net.UnixConn, after wire.Break) (ending, error) {
	conn := wire.NewConn(socket)
	defer conn.Close()
	tty, err := c.term.reopen()
	if err != nil {
		return ending{}, err
	}
	cwd, _ := os.Getwd() // if it is gone, the server picks one
	if after == "" || after == wire.AfterSuspend {
		c.since = time.Now()
	}
	hello := wire.Encode(wire.KindHello, wire.Hello{
		Size: c.term.size(), TTY: c.term.path, PID: os.Getpid(), Build: c.Build,
		Cwd: cwd, Env: os.Environ(), After: after, Bookmark: c.bookmark, Since: c.since,
	})
	hello.File = tty
	err = conn.Send(hello)
	_ = tty.Close() // while open it is in our poller, and every keystroke would wake this process too
	if err != nil {
		_ = conn.CloseWrite() // the connection then ends, which counts as a crash below
	}

	var taken atomic.Bool
	messages := make(chan wire.Message)
	go func() {
		defer close(messages)
		for m, err := conn.Receive(); err == nil; m, err = conn.Receive() {
			taken.Store(true)
			messages <- m
		}
	}()
	ctx, stopWatching := context.WithCancel(context.Background())
	end := c.forwardResizes(conn, messages, c.watchServer(ctx, socket, &taken))
	stopWatching()

	// Wait until the server has stopped drawing: a frame after Restore would land on the user's shell.
	_ = conn.CloseWrite()
	_ = conn.SetReadDeadline(time.Now().Add(releasePatience))
	for range messages { //nolint:revive // only the end matters
	}
	if end.silent {
		discard(unix.TCIFLUSH) // what was typed for a pane must not run in the user's shell
	}
	if end.goodbye.Reason != wire.Refused {
		c.term.write(ui.Restore)
	}
	return end, nil
}

// forwardResizes tells the server of each new size, until something ends the attachment.
func (c *client) forwardResizes(conn *wire.Conn, messages <-chan wire.Message, silence <-chan error) ending {
	for {
		select {
		case err := <-silence:
			return ending{goodbye: wire.Goodbye{Reason: wire.Detached, Code: 1, Message: err.Error()}, silent: true}
		case sig := <-c.signals:
			switch sig {
			case syscall.SIGWINCH:
				_ = conn.Send(wire.Encode(wire.KindResize, c.term.size())) // a dead server shows in messages
			case syscall.SIGTSTP:
				return ending{goodbye: wire.Goodbye{Reason: wire.Suspended}, again: wire.AfterSuspend}
			case syscall.SIGCONT: // a SIGSTOP stopped us, and the shell may have changed the terminal since
				return ending{again: wire.AfterSuspend}
			default:
				return ending{goodbye: wire.Goodbye{Reason: wire.Detached}}
			}
		case m, open := <-messages:
			switch {
			case !open:
				return ending{again: wire.AfterCrash}
			case m.Kind == wire.KindRestarting:
				return ending{again: wire.AfterRestart}
			case m.Kind == wire.KindBookmark:
				c.bookmark, _ = wire.Decode[string](m)
			case m.Kind == wire.KindCopy:
				c.clipboard.copy(m.Data)
			case m.Kind == wire.KindGoodbye:
				goodbye, _ := wire.Decode[wire.Goodbye](m) // one that cannot be read still ends the attachment
				if goodbye.Reason == wire.Suspended {
					return ending{goodbye: goodbye, again: wire.AfterSuspend}
				}
				return ending{goodbye: goodbye}
			}
		}
	}
}
