package server

import (
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

func TestHeldResumesDoNotPauseTheRest(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.conversations(7)
		d.crash()
		d.attach(400, 160).press("\r")

		for _, id := range []string{"p5", "p6", "p7"} {
			restore := d.resuming(id)
			a := &agent{Process: restore, desk: d, key: restore.Session}
			ask(d, wire.KindRecord, wire.Record{Event: a.event(journal.Claimed)})
			refusal := a.event(journal.Failed)
			refusal.Held, refusal.Reason = true, "it needs a key"
			ask(d, wire.KindRecord, wire.Record{Event: refusal})
			restore.End(pane.Exit{Code: 1})
			d.pass(moment)
		}
		d.pass(5 * time.Second)
		for _, id := range []string{"p1", "p2", "p3", "p4"} {
			if d.resuming(id) == nil {
				t.Errorf("%s was not resumed", id)
			}
		}
	})
}
