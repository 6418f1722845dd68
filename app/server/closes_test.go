package server

import (
	"testing"
	"time"
)

func TestAPaneThatOnlyANoteKnowsAsClosedStaysClosedAndItsIDIsSpent(t *testing.T) {
	atDesk(t, func(d *desk) {
		kept := d.newWorkspace()
		d.newWorkspace()
		d.pass(time.Second)
		d.killServer()
		d.machine.SetNote(kept, []byte(`{"closed":["p2","p7"]}`))
		d.launch()
		d.pass(time.Second)
		d.wantPanes("running")
		if next := d.newWorkspace(); next != "p8" {
			d.t.Errorf("the next pane is %s", next)
		}
	})
}
