package cli

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

const (
	// hookLimit is when a hook gives up, as the agent is waiting for it.
	hookLimit = 900 * time.Millisecond
	// serverLimit leaves time to spool the event if the server does not answer.
	serverLimit = 600 * time.Millisecond
)

// hookCommand is only for the help: Main runs hooks without parsing.
func hookCommand() *cobra.Command {
	cmd := command("hook AGENT", "Record an agent's event, with its payload on stdin", nil, func(*env, []string) error { return nil })
	cmd.Long = "What an agent's hook runs. It prints nothing and always exits 0, within a second."
	return cmd
}

// runHook returns within hookLimit and prints nothing, whatever happens: an
// agent shows a hook's output to the model, and takes its failure for a veto.
func runHook(args []string) {
	began, finished := time.Now(), make(chan struct{})
	go func() {
		defer close(finished)
		defer func() { _ = recover() }()
		capture(args, began)
	}()
	select {
	case <-finished:
	case <-time.After(hookLimit):
	}
}

func capture(args []string, began time.Time) {
	if len(args) <= 1 {
		// An agent whose payload is left unread gets a broken pipe.
		defer func() { _, _ = io.Copy(io.Discard, os.Stdin) }()
	}
	e, err := newEnv()
	if err != nil || len(args) == 0 {
		return
	}
	agent, err := hooks.Lookup(args[0])
	if err != nil {
		return
	}
	if report, ok := e.host().Capture(agent, hooks.Call{Stdin: os.Stdin, Args: args[1:], Parent: os.Getppid(), At: began}); ok {
		var awaitUntil time.Time
		if report.Status != "" { // which the spool does not carry
			awaitUntil = began.Add(serverLimit / 2)
		}
		e.deliver(wire.Encode(wire.KindHook, report), report.Event, awaitUntil, began.Add(serverLimit))
	}
}

// deliver gets an event onto the disk: through the server, or else through the spool.
// A server that the keeper is replacing is waited for, until awaitUntil.
func (e *env) deliver(request wire.Message, event journal.Event, awaitUntil, deadline time.Time) {
	tell := func(request wire.Message) error {
		socket, err := e.dir.Dial(statedir.ServerSocket)
		if err != nil {
			return err
		}
		// Closing is the only deadline that also ends a write to a frozen server.
		defer time.AfterFunc(time.Until(deadline), func() { _ = socket.Close() }).Stop()
		_, err = roundTrip(socket, request) // the answer says only that the event was taken, and decoding costs
		return err
	}
	err := tell(request)
	for err != nil && time.Now().Before(awaitUntil) && e.keeperListens() {
		time.Sleep(pollDelay)
		err = tell(request)
	}
	if err == nil || e.dir.Create() != nil || journal.Spool(e.dir.Path, event) != nil {
		return
	}
	err = e.asWriter(func(store *journal.Store) error { return store.Drain(survey.Alive) })
	if errors.Is(err, statedir.ErrLocked) {
		// A server may have started, and looked at the spool, a moment too early.
		_ = tell(wire.Encode(wire.KindHook, hooks.Report{}))
	}
}

// keeperListens asks the keeper nothing, since a hook cannot wait for an answer.
func (e *env) keeperListens() bool {
	socket, err := e.dir.Dial(statedir.KeeperSocket)
	return err == nil && socket.Close() == nil
}
