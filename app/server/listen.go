package server

import (
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/paneward/paneward/app/server/internal/api"
	"github.com/paneward/paneward/app/server/internal/tui"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// greetingTime is how long a connection may take to say what it wants.
const greetingTime = 10 * time.Second

// listener hands each connection to tui or to api, by its first message.
type listener struct {
	*statedir.Listener
	log *slog.Logger
	dir statedir.Dir
	api *api.API
	tui *tui.TUI

	replies sync.WaitGroup // that are being sent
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
		go l.serve(wire.NewConn(socket))
	}
}

func (l *listener) serve(conn *wire.Conn) {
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
	gone := make(chan struct{})
	defer close(gone)
	l.api.Serve(first, func(reply wire.Message) {
		l.replies.Go(func() { _ = conn.Send(reply) }) // the command may have given up
	}, gone)
	_, _ = conn.Receive() // until the command hangs up
}

func (l *listener) serveTerminal(conn *wire.Conn, first wire.Message) {
	hello, err := wire.Decode[wire.Hello](first)
	if err != nil || first.File == nil {
		terminal.NewLink(conn, first.File).Close(terminal.Goodbye(wire.Refused, "the server could not take this terminal; run `paneward restart`"))
		return
	}
	l.tui.Serve(conn, first.File, hello)
}
