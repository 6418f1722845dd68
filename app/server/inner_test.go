package server

import (
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// inside starts a prompted agent on a terminal that a program in the pane has made.
func (d *desk) inside(program *fake.Process) *agent {
	a := agent{Process: program.Run("claude"), desk: d, inner: true}.begin("claude")
	a.prompt()
	return a
}

func (d *desk) wantStatus(want hooks.Status) {
	d.t.Helper()
	if got := d.panes()[0].Agent.Status; got != want {
		d.t.Fatalf("the pane is %s, want %s", got, want)
	}
}

func TestAPaneWithSeveralAgentsShowsTheMostUrgentAndLosesNone(t *testing.T) {
	atDesk(t, func(d *desk) {
		editor := d.machine.Pane(d.newWorkspace()).Run("nvim")
		first, second, third := d.inside(editor), d.inside(editor), d.inside(editor)
		first.report(hooks.Blocked)
		second.report(hooks.Working)
		third.report(hooks.Idle)
		d.wantStatus(hooks.Blocked)
		first.exit(journal.Quit)
		d.wantStatus(hooks.Working)
		second.report(hooks.Idle)
		d.wantStatus(hooks.Idle)

		d.crash()
		d.attach(120, 40).want("2 agent sessions open")
		if panes := d.panes(); len(panes) != 2 || panes[0].Agent == nil || panes[1].Agent == nil {
			t.Errorf("got %+v, want a pane for each", panes)
		}
	})
}

func TestAnInnerAgentsDeathLeavesItsEditorsScreenAlone(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		editor := d.machine.Pane("p1").Run("nvim")
		editor.Print("\x1b[?1049hmain.go")
		d.inside(editor).exit("")
		d.pass(time.Second)
		w.want("Claude Code was interrupted", "main.go")
	})
}
