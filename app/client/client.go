// Package client is what bare `paneward` does: it lends its terminal to the
// server, which reads the keys and draws, and it always takes the terminal back
// in the state that it found it.
package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

const (
	// reconnectPatience bounds the wait for the server's successor.
	reconnectPatience = 15 * time.Second
	// maxDrops is how often in a row an attachment may end at once, with no goodbye.
	maxDrops = 10
)

// Options is what a client needs to know.
type Options struct {
	Dir   statedir.Dir
	Build wire.Build
}

// ExitError is a goodbye that the server wants to end in a failing exit code.
type ExitError struct {
	Code    int
	Message string
}

func (e *ExitError) Error() string { return e.Message }

type client struct {
	Options
	term      *terminal
	signals   chan os.Signal
	clipboard *clipboard
	unread    <-chan struct{}
	bookmark  string
	since     time.Time
}

// Run starts or attaches to the server, and returns when the user leaves, after
// printing a last line. An error is for the caller to print.
func Run(options Options) error {
	term, err := openTerminal()
	if err != nil {
		return err
	}
	c := &client{Options: options, term: term, signals: make(chan os.Signal, 16), clipboard: openClipboard(options.Dir)}
	defer c.clipboard.close()
	signal.Notify(c.signals, syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGCONT)
	defer signal.Stop(c.signals)

	// Raw mode comes first, so that what is typed from now on reaches the pane unchanged.
	if err := term.makeRaw(); err != nil {
		return err
	}
	c.unread = watchUnread()
	goodbye, err := c.stayAttached()
	term.restore()
	switch {
	case err != nil:
		return err
	case goodbye.Code != 0 || goodbye.Reason == wire.Refused:
		return &ExitError{Code: max(goodbye.Code, 1), Message: goodbye.Message}
	}
	term.write(lastLine(goodbye) + "\n")
	return nil
}

func lastLine(goodbye wire.Goodbye) string {
	switch {
	case goodbye.Message != "":
		return "[" + goodbye.Message + "]"
	case goodbye.Reason == wire.Quit:
		return "[paneward has quit]"
	}
	return "[detached; run paneward to come back]"
}

// stayAttached attaches, and attaches again after each break, until there is a goodbye.
func (c *client) stayAttached() (wire.Goodbye, error) {
	var after wire.Break
	for drops := 0; drops < maxDrops; drops++ {
		socket, err := c.connect(after)
		if errors.Is(err, errInterrupted) {
			return wire.Goodbye{Reason: wire.Detached}, nil
		}
		if err != nil {
			return wire.Goodbye{}, err
		}
		began := time.Now()
		end, err := c.attach(socket, after)
		if err != nil || end.again == "" {
			return end.goodbye, err
		}
		if end.again != wire.AfterCrash || time.Since(began) > time.Second {
			drops = 0
		}
		if c.term.isClosed() || end.goodbye.Reason == wire.Suspended && !c.suspend() {
			return wire.Goodbye{Reason: wire.Detached}, nil
		}
		after = end.again
		if after == wire.AfterSuspend {
			if err := c.term.makeRaw(); err != nil {
				return wire.Goodbye{}, err
			}
		}
	}
	return wire.Goodbye{}, fmt.Errorf("the server keeps dropping this terminal; try paneward restart (log: %s)", c.Dir.LogPath())
}

// suspend stops us as a shell job. It reports whether to go on afterwards.
func (c *client) suspend() bool {
	c.term.restore()
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // SIGTSTP is ours to catch
	for {
		// `kill %1` sends SIGTERM and then SIGCONT, and the lower number is delivered first.
		if sig := <-c.signals; sig == syscall.SIGCONT || isQuitSignal(sig) {
			return sig == syscall.SIGCONT
		}
	}
}

func isQuitSignal(sig os.Signal) bool {
	return sig == syscall.SIGHUP || sig == syscall.SIGINT || sig == syscall.SIGTERM || sig == syscall.SIGQUIT
}

var errInterrupted = errors.New("interrupted")

// connect starts a server only the first time. Later that is the keeper's job,
// since it knows when to stop trying.
func (c *client) connect(after wire.Break) (*net.UnixConn, error) {
	ctx, cancel := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT)
	defer cancel()
	dial := c.awaitServer
	if after == "" {
		dial = c.Dir.Connect
	}
	socket, err := dial(ctx)
	switch {
	case err == nil:
		return socket, nil
	case ctx.Err() != nil:
		return nil, errInterrupted
	case after == wire.AfterSuspend && errors.Is(err, keeper.ErrNoKeeper):
		return nil, errors.New("the server ended while this terminal was suspended; run paneward to start it")
	}
	return nil, err
}

func (c *client) awaitServer(ctx context.Context) (*net.UnixConn, error) {
	ctx, cancel := context.WithTimeout(ctx, reconnectPatience)
	defer cancel()
	for pause := 2 * time.Millisecond; ; pause = min(pause+pause/2, 50*time.Millisecond) {
		socket, err := c.Dir.Dial(statedir.ServerSocket)
		if err == nil {
			return socket, nil
		}
		if why := keeper.Expecting(c.Dir); why != nil && !errors.Is(err, statedir.ErrNoSocket) {
			return nil, why
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, fmt.Errorf("the server has not come back; run paneward to try again (log: %s)", c.Dir.LogPath())
		}
	}
}
