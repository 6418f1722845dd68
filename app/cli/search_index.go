package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/journal"
)

// search has an indexer do the reading if the index is missing, damaged or far behind.
func (e *env) search(r search.Request, opening func() (*search.Index, error), store *journal.Store, noWait bool) ([]search.Hit, error) {
	debug.SetGCPercent(800) // the command is over in a moment, of which collecting would take a fifth
	place := e.searchPlace()
	hits, err := withIndex(opening, func(ix *search.Index) ([]search.Hit, error) {
		hits, problems, err := ix.SearchNow(r, store)
		printNotices(problems)
		return hits, err
	})
	if errors.Is(err, search.ErrNoIndex) || errors.Is(err, search.ErrBehind) {
		hits, err = e.indexAndSearch(place, r, noWait)
	}
	if search.Unusable(err) {
		if err = place.Discard(); err == nil {
			hits, err = e.indexAndSearch(place, r, noWait)
		}
	}
	return hits, err
}

// openEarly has the index opened while the journal is, and returns how to wait for it.
func openEarly(place search.Place) func() (*search.Index, error) {
	opened := sync.OnceValues(place.OpenMapped)
	go opened() //nolint:errcheck // whoever waits gets the error
	return opened
}

func withIndex(open func() (*search.Index, error), use func(*search.Index) ([]search.Hit, error)) ([]search.Hit, error) {
	ix, err := open()
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	return use(ix)
}

func (e *env) indexAndSearch(place search.Place, r search.Request, noWait bool) (hits []search.Hit, err error) {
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
	hits, err = withIndex(place.Open, func(ix *search.Index) ([]search.Hit, error) { return ix.Search(context.Background(), r) })
	if errors.Is(err, search.ErrNoIndex) && noWait {
		return nil, nil
	}
	return hits, err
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
