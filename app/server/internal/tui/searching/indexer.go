package searching

import (
	"context"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/statedir"
)

// indexer is the process that updates the index. All terminals share one.
type indexer struct {
	Dialogs
	running bool
	failure error // of the last run
	waiting []loop.Step
}

// run starts the process unless it is running, and calls ended when it is over.
func (in *indexer) run(ended loop.Step) {
	if in.waiting = append(in.waiting, ended); in.running {
		return
	}
	in.running, in.failure = true, nil
	place, host := in.place(), in.Settings.Host()
	host.Env = append(slices.Clip(host.Env), statedir.EnvVar+"="+in.Dir.Path)
	in.Loop.Do(func() loop.Step {
		// It goes on if this server is replaced meanwhile.
		err := in.Machine.Run(context.Background(), host, place.IndexerArgv(in.Dir.Self()))
		return func() {
			if err != nil {
				in.failure = fmt.Errorf("the indexer stopped (%w); `paneward search WORD` says why", err)
			}
			waiting := in.waiting
			in.running, in.waiting = false, nil
			for _, ended := range waiting {
				ended()
			}
		}
	})
}
