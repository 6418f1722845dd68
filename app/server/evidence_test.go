package server

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// silent starts an agent that never says goodbye, with a prompt just typed.
func (d *desk) silent(process *fake.Process) *agent {
	a := agent{Process: process, desk: d, silent: true}.begin("opencode")
	d.send(a.Pane, "hello\r")
	a.prompt()
	return a
}

func TestEvidenceOfADeathOutranksTheUsersTyping(t *testing.T) {
	const fullScreen, tidied = "\x1b[?1049h\x1b[?25l", "\x1b[?1049l\x1b[?25h"
	for name, c := range map[string]struct {
		output string
		status hooks.Status
		want   journal.Phase
	}{
		"it puts the terminal back":     {fullScreen + tidied, hooks.Idle, journal.Ended},
		"it leaves its full screen":     {fullScreen, hooks.Idle, journal.Interrupted},
		"it leaves the cursor hidden":   {"\x1b[?25l", hooks.Idle, journal.Interrupted},
		"it is in the middle of a turn": {"", hooks.Working, journal.Interrupted},
		"it is waiting for an answer":   {"", hooks.Blocked, journal.Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				a := d.silent(d.machine.Pane(d.newWorkspace()).Run("opencode"))
				a.Print(c.output)
				a.report(c.status)
				d.send(a.Pane, "x")
				a.exit("")
				d.pass(time.Minute)
				a.want(c.want)
			})
		})
	}
}

func TestAQuitCountsOnceTheTranscriptHasTheEndOfATurnThatStillShowsAsWork(t *testing.T) {
	for name, c := range map[string]struct {
		recorded []string
		want     journal.Phase
	}{
		"the reply is written":      {[]string{"user", "assistant"}, journal.Ended},
		"only the prompt is":        {[]string{"user"}, journal.Interrupted},
		"only the turn before this": {nil, journal.Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				a := claude{agent: agent{Process: d.machine.Pane(d.newWorkspace()).Run("claude"), desk: d, silent: true}.begin("claude")}
				a.prompt()
				a.record("user", "before")
				a.reply("done")
				d.pass(time.Minute)
				a.report(hooks.Working)
				for _, role := range c.recorded {
					a.record(role, "words")
				}
				d.pass(time.Minute)
				d.send(a.Pane, "/exit\r")
				a.exit("")
				d.pass(time.Minute)
				a.want(c.want)
			})
		})
	}
}

func TestTheSignalThatEndedAPanesOwnAgentOutranksTheUsersTyping(t *testing.T) {
	atDesk(t, func(d *desk) {
		for exit, want := range map[pane.Exit]journal.Phase{
			{}:                        journal.Ended,
			{Code: 130}:               journal.Ended,
			{Signal: syscall.SIGKILL}: journal.Interrupted,
			{Signal: syscall.SIGSEGV}: journal.Interrupted,
			{Code: 128 + 9}:           journal.Interrupted, // from its npm launcher
		} {
			a := d.silent(d.machine.Pane(d.newWorkspace("opencode")))
			a.End(exit)
			d.pass(time.Second)
			a.want(want)
		}
	})
}

func TestAnUnclearGoodbyeInTheMiddleOfATurnIsNoQuitUnlessAKeyMayHaveCancelledThat(t *testing.T) {
	atDesk(t, func(d *desk) {
		cutOff, cancelled := d.converse(d.newWorkspace(), "gemini"), d.converse(d.newWorkspace(), "gemini")
		d.pass(moment)
		cutOff.report(hooks.Working)
		cancelled.report(hooks.Working)
		d.pass(moment)
		d.send(cancelled.Pane, "\x1b/quit\r")
		cutOff.exit(journal.Farewell)
		cancelled.exit(journal.Farewell)
		cancelled.want(journal.Interrupted)
		d.pass(time.Hour)
		cutOff.want(journal.Interrupted)
		cancelled.want(journal.Ended)
	})
}

func TestACommandThatFailsOrIsStoppedKeepsItsPane(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		for _, c := range []struct {
			command []string
			typed   string
			exit    pane.Exit
			stays   bool
		}{
			{[]string{"top"}, "q", pane.Exit{}, false},
			{[]string{"server"}, "\x03", pane.Exit{}, true},
			{[]string{"server"}, "\x1b[99;5u", pane.Exit{}, true},
			{[]string{"server"}, "r", pane.Exit{Code: 1}, true},
			{[]string{"server"}, "r", pane.Exit{Signal: syscall.SIGSEGV}, true},
			{nil, "false; exit\r", pane.Exit{Code: 1}, false},
			{nil, "x", pane.Exit{Signal: syscall.SIGSEGV}, true},
		} {
			p := d.newWorkspace(c.command...)
			d.send(p, c.typed)
			d.machine.Pane(p).End(c.exit)
			d.pass(moment)
			panes := d.panes()
			at := slices.IndexFunc(panes, func(l wire.ListedPane) bool { return l.ID == p })
			if stays := at >= 0; stays != c.stays || stays && panes[at].State != "exited" {
				t.Errorf("%+v: the panes are %+v", c, panes)
			}
		}
	})
}

func TestCtrlZIsUndoneOnlyWhereThereIsNoShellToSayFg(t *testing.T) {
	atDesk(t, func(d *desk) {
		own, job := d.machine.Pane(d.newWorkspace("claude")), d.machine.Pane(d.newWorkspace("bash")).Run("claude")
		d.send(own.Pane, "\x1a")
		d.send(job.Pane, "\x1a")
		d.pass(time.Second) // they are slow to stop
		own.Stopped.Store(true)
		job.Stopped.Store(true)
		d.pass(time.Second)
		if own.Stopped.Load() || !job.Stopped.Load() {
			t.Errorf("the pane's own agent is stopped: %v; the shell's job: %v", own.Stopped.Load(), job.Stopped.Load())
		}
	})
}
