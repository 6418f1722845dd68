// Package onecore keeps the client and the keeper, which run for weeks and compute
// nothing, to one of Go's processors. Each processor has its own partly filled pages of heap.
//
// It acts when it is initialised, ahead of the large packages, as quietterm does. In main it would
// be too late: to retire a processor whose pages those have filled takes more memory than it saves.
package onecore

import (
	"os"
	"runtime"
)

var _ = limit(os.Args[1:])

func limit(args []string) (before int) {
	if len(args) == 0 || args[0] == "keeper" {
		return runtime.GOMAXPROCS(1)
	}
	return runtime.GOMAXPROCS(0)
}
