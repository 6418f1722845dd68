package server

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// wantUnread compares the reasons that the saved layout has for its panes.
func (d *desk) wantUnread(want ...string) {
	d.t.Helper()
	d.pass(time.Second)
	var got []string
	for _, p := range d.saved().Panes {
		got = append(got, p.Unread.Reason)
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("the saved marks are %q, want %q", got, want)
	}
}

func TestMarksAreSavedAndOutliveRestartsAndCrashes(t *testing.T) {
	atDesk(t, func(d *desk) {
		working, finished, quit := d.converse(d.newWorkspace(), "claude"), d.converse(d.newWorkspace(), "claude"), d.converse(d.newWorkspace(), "claude")
		for _, a := range []*agent{working, finished, quit} {
			a.report(hooks.Working)
		}
		finished.report(hooks.Idle)
		quit.exit(journal.Quit)
		d.machine.Pane(d.newWorkspace("make")).End(pane.Exit{Code: 2})
		d.machine.Pane(d.newWorkspace()).Print("\a")
		synctest.Wait()
		for _, next := range []func(){d.restart, d.crash, d.crash, func() {}} {
			d.wantUnread("cut_off", "finished", "", "failed", "bell")
			next()
		}
	})
}
