package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// resume claims a session and runs its agent here, as its parent, until it ends.
func (e *env) resume(s journal.Session, plan restore.Plan) error {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		return err
	}
	event := journal.Event{Key: s.Key, Owner: journal.Process(self.ID)}
	if agent, err := hooks.Lookup(s.Agent); err == nil {
		event.Silent = !agent.Greets // one that greets only when prompted says no goodbye until then
	}
	if tty, err := proc.Device(os.Getenv(pane.TTYVar)); err == nil && tty == self.TTY {
		event.Pane = os.Getenv(pane.IDVar)
	}
	tell := func(kind journal.Kind) {
		event.Kind, event.At = kind, time.Now()
		e.deliver(wire.Encode(wire.KindRecord, wire.Record{Event: event}), event, event.At.Add(time.Second), event.At.Add(patience))
	}
	// From the claim on, a hang-up has to reach the agent rather than end its parent.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	if err := e.claim(event, plan.Notices); err != nil {
		return err
	}
	printNotices(plan.Notices)

	began := time.Now()
	agent, err := e.startAgent(plan)
	if err != nil {
		event.Reason = err.Error()
		tell(journal.Failed)
		return err
	}
	if info, err := proc.Lookup(agent.pid); err == nil {
		event.Owner = journal.Process(info.ID)
		tell(journal.Launched)
	}
	code, stopped := agent.wait(signals)
	if code != 0 && !stopped && time.Since(began) < restore.Probation {
		event.Reason = fmt.Sprintf("%s exited with status %d", plan.Argv[0], code)
		tell(journal.Failed)
	} else {
		tell(journal.Exited)
	}
	return exit{code: code}
}

// claim takes the session for this process. One that is only still dying is waited for.
func (e *env) claim(event journal.Event, notices []string) error {
	for deadline := time.Now().Add(2 * pane.Grace); ; time.Sleep(50 * time.Millisecond) {
		event.Kind, event.At = journal.Claimed, time.Now()
		reply, err := e.write(wire.Encode(wire.KindRecord, wire.Record{Event: event, Notices: notices}), func(store *journal.Store) (wire.Reply, error) {
			drainErr := store.Drain(survey.Alive, event)
			s, _, err := store.Session(event.Key)
			return wire.Reply{Session: s}, errors.Join(drainErr, err)
		})
		switch s := reply.Session; {
		case errors.Is(err, errNoAnswer) && time.Now().Before(deadline): // the next server knows whether it held
		case err != nil:
			return err
		case s.Phase == journal.Live && s.Owner == event.Owner:
			return nil
		case !s.Running():
			return errors.New("this pane has been closed")
		case s.Phase == journal.Live || time.Now().After(deadline):
			return errors.New(restore.Whereabouts(s))
		}
	}
}
