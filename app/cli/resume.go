package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/kept"
)

// claimFor is the event by which this process claims a session.
func claimFor(s journal.Session) (journal.Event, error) {
	self, err := proc.Lookup(os.Getpid())
	event := journal.Event{Key: s.Key, Owner: journal.Process(self.ID)}
	if agent, err := hooks.Lookup(s.Agent); err == nil {
		event.Silent = !agent.Greets // one that greets only when prompted says no goodbye until then
	}
	if tty, err := proc.Device(os.Getenv(pane.TTYVar)); err == nil && tty == self.TTY {
		event.Pane = os.Getenv(pane.IDVar)
	}
	return event, err
}

// isPanesOwnProcess is true under an older server, which runs a resume without package rcfiles.
func isPanesOwnProcess() bool {
	session, err := unix.Getsid(0)
	return err == nil && session == os.Getpid() && os.Getenv(pane.IDVar) != ""
}

// refuse puts in the pane's banner why its resume starts nothing. Only a claimant may say so.
func (e *env) refuse(s journal.Session, why error) {
	event, err := claimFor(s)
	if err != nil || e.server.Claim(event, nil) != nil {
		return
	}
	event.Kind, event.At, event.Reason = journal.Failed, time.Now(), why.Error()
	if obstacle, _ := errors.AsType[*restore.Obstacle](why); obstacle.Held() {
		event.Held, event.Reason = true, obstacle.Detail
	}
	e.server.Record(event)
}

// resume claims a session and runs its agent here, as its parent, until it ends.
func (e *env) resume(s journal.Session, plan restore.Plan) error {
	event, err := claimFor(s)
	if err != nil {
		return err
	}
	tell := func(kind journal.Kind) {
		event.Kind, event.At = kind, time.Now()
		e.server.Record(event)
	}
	// From the claim on, a hang-up has to reach the agent rather than end its parent.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	if err := e.server.Claim(event, plan.Notices); err != nil {
		return err
	}
	printNotices(plan.Notices)

	fail := func(err error) error {
		event.Reason = err.Error()
		tell(journal.Failed)
		return err
	}
	if s.Launch.Chosen {
		e.server.Record(journal.Event{Kind: journal.Moved, At: time.Now(), Key: s.Key, Owner: event.Owner, Launch: journal.Launch{}.MovedTo(plan.Dir)})
	}
	if err := e.readyTranscript(s, plan.Dir); err != nil {
		return fail(err)
	}
	began := time.Now()
	agent, err := e.startAgent(plan)
	if err != nil {
		return fail(err)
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
		event.Killed = code > 128 && syscall.Signal(code-128) != syscall.SIGINT // that one is the user's Ctrl-C
		tell(journal.Exited)
	}
	return exit{code: code}
}

// readyTranscript needs the session's claim, so that no other resume is reading the file.
func (e *env) readyTranscript(s journal.Session, dir string) error {
	folder := kept.In(e.bareHost())
	if err := folder.PutBack(s); err != nil {
		return err
	}
	if err := folder.Mend(s); err != nil {
		printNotices([]string{err.Error()}) // most agents pass over a broken line
	}
	return e.bareHost().Refile(s, dir)
}
