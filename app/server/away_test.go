package server

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
)

const blur, unblur = "\x1b[O", "\x1b[I"

func (d *desk) notifyWith(command string) {
	d.configure("[notify]\ncommand = " + command + "\n")
}

// wantNotified lets time pass, and compares all the commands that have run.
func (d *desk) wantNotified(after time.Duration, want ...string) {
	d.t.Helper()
	d.pass(after)
	var got []string
	for _, argv := range d.machine.Ran() {
		got = append(got, strings.Join(argv, "|"))
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("these commands ran: %q, want %q", got, want)
	}
}

func (d *desk) workingIn(workspace string) *agent {
	a := d.converse(ask(d, wire.KindNew, wire.NewPane{Dir: d.home, Name: workspace}).ID, "claude")
	a.report(hooks.Working)
	return a
}

func TestTheNotifyCommandRunsOnceForEachThingThatHasWaited(t *testing.T) {
	atDesk(t, func(d *desk) {
		const asked, finished = "ntfy|publish|paneward: Claude Code needs you in $(shop)", "ntfy|publish|paneward: Claude Code has finished in $(shop)"
		d.notifyWith(`["ntfy", "publish"]`)
		a := d.workingIn("$(shop)")
		a.asks("Bash: make")
		d.pass(10 * time.Second)
		a.report(hooks.Working) // answered in time
		d.wantNotified(time.Minute)
		a.asks("Bash: make test")
		d.wantNotified(19 * time.Second)
		d.wantNotified(time.Second, asked)
		d.restart()
		d.wantNotified(time.Hour, asked)
		a.report(hooks.Working)
		a.report(hooks.Idle)
		d.restart()
		d.wantNotified(time.Hour, asked, finished)
	})
}

func TestTheNotifyCommandWaitsUntilTheUserIsAwayAndThenSaysAllInOneLine(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.notifyWith(`["ntfy"]`)
		d.newWorkspace()
		w := d.attach(120, 30)
		d.workingIn("docs").report(hooks.Idle)
		d.workingIn("api").asks("Bash: make")
		d.print(d.newWorkspace(), "\a")
		d.wantNotified(time.Hour)
		w.press(blur)
		d.pass(10 * time.Second)
		w.press(unblur)
		d.wantNotified(time.Hour)
		w.press(blur)
		d.wantNotified(time.Hour, "ntfy|paneward: Claude Code needs you in api (and 1 more)")
	})
}

func TestANotifyCommandThatHangsIsEndedWithANotice(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.notifyWith(`["sleep"]`)
		d.workingIn("api").asks("Bash: make")
		d.pass(time.Minute)
		d.attach(160, 30).want("notify.command failed: it did not end within 30s")
	})
}
