// Package remote is how a command talks to the server: one method for each
// request, carried over restarts, and written to disk when no server runs.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

const (
	// patience bounds the wait for a server that is being replaced, or for the write lock.
	patience  = 10 * time.Second
	pollDelay = 5 * time.Millisecond
)

var (
	errNoAnswer = errors.New("the server stopped before it answered; `paneward ls` shows what was done")
	errCutShort = errors.New("the server stopped in the middle of its answer; try again")
	errNotTaken = errors.New("the server is stopping and did nothing; try again")
)

// repeatable lists the requests that do no harm if carried out twice.
var repeatable = []wire.Kind{wire.KindList, wire.KindStatus, wire.KindCapture, wire.KindFocus, wire.KindCarried}

// Server is the server of one state folder, running or not. No request that
// changes something is ever carried out twice. Unless a method says otherwise,
// it fails with statedir.ErrNotRunning when there is no server.
type Server struct{ dir statedir.Dir }

// At names the server of a state folder. It connects anew for each request.
func At(dir statedir.Dir) Server { return Server{dir} }

// answer is the server's reply, with the bulk data that came beside it.
type answer struct {
	wire.Reply
	data []byte
}

// dial reaches the running server, waiting if the keeper is just replacing it.
func (s Server) dial() (*net.UnixConn, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollDelay) {
		socket, err := s.dir.Dial(statedir.ServerSocket)
		if errors.Is(err, statedir.ErrNoSocket) && time.Now().Before(deadline) {
			continue
		}
		if !errors.Is(err, statedir.ErrNotRunning) {
			return socket, err
		}
		switch why := keeper.Expecting(s.dir); {
		case why != nil && !errors.Is(why, keeper.ErrNoKeeper):
			return nil, why
		case why != nil || time.Now().After(deadline):
			return nil, fmt.Errorf("%w; `paneward` starts it", err)
		}
	}
}

// ask sends a request to the running server.
func (s Server) ask(request wire.Message) (answer, error) {
	return s.retry(s.dial, request, io.Discard)
}

// startAndAsk is ask for a request that makes something, and so starts the server if need be.
func (s Server) startAndAsk(request wire.Message) (answer, error) {
	return s.retry(func() (*net.UnixConn, error) { return s.dir.Connect(context.Background()) }, request, io.Discard)
}

// retry carries a request over a restart or a crash of the server, unless that
// could mean doing it twice.
func (s Server) retry(dial func() (*net.UnixConn, error), request wire.Message, parts io.Writer) (answer, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollDelay) {
		socket, err := dial()
		if err != nil {
			return answer{}, err
		}
		got, err := s.exchangeInto(parts, socket, request)
		again := errors.Is(err, errNotTaken) || errors.Is(err, errNoAnswer) && slices.Contains(repeatable, request.Kind)
		if !again || time.Now().After(deadline) {
			return got, err
		}
	}
}

// exchange is roundTrip with the reply decoded, and the server's refusal as an error.
func (s Server) exchange(socket *net.UnixConn, request wire.Message) (answer, error) {
	return s.exchangeInto(io.Discard, socket, request)
}

// exchangeInto is exchange for a reply whose data may come in parts, which go to out.
func (s Server) exchangeInto(out io.Writer, socket *net.UnixConn, request wire.Message) (answer, error) {
	done := s.closeIfSilent(socket)
	message, err := roundTrip(socket, request, out)
	if silence := done(); err != nil {
		return answer{}, cmp.Or(silence, err)
	}
	reply, err := wire.Decode[wire.Reply](message)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return answer{reply, message.Data}, err
}

// roundTrip sends one message, receives the reply, and closes the socket.
func roundTrip(socket *net.UnixConn, request wire.Message, parts io.Writer) (reply wire.Message, err error) {
	conn := wire.NewConn(socket)
	defer conn.Close()
	err = conn.Send(request)
	if err == nil {
		reply, err = conn.Receive()
	}
	began := reply.Kind == wire.KindPart
	for ; reply.Kind == wire.KindPart; reply, err = conn.Receive() {
		if _, err := parts.Write(reply.Data); err != nil {
			return wire.Message{}, err
		}
	}
	switch {
	case err != nil && began:
		err = errCutShort
	case errors.Is(err, wire.ErrTooLarge), errors.Is(err, os.ErrDeadlineExceeded):
	case err != nil:
		err = errNoAnswer
	case reply.Kind == wire.KindRestarting:
		err = errNotTaken
	}
	return reply, err
}
