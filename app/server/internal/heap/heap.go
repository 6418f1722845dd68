// Package heap tells Go's garbage collector how much room the server has.
package heap

import (
	"runtime"
	"runtime/debug"
	"time"
)

// How far the heap may grow, in percent of what is in use, before garbage is collected.
const (
	launchGrowth = 300 // at Go's 100, a launch would collect three times before the picker shows
	largeGrowth  = 50  // a large heap is mostly history, which holds no pointers and so is quick to collect
	smallGrowth  = 150 // at 50, ten busy panes would have a small one collected six times a second
)

// smallRoom, in bytes, is how much garbage a heap between the two may gather.
const smallRoom = 4 << 20

// Tune puts off collecting until a launch has had its time, and then gives its garbage back.
// One that takes over running panes gets no such room: it holds their histories twice.
func Tune(takesOver bool, launchTime time.Duration) {
	if takesOver {
		debug.SetGCPercent(largeGrowth)
		time.AfterFunc(launchTime, func() { fitGrowth(largeGrowth) })
		return
	}
	debug.SetGCPercent(launchGrowth)
	time.AfterFunc(launchTime, func() {
		debug.FreeOSMemory()
		fitGrowth(launchGrowth)
		if awaitChores() {
			debug.FreeOSMemory()
		}
	})
}

// fitGrowth suits the growth to the heap, now and after every collection. It is given the growth that is in force.
func fitGrowth(inForce int) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	growth := growthFor(stats.NextGC * 100 / uint64(100+inForce))
	debug.SetGCPercent(growth)
	runtime.AddCleanup(new(*int), fitGrowth, growth) // on garbage, for the next collection to find
}

func growthFor(inUse uint64) int {
	return int(min(max(100*smallRoom/max(inUse, 1), largeGrowth), smallGrowth))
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
