package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/paneward/paneward/app/internal/search"
)

// freshIndex opens the index once it is up to date. It reads a few new turns itself, and leaves more to an indexer.
func (e *env) freshIndex(place search.Place, noWait bool) (*search.Index, error) {
	ix, err := place.Open()
	if err == nil {
		fresh, problems, err := ix.CatchUp()
		if printNotices(problems); fresh && err == nil {
			return ix, nil
		}
		if err := errors.Join(err, ix.Close()); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, search.ErrNoIndex) {
		return nil, err
	}

	argv := place.IndexerArgv(e.dir.Self())
	indexer := exec.Command(argv[0], argv[1:]...)
	if noWait {
		printNotices([]string{"the index is being built, so some conversations may be missing"})
		err = indexer.Start()
	} else if err = awaitIndexer(indexer, place); err == nil {
		printNotices(progressOf(place).Problems)
	}
	if err != nil {
		return nil, err
	}
	return place.Open()
}

// awaitIndexer runs an indexer, and shows a person how far it has come.
func awaitIndexer(indexer *exec.Cmd, place search.Place) error {
	ended := make(chan error, 1)
	go func() {
		_, err := indexer.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
			err = errors.New(strings.TrimPrefix(string(failed.Stderr), "paneward: "))
		} else if err != nil {
			err = fmt.Errorf("the indexer stopped: %w; search again, and it goes on from there", err)
		}
		ended <- err
	}()
	var tick <-chan time.Time
	if isTerminal(os.Stderr) {
		tick = time.Tick(300 * time.Millisecond)
		defer fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	for {
		select {
		case err := <-ended:
			return err
		case <-tick:
			fmt.Fprintf(os.Stderr, "\r\x1b[KIndexing, newest first: %d%%. --no-wait searches what is done.", progressOf(place).Percent)
		}
	}
}

// progressOf is zero while there is no index to ask.
func progressOf(place search.Place) (progress search.Progress) {
	if ix, err := place.Open(); err == nil {
		progress, _ = ix.Progress()
		_ = ix.Close()
	}
	return progress
}

func runIndexer(e *env, args []string) error {
	return search.Place{Host: e.bareHost(), Path: args[0]}.RunIndexer()
}
