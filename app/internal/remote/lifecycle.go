package remote

import (
	"errors"
	"fmt"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/proc"
)

// Status asks once how the server stands, and gives up on one that is silent for the timeout.
func (s Server) Status(timeout time.Duration) (wire.Server, error) {
	socket, err := s.dial()
	if err != nil {
		return wire.Server{}, err
	}
	_ = socket.SetReadDeadline(time.Now().Add(timeout)) // fails only on a closed socket, as the exchange then will
	got, err := s.exchange(socket, wire.Message{Kind: wire.KindStatus})
	return got.Server, err
}

// Quit saves, then stops every pane and the server.
func (s Server) Quit() (Notices, error) {
	got, err := s.ask(wire.Message{Kind: wire.KindQuit})
	if errors.Is(err, keeper.ErrGaveUp) { // the panes still run, and only a server can save them
		got, err = s.startAndAsk(wire.Message{Kind: wire.KindQuit})
	}
	return got.Notices, err
}

// Restart replaces the server with that build, and returns once the new one answers.
func (s Server) Restart(build wire.Build) (Notices, error) {
	if err := s.keeperReachable(); err != nil {
		return nil, err
	}
	got, err := s.ask(wire.Encode(wire.KindRestart, build))
	if err == nil {
		_, err = s.startAndAsk(wire.Message{Kind: wire.KindStatus})
	}
	return got.Notices, err
}

// keeperReachable is about a keeper too old to make a new socket: the next server would start a second, and strand the panes.
func (s Server) keeperReachable() error {
	if s.keeperListens() || !errors.Is(keeper.Expecting(s.dir), keeper.ErrNoKeeper) {
		return nil
	}
	got, _ := s.ask(wire.Message{Kind: wire.KindStatus}) // the restart itself will say what is wrong
	if _, err := proc.Lookup(got.Server.KeeperPID); err == nil && errors.Is(keeper.Expecting(s.dir), keeper.ErrNoKeeper) {
		return fmt.Errorf("the keeper (pid %d) has lost its socket, so the next server would not find the panes; `kill %[1]d` has it replaced, and the panes go on", got.Server.KeeperPID)
	}
	return nil
}
