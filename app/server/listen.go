package server

import (
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paneward/paneward/app/internal/descriptors"
	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/server/internal/api"
	"github.com/paneward/paneward/app/server/internal/tui"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// greetingTime is how long a connection may take to say what it wants.
const greetingTime = 10 * time.Second

// neverRefused lists the requests that are brief, and that recovery or the user's way out depends on.
var neverRefused = []wire.Kind{wire.KindHook, wire.KindRecord, wire.KindStatus, wire.KindQuit, wire.KindRestart}

// listener hands each connection to tui or to api, by its first message.
type listener struct {
	*statedir.Listener
	log *slog.Logger
	dir statedir.Dir
	api *api.API
	tui *tui.TUI

	sshAgent *login.SSHAgent

	replies  sync.WaitGroup // that are being sent
	commands atomic.Int32   // that are connected
}

func (l *listener) run() {
	for {
		socket, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			l.log.Error("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go l.serve(socket)
	}
}

func (l *listener) serve(socket *net.UnixConn) {
	conn := wire.NewConn(socket)
	_ = conn.SetReadDeadline(time.Now().Add(greetingTime))
	first, err := conn.Receive()
	if err != nil {
		_ = conn.Close()
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	if first.Kind == wire.KindHello {
		l.serveTerminal(conn, first)
		return
	}
	defer conn.Close()
	if first.Kind == wire.KindExamine {
		l.serveSandboxed(socket, conn, first)
		return
	}
	others := int(l.commands.Add(1)) - 1
	defer l.commands.Add(-1)
	if err := descriptors.RoomForCommand(others); err != nil && !slices.Contains(neverRefused, first.Kind) {
		_ = conn.Send(wire.Encode(wire.KindReply, wire.Reply{Error: err.Error()})) // the command may have given up
		return
	}
	gone := make(chan struct{})
	defer close(gone)
	l.api.Serve(first, func(reply wire.Message) { l.send(conn, reply) }, gone)
	_, _ = conn.Receive() // until the command hangs up
}

// send never waits, except with a KindTyping, which has to outlive a crash and never comes from Update.
// Its failure means that the command has given up.
func (l *listener) send(conn *wire.Conn, reply wire.Message) {
	if reply.Kind == wire.KindTyping {
		_ = conn.Send(reply)
		return
	}
	if wire.Fits(reply) {
		l.replies.Go(func() { _ = conn.Send(reply) })
		return
	}
	// The end of the server does not wait for this one, which may be going into a pager.
	go func() {
		defer conn.Close()
		if err := conn.SendInParts(reply); errors.Is(err, wire.ErrTooLarge) {
			_ = conn.Send(wire.Encode(wire.KindReply, wire.Reply{Error: "cannot answer: " + err.Error()}))
		}
	}()
}

func (l *listener) serveTerminal(conn *wire.Conn, first wire.Message) {
	hello, err := wire.Decode[wire.Hello](first)
	if err != nil || first.File == nil {
		terminal.NewLink(conn, first.File).Close(terminal.Goodbye(wire.Refused, "the server could not take this terminal; run `paneward restart`"))
		return
	}
	// A client that gave up while the server was stopped is not there to undo the terminal's modes.
	if conn.Send(wire.Encode(wire.KindBookmark, hello.Bookmark)) != nil {
		terminal.NewLink(conn, first.File).Close(wire.Message{})
		return
	}
	defer l.sshAgent.Attach(hello)()
	l.tui.Serve(conn, first.File, hello)
}
