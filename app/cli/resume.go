package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/wire"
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
	if tty, err := proc.Device(os.Getenv(pane.TTYVar)); err == nil && tty == self.TTY {
		event.Pane = os.Getenv(pane.IDVar)
	}
	tell := func(kind journal.Kind) {
		event.Kind, event.At = kind, time.Now()
		e.deliver(wire.Encode(wire.KindRecord, wire.Record{Event: event}), event, event.At.Add(patience))
	}
	// From the claim on, a hang-up has to reach the agent rather than end its parent.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	if err := e.claim(event, plan.Notices); err != nil {
		return err
	}
	printNotices(plan.Notices)

	began := time.Now()
	agent, err := e.startAgent(plan, self)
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

// job is an agent in a process group of its own.
type job struct {
	pid int
	// back is the group to give the terminal back to, if the agent was given it.
	back int
}

func (e *env) startAgent(plan restore.Plan, self proc.Info) (job, error) {
	// The hooks load even outside a pane, so that the next crash recovers this session too.
	err := e.dir.Install()
	environ, plugErr := e.bareHost().PaneEnv(plan.Environ(os.Environ()))
	if err = errors.Join(err, plugErr); err != nil {
		printNotices([]string{"this session may not be protected: " + err.Error()})
	}
	if err := os.Chdir(plan.Dir); err != nil {
		return job{}, err
	}
	path, found := survey.LookPath(plan.Argv[0], environ)
	if !found {
		return job{}, fmt.Errorf("%s is not on PATH; install it, or set PATH in your shell's rc files", plan.Argv[0])
	}

	var j job
	if group, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP); err == nil && group == self.Group {
		j.back = group
		pane.DiscardInput(syscall.Stdin) // what was typed at the starting shell is no prompt
	}
	j.pid, err = syscall.ForkExec(path, plan.Argv, &syscall.ProcAttr{
		Env: environ, Files: []uintptr{0, 1, 2},
		Sys: &syscall.SysProcAttr{Setpgid: true, Foreground: j.back != 0, Ctty: syscall.Stdin},
	})
	if err != nil {
		return job{}, fmt.Errorf("start %s: %w", path, err)
	}
	return j, nil
}

// wait returns the agent's exit code, and whether it was stopped from outside
// rather than failing by itself.
func (j job) wait(signals <-chan os.Signal) (code int, stopped bool) {
	statuses := make(chan syscall.WaitStatus)
	go func() {
		for {
			var status syscall.WaitStatus
			_, err := syscall.Wait4(j.pid, &status, syscall.WUNTRACED, nil)
			switch {
			case errors.Is(err, syscall.EINTR):
			case status.Stopped(): // after Ctrl-Z there is no shell to say fg in
				_ = syscall.Kill(-j.pid, syscall.SIGCONT)
			default:
				statuses <- status
				return
			}
		}
	}()
	for {
		select {
		case sig := <-signals:
			number, _ := sig.(syscall.Signal)
			stopped = true
			_ = syscall.Kill(-j.pid, number) // it may have just ended
		case status := <-statuses:
			if j.back != 0 {
				signal.Ignore(syscall.SIGTTOU)
				_ = unix.IoctlSetPointerInt(syscall.Stdin, unix.TIOCSPGRP, j.back) // the terminal may have hung up
			}
			if code = status.ExitStatus(); status.Signaled() {
				code = 128 + int(status.Signal())
			}
			outside := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}
			return code, stopped || slices.Contains(outside, syscall.Signal(code-128))
		}
	}
}
