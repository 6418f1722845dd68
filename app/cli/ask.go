package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

const (
	// patience bounds the wait for a server that is being replaced, or for the write lock.
	patience  = 10 * time.Second
	pollDelay = 5 * time.Millisecond
)

var (
	errNoAnswer = errors.New("the server stopped before it answered; `paneward ls` shows what was done")
	errNotTaken = errors.New("the server is stopping and did nothing; try again")
)

// dial reaches the running server, waiting if the keeper is just replacing it.
func (e *env) dial() (*net.UnixConn, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollDelay) {
		socket, err := e.dir.Dial(statedir.ServerSocket)
		if !errors.Is(err, statedir.ErrNotRunning) {
			return socket, err
		}
		switch why := keeper.Expecting(e.dir); {
		case errors.Is(why, keeper.ErrGaveUp):
			return nil, why
		case why != nil || time.Now().After(deadline):
			return nil, fmt.Errorf("%w; `paneward` starts it", err)
		}
	}
}

// ask sends a command to the running server.
func (e *env) ask(request wire.Message) (wire.Reply, error) {
	reply, _, err := persist(e.dial, request)
	return reply, err
}

// create is ask for a command that makes something, and so starts the server if need be.
func (e *env) create(request wire.Message) (wire.Reply, error) {
	reply, _, err := persist(func() (*net.UnixConn, error) { return e.dir.Connect(context.Background()) }, request)
	return reply, err
}

// persist carries a request over a restart or a crash of the server, unless
// that could mean doing it twice.
func persist(dial func() (*net.UnixConn, error), request wire.Message) (wire.Reply, []byte, error) {
	repeatable := slices.Contains([]wire.Kind{wire.KindList, wire.KindStatus, wire.KindCapture, wire.KindFocus}, request.Kind)
	for deadline := time.Now().Add(patience); ; time.Sleep(pollDelay) {
		socket, err := dial()
		if err != nil {
			return wire.Reply{}, nil, err
		}
		reply, data, err := exchange(socket, request)
		if again := errors.Is(err, errNotTaken) || repeatable && errors.Is(err, errNoAnswer); !again || time.Now().After(deadline) {
			return reply, data, err
		}
	}
}

func exchange(socket *net.UnixConn, request wire.Message) (reply wire.Reply, data []byte, err error) {
	answer, err := roundTrip(socket, request)
	if err != nil {
		return reply, nil, err
	}
	if reply, err = wire.Decode[wire.Reply](answer); err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, answer.Data, err
}

func roundTrip(socket *net.UnixConn, request wire.Message) (answer wire.Message, err error) {
	conn := wire.NewConn(socket)
	defer conn.Close()
	if err = conn.Send(request); err == nil {
		answer, err = conn.Receive()
	}
	switch {
	case errors.Is(err, wire.ErrTooLarge), errors.Is(err, os.ErrDeadlineExceeded):
	case err != nil:
		err = errNoAnswer
	case answer.Kind == wire.KindRestarting:
		err = errNotTaken
	}
	return answer, err
}

// write has the server carry out a request, or with no server runs offline as the database's only writer.
func (e *env) write(request wire.Message, offline func(*journal.Store) (wire.Reply, error)) (wire.Reply, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollDelay) {
		var reply wire.Reply
		socket, err := e.dir.Dial(statedir.ServerSocket)
		if err == nil {
			reply, _, err = exchange(socket, request)
		} else {
			err = e.asWriter(func(store *journal.Store) (err error) {
				reply, err = offline(store)
				return err
			})
		}
		if !errors.Is(err, statedir.ErrLocked) && !errors.Is(err, errNotTaken) {
			return reply, err
		}
	}
	return wire.Reply{}, fmt.Errorf("another paneward holds %s and does not answer; see %s", e.dir.Database(), e.dir.LogPath())
}
