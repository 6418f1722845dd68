package server

import (
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
)

func (d *desk) size(pane string) (size [2]int) {
	d.inUpdate(func() { size[0], size[1] = d.server.ending.mux.Pane(pane).Screen().Terminal().Size() })
	return size
}

func TestOnlySoMuchOfAHugeTerminalIsUsed(t *testing.T) {
	atDesk(t, func(d *desk) {
		pane := d.newWorkspace()
		d.attach(80, 24).sizes <- wire.Encode(wire.KindResize, wire.Size{Cols: 65535, Rows: 65535})
		d.pass(time.Second)
		if size := d.size(pane); size[0] > 1200 || size[1] > 400 || size[0] < 1000 {
			t.Errorf("the pane is %v", size)
		}
	})
}

func TestASplitThatFailsLeavesItsNeighbourAsItWas(t *testing.T) {
	atDesk(t, func(d *desk) {
		pane := d.newWorkspace()
		before := d.size(pane)
		if reply := try(d, wire.KindSplit, wire.NewPane{Dir: "/no/such/folder"}); reply.Error == "" {
			t.Fatal("the split worked")
		}
		if after := d.size(pane); after != before {
			t.Errorf("the neighbour was %v, and is %v", before, after)
		}
	})
}
