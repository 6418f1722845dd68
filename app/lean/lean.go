// Package lean takes time and memory out of the start of every process. It acts as it is
// initialised, ahead of the large packages, and for that may import no more than quietterm does.
package lean

import (
	"os"
	"runtime"

	"github.com/paneward/paneward/app/internal/mask"
)

// Bubbles' text field searches PATH for four clipboard programs as it is initialised, though
// paneward never has it use them. Every hook would wait for that, and for each slow folder.
var restorePath = mask.Variable("PATH", "")

// RestorePath puts PATH back as it was. main calls it before it runs a command.
func RestorePath() { restorePath() }

// The client, the keeper and hooks compute next to nothing, and each of Go's processors has threads to wake and its own
// partly filled pages. In main it would be too late: to retire one that the packages have used takes more memory than it saves.
var _ = limitProcessors(os.Args[1:])

func limitProcessors(args []string) (before int) {
	if len(args) == 0 || args[0] == "keeper" || args[0] == "hook" {
		return runtime.GOMAXPROCS(1)
	}
	return runtime.GOMAXPROCS(0)
}
