package server

import "testing"

func TestKeysAfterThePrefixCountByTheirPlaceOnARussianLayout(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		w.press("\x1b[27;5;1080~с") // the prefix as xterm sends it
		d.wantPanes("running", "running")
		w.press("да\x1bи")
		if got := d.machine.Pane("p2").Typed(); got != "да\x1bb" {
			t.Errorf("the pane got %q", got)
		}
		w.press(prefix + "х")
		w.want("Copy mode")
		w.press("й" + prefix + "чн")
		d.wantPanes("running")
	})
}
