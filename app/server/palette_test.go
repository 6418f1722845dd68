package server

import "testing"

func TestThePaletteRanksWordStartsFirst(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		w := d.attach(120, 30)
		for query, first := range map[string]string{
			"new": "New workspace", "dock": "Show or hide Dock", "side": "Show or hide sidebar", "pane clo": "Close pane",
			"open": "Open a project", "eopen": "Reopen last closed", "sprt": "Split right", "qu": "Quit and stop every pane",
		} {
			w.press("\x02:" + query)
			w.want("> " + first)
			w.press("\x03")
		}
	})
}

func TestThePaletteDestroysNothingUnasked(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		w := d.attach(120, 30)
		for query, hidden := range map[string]string{"even": "Quit and", "lose": "Close", "clpn": "Close", "top": "Stop a", "miss": "Dismiss"} {
			w.press("\x02:" + query)
			w.want(": " + query)
			w.wantNo(hidden)
			w.press("\x03")
		}
		for query, question := range map[string]string{"close p": "Close pane?", "close w": "Close workspace?", "every": "Quit paneward?"} {
			w.press("\x02:" + query + "\r\r")
			w.want(question)
			w.press("n")
			d.wantPanes("running")
		}
		w.press("\x02:quit\ry")
		if d.running() {
			t.Error("the server still runs after a yes")
		}
	})
}
