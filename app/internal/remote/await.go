package remote

import (
	"errors"
	"net"
	"os"
	"time"

	"github.com/paneward/paneward/app/wire"
)

// partingTime is how long a request that has timed out waits for the server to drop it.
const partingTime = time.Second

// await puts a request that may take any time to one server after another, until one answers. Hear gets the
// messages that come before the answer. After the timeout, unless that is 0, it fails with os.ErrDeadlineExceeded.
func (s Server) await(timeout time.Duration, request func() wire.Message, hear func(wire.Message)) (wire.Reply, error) {
	var deadline time.Time
	if timeout != 0 {
		deadline = time.Now().Add(timeout)
	}
	for ; ; time.Sleep(pollDelay) {
		socket, err := s.dial()
		if err != nil {
			return wire.Reply{}, err
		}
		done := s.closeIfSilent(socket)
		reply, err := converse(socket, deadline, request(), hear)
		if silence := done(); silence != nil && err != nil {
			return reply, silence
		}
		if !errors.Is(err, errNoAnswer) {
			return reply, err
		}
	}
}

func converse(socket *net.UnixConn, deadline time.Time, request wire.Message, hear func(wire.Message)) (wire.Reply, error) {
	conn := wire.NewConn(socket)
	defer conn.Close()
	if !deadline.IsZero() {
		// Hanging up by halves misses nothing that the server says until it has noticed.
		defer time.AfterFunc(time.Until(deadline), func() { _ = conn.CloseWrite() }).Stop()
		_ = conn.SetReadDeadline(deadline.Add(partingTime)) // fails only on a closed socket, as the rest then will
	}
	var message wire.Message
	for err := conn.Send(request); err == nil; hear(message) {
		message, err = conn.Receive()
		if message.Kind == wire.KindReply {
			reply, err := wire.Decode[wire.Reply](message)
			if err == nil && reply.Error != "" {
				err = errors.New(reply.Error)
			}
			return reply, err
		}
		if message.Kind == wire.KindRestarting {
			break
		}
	}
	if !deadline.IsZero() && !time.Now().Before(deadline) {
		return wire.Reply{}, os.ErrDeadlineExceeded
	}
	return wire.Reply{}, errNoAnswer
}
