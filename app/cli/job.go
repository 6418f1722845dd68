package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore"
)

// job is an agent in a process group of its own.
type job struct {
	pid int
	// foreground means that it was given the terminal, which has to be taken back.
	foreground bool
}

// prepareAgent goes to a plan's folder, and returns the program to run there with its environment.
func (e *env) prepareAgent(plan restore.Plan) (path string, environ []string, err error) {
	// The hooks load even outside a pane, so that the next crash recovers this session too.
	err = e.dir.Install()
	environ, plugErr := e.bareHost().PaneEnv(plan.Environ(os.Environ()))
	err = errors.Join(err, plugErr)
	if err != nil {
		printNotices([]string{"this session may not be protected: " + err.Error()})
	}
	if err := os.Chdir(plan.Dir); err != nil {
		return "", nil, err
	}
	path, found := posix.LookPath(plan.Argv[0], environ)
	if !found {
		return "", nil, fmt.Errorf("%s is not on PATH; install it, or set PATH in your shell's rc files", plan.Argv[0])
	}
	return path, environ, nil
}

func (e *env) startAgent(plan restore.Plan) (*job, error) {
	path, environ, err := e.prepareAgent(plan)
	if err != nil {
		return nil, err
	}
	j := &job{foreground: haveTerminal()}
	if j.foreground {
		pane.DiscardInput(syscall.Stdin) // what was typed at the starting shell is no prompt
	}
	j.pid, err = syscall.ForkExec(path, plan.Argv, &syscall.ProcAttr{
		Env: environ, Files: []uintptr{0, 1, 2},
		Sys: &syscall.SysProcAttr{Setpgid: true, Foreground: j.foreground, Ctty: syscall.Stdin},
	})
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	return j, nil
}

func haveTerminal() bool {
	group, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func giveTerminal(group int) {
	signal.Ignore(syscall.SIGTTOU)
	_ = unix.IoctlSetPointerInt(syscall.Stdin, unix.TIOCSPGRP, group) // the terminal may have hung up
}

// wait returns the agent's exit code, and whether it was stopped from outside
// rather than failing by itself.
func (j *job) wait(signals <-chan os.Signal) (code int, stopped bool) {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	for statuses := j.statuses(); ; {
		select {
		case sig := <-signals:
			number, _ := sig.(syscall.Signal)
			stopped = true
			j.signal(number)
		case <-continued:
			if haveTerminal() {
				j.foreground = true
				giveTerminal(j.pid)
			}
			j.signal(syscall.SIGCONT)
		case status := <-statuses:
			if isStop(status) {
				j.paused()
				continue
			}
			if j.foreground {
				giveTerminal(syscall.Getpgrp())
			}
			code = status.ExitStatus()
			if status.Signaled() {
				code = 128 + int(status.Signal())
			}
			outside := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}
			return code, stopped || slices.Contains(outside, syscall.Signal(code-128))
		}
	}
}

// paused continues an agent after Ctrl-Z, as a pane has no shell to say fg in.
// One in the background has stopped for want of the terminal, and would only
// stop again: then this process stops too, until its shell brings it forward.
func (j *job) paused() {
	if !j.foreground && !haveTerminal() {
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // this process exists
		return
	}
	j.foreground = true
	giveTerminal(j.pid)
	j.signal(syscall.SIGCONT)
}

func (j *job) signal(sig syscall.Signal) { _ = syscall.Kill(-j.pid, sig) } // it may have just ended

// statuses tells of each stop of the agent, and last of its end.
func (j *job) statuses() <-chan syscall.WaitStatus {
	statuses := make(chan syscall.WaitStatus)
	go func() {
		for {
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(j.pid, &status, syscall.WUNTRACED, nil); errors.Is(err, syscall.EINTR) {
				continue
			}
			statuses <- status
			if !isStop(status) {
				return
			}
		}
	}()
	return statuses
}

// waitStatus is the part of syscall.WaitStatus that means the same on every system.
type waitStatus interface {
	Exited() bool
	Signaled() bool
}

// isStop does not ask Stopped, which on macOS is false for SIGSTOP.
func isStop(status waitStatus) bool { return !status.Exited() && !status.Signaled() }
