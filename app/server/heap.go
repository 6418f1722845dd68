package server

import (
	"runtime/debug"
	"time"
)

// How far the heap may grow, in percent of what is in use, before garbage is collected.
const (
	launchGrowth = 300 // at Go's 100, a launch would collect three times before the picker shows
	steadyGrowth = 50  // most of the heap is history, which holds no pointers and so is quick to collect
)

// sizeHeap puts off collecting until a launch is over, and then gives its garbage back.
// One that takes over running panes gets no such room: it holds their histories twice.
func sizeHeap(takesOver bool) {
	if takesOver {
		debug.SetGCPercent(steadyGrowth)
		return
	}
	debug.SetGCPercent(launchGrowth)
	time.AfterFunc(launchTime, func() {
		debug.SetGCPercent(steadyGrowth)
		debug.FreeOSMemory()
	})
}
