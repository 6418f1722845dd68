package server

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/vt"
)

func TestAPaneThatHasSettledIsCompressedAndOutOfViewShelved(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(80, 24)
		var terminal *vt.Terminal
		d.inUpdate(func() { terminal = d.server.ending.mux.Pane("p1").Screen().Terminal() })
		var text strings.Builder
		for n := range 2000 {
			fmt.Fprintf(&text, "line %d of a long build, with enough words after it to wrap when narrow\n", n)
		}
		wantSettled := func(after string) {
			t.Helper()
			d.pass(5 * time.Second)
			if freed, more := terminal.Compress(); freed > 0 || more {
				t.Errorf("after %s, there was history left to compress", after)
			}
			if got := terminal.Text(true); got != text.String() {
				t.Errorf("after %s, the pane has %d bytes of text, want %d", after, len(got), text.Len())
			}
		}
		d.machine.Pane("p1").Print(strings.ReplaceAll(text.String(), "\n", "\r\n"))
		wantSettled("the output")
		w.screen.Resize(40, 24)
		w.sizes <- wire.Encode(wire.KindResize, wire.Size{Cols: 40, Rows: 24})
		wantSettled("a resize")

		w.press(prefix + "c")
		d.pass(5 * time.Second)
		if terminal.Shelve() > 0 {
			t.Error("its screen was left as it was")
		}
		w.press(prefix + "1")
		w.want("line 1999 of")
	})
}
