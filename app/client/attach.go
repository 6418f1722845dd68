package client

import (
	"os"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui"
)

// releasePatience bounds the wait for the server to let go of the terminal.
const releasePatience = 2 * time.Second

// ending is how one attachment ended.
type ending struct {
	goodbye wire.Goodbye
	again   wire.Break // why to attach again, if at all
}

// attach lends the terminal to one server, and has it back, with the server's
// modes undone, when it returns.
func (c *client) attach(conn *wire.Conn, after wire.Break) (ending, error) {
	defer conn.Close()
	tty, err := c.term.reopen()
	if err != nil {
		return ending{}, err
	}
	cwd, _ := os.Getwd() // if it is gone, the server picks one
	hello := wire.Encode(wire.KindHello, wire.Hello{
		Size: c.term.size(), TTY: c.term.path, PID: os.Getpid(), Build: c.Build,
		Cwd: cwd, Env: os.Environ(), After: after, Bookmark: c.bookmark,
	})
	hello.File = tty
	err = conn.Send(hello)
	_ = tty.Close() // or every keystroke would wake us too
	if err != nil {
		_ = conn.CloseWrite() // and the end of the connection is a crash like any other
	}

	messages := make(chan wire.Message)
	go func() {
		defer close(messages)
		for m, err := conn.Receive(); err == nil; m, err = conn.Receive() {
			messages <- m
		}
	}()
	end := c.follow(conn, messages)

	// A frame drawn after the undo would land on the user's shell.
	_ = conn.CloseWrite()
	_ = conn.SetReadDeadline(time.Now().Add(releasePatience))
	for range messages { //nolint:revive // only the end matters
	}
	if end.goodbye.Reason != wire.Refused {
		c.term.write(ui.Restore)
	}
	return end, nil
}

// follow forwards resizes until something ends the attachment.
func (c *client) follow(conn *wire.Conn, messages <-chan wire.Message) ending {
	for {
		select {
		case sig := <-c.signals:
			switch sig {
			case syscall.SIGWINCH:
				_ = conn.Send(wire.Encode(wire.KindResize, c.term.size())) // a dead server shows in messages
			case syscall.SIGTSTP:
				return ending{goodbye: wire.Goodbye{Reason: wire.Suspended}, again: wire.AfterSuspend}
			case syscall.SIGCONT: // stopped without warning, and the shell has had the terminal since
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
			case m.Kind == wire.KindGoodbye:
				goodbye, _ := wire.Decode[wire.Goodbye](m) // unreadable, it is still a goodbye
				if goodbye.Reason == wire.Suspended {
					return ending{goodbye: goodbye, again: wire.AfterSuspend}
				}
				return ending{goodbye: goodbye}
			}
		}
	}
}
