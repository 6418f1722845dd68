package ui

import "time"

// What a frame costs a pane, and how much it may owe.
const (
	rowCost     = 750 * time.Microsecond
	maxRowsCost = 25 * time.Millisecond  // a flood is drawn 40 times a second,
	byteCost    = 1250 * time.Nanosecond // or less often, to stay within 800 kB/s,
	maxCost     = 125 * time.Millisecond // but never so seldom that it looks stuck
	credit      = 60 * time.Millisecond
)

// pace is one pane's account of time. A frame is drawn at once while the pane
// is within its credit, so an echo or a short burst never waits, and a flood
// slows only the pane that it is in.
type pace struct{ paidUntil time.Time }

// turn returns the earliest time for the next frame.
func (p *pace) turn() time.Time { return p.paidUntil.Add(-credit) }

func (p *pace) charge(now time.Time, rows, bytes int) {
	cost := max(min(time.Duration(rows)*rowCost, maxRowsCost), min(time.Duration(bytes)*byteCost, maxCost))
	if p.paidUntil.Before(now) {
		p.paidUntil = now
	}
	p.paidUntil = p.paidUntil.Add(cost)
}
