package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/proc"
)

// Some requests take hours, so no deadline fits them all. Instead a request that
// has had no answer for a while has the server show that it still answers others.
const (
	// FirstProbe is how long a server may be silent before Probe is worth its cost.
	FirstProbe = time.Second
	nextProbe  = 5 * time.Second
)

// ErrSilent means that the server runs, but is stopped or stuck.
var ErrSilent = errors.New("the server does not answer")

// Probe returns ErrSilent, with the remedy, if the server at the other end of socket can answer nothing.
func (s Server) Probe(socket *net.UnixConn) error {
	server, _ := proc.Peer(socket) // one in another PID namespace has no pid here
	pid := server.ID.PID
	if server.Stopped {
		return fmt.Errorf("%w, because it is stopped (pid %d); `kill -CONT %[2]d` continues it", ErrSilent, pid)
	}
	other, err := s.dir.Dial(statedir.ServerSocket)
	if err != nil {
		return nil //nolint:nilerr // it is on its way out, which ends the wait too
	}
	_ = other.SetReadDeadline(time.Now().Add(patience)) // fails only on a closed socket, as the exchange then will
	if _, err := roundTrip(other, wire.Message{Kind: wire.KindStatus}, io.Discard); errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("%w (pid %d); `kill -QUIT %[2]d` has it replaced, keeps the panes, and logs where it was stuck", ErrSilent, pid)
	}
	return nil
}

// closeIfSilent ends a wait on socket if the server proves silent. Done ends the watch, and returns that verdict if there was one.
func (s Server) closeIfSilent(socket *net.UnixConn) (done func() error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		for wait := FirstProbe; ; wait = nextProbe {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if err := s.Probe(socket); err != nil {
				cancel(fmt.Errorf("%w. It may still carry out this command", err))
				_ = socket.Close()
			}
		}
	}()
	return func() error {
		defer cancel(nil)
		return context.Cause(ctx)
	}
}
