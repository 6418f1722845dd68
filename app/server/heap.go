package server

import (
	"runtime"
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
		if awaitChores() {
			debug.FreeOSMemory()
		}
	})
}

// awaitChores waits for the work that a launch puts off, such as keeping the lost sessions' transcripts, and
// reports whether there was any. An idle server would hold its garbage for minutes. A busy one is given up on.
func awaitChores() (found bool) {
	const (
		glance, mostGlances = 100 * time.Millisecond, 100
		quiet               = 128 << 10 // bytes allocated between two glances
	)
	for range mostGlances {
		before := allocated()
		if time.Sleep(glance); allocated()-before < quiet {
			return found
		}
		found = true
	}
	return false
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
