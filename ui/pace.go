package ui

import "time"

// Each frame counts as this much time, by its rows or by its bytes.
const (
	rowCost        = 750 * time.Microsecond
	maxRowsCost    = 25 * time.Millisecond  // a flood is drawn 40 times a second,
	byteCost       = 1250 * time.Nanosecond // or less often, to stay within 800 kB/s,
	maxCost        = 125 * time.Millisecond // but never so seldom that it looks stuck
	burstAllowance = 60 * time.Millisecond
)

// pace limits how often one pane is drawn. A frame waits only once earlier ones have
// used up burstAllowance, so an echo or a short burst is drawn at once, and a flood
// slows only the pane that it is in.
type pace struct{ busyUntil time.Time }

// nextFrame returns the earliest time for the next frame.
func (p *pace) nextFrame() time.Time { return p.busyUntil.Add(-burstAllowance) }

func (p *pace) charge(now time.Time, rows, bytes int) {
	cost := max(min(time.Duration(rows)*rowCost, maxRowsCost), min(time.Duration(bytes)*byteCost, maxCost))
	if p.busyUntil.Before(now) {
		p.busyUntil = now
	}
	p.busyUntil = p.busyUntil.Add(cost)
}
