package search

import (
	"fmt"
	"runtime/debug"
	"syscall"
)

// IndexerCommand is the hidden command that calls RunIndexer. Its argument is the index's path.
const IndexerCommand = "index"

// IndexerArgv is the command line of a process that updates the index. self is the path of paneward.
func (p Place) IndexerArgv(self string) []string { return []string{self, IndexerCommand, p.Path} }

// RunIndexer is Update for a process that does nothing else. It leaves the processor to any other work.
func (p Place) RunIndexer() error {
	// On Linux a priority is one thread's, and only a group's reaches them all. A group
	// of its own also spares the indexer the Ctrl-C that ends the search that started it.
	const niceness = 10 // at 19, a search that waits for it beside a build would wait for minutes
	if syscall.Setpgid(0, 0) == nil || syscall.Getpgrp() == syscall.Getpid() {
		if err := syscall.Setpriority(syscall.PRIO_PGRP, 0, niceness); err != nil {
			return fmt.Errorf("lower the indexer's priority: %w", err)
		}
	}
	debug.SetMemoryLimit(48 << 20) // only makes the collector work harder, as after a very long line
	return p.Update()
}
