package server

import (
	"slices"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
)

func TestNewPanesFollowTheNewestLoginInWhateverOrderTerminalsComeBack(t *testing.T) {
	atDesk(t, func(d *desk) {
		for _, c := range []struct {
			after         wire.Break
			since         int64
			display, want string
		}{
			{wire.AfterRestart, 2, "DISPLAY=:2", "DISPLAY=:2"},
			{wire.AfterRestart, 1, "DISPLAY=:1", "DISPLAY=:2"},
			{wire.AfterCrash, 3, "DISPLAY=:3", "DISPLAY=:3"},
			{"", 0, "DISPLAY=:4", "DISPLAY=:4"}, // the clock has stepped back
		} {
			d.attachWith(wire.Hello{Size: wire.Size{Cols: 80, Rows: 24}, Cwd: d.home, Env: []string{c.display}, After: c.after, Since: time.Unix(c.since, 0)})
			d.inUpdate(func() {
				if env := d.server.settings.Host().Env; !slices.Contains(env, c.want) {
					d.t.Errorf("after %s new panes get %q, want %s", c.display, env, c.want)
				}
			})
		}
	})
}
