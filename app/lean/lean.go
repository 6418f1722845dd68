// Package lean takes time and memory out of the start of every process. It acts as it is
// initialised, ahead of the large packages, and for that may import no more than quietterm does.
package lean

import (
	"os"
	"runtime"
)

// Bubbles' text field searches PATH for four clipboard programs as it is initialised, though
// paneward never has it use them. Every hook would wait for that, and for each slow folder.
var path, pathWasSet = hidePath()

func hidePath() (string, bool) {
	path, set := os.LookupEnv("PATH")
	_ = os.Setenv("PATH", "") // fails only for a malformed name
	return path, set
}

// RestorePath puts PATH back as it was. main calls it before anything else.
func RestorePath() {
	if pathWasSet {
		_ = os.Setenv("PATH", path)
	} else {
		_ = os.Unsetenv("PATH")
	}
}

// The client, the keeper and hooks compute next to nothing, and each of Go's processors has threads to wake and its own
// partly filled pages. In main it would be too late: to retire one that the packages have used takes more memory than it saves.
var _ = limitProcessors(os.Args[1:])

func limitProcessors(args []string) (before int) {
	if len(args) == 0 || args[0] == "keeper" || args[0] == "hook" {
		return runtime.GOMAXPROCS(1)
	}
	return runtime.GOMAXPROCS(0)
}
