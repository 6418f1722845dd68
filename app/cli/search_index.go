package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/journal"
)

// ownSearch is one that the command does itself.
type ownSearch struct {
	*env
	request search.Request
	noWait  bool
	// size is the number of conversations, if the index was up to date or nearly.
	size int
}

func (s *ownSearch) run() (found []foundSession, err error) {
	open := sync.OnceValues(s.searchPlace().OpenMapped)
	go open() //nolint:errcheck // it opens while the journal does, and whoever waits gets the error
	err = s.read(func(store *journal.Store) error {
		hits, err := s.hits(open, store)
		if err == nil {
			found, err = withStates(store, hits)
		}
		return err
	})
	return found, err
}

// hits has an indexer do the reading if the index is missing, damaged or far behind.
func (s *ownSearch) hits(open func() (*search.Index, error), store *journal.Store) ([]search.Hit, error) {
	hits, err := withIndex(open, func(ix *search.Index) ([]search.Hit, error) {
		hits, problems, err := ix.SearchNow(context.Background(), s.request, store)
		if printNotices(problems); err == nil {
			s.size, err = ix.Size()
		}
		return hits, err
	})
	if errors.Is(err, search.ErrNoIndex) || errors.Is(err, search.ErrBehind) {
		hits, err = s.afterIndexer()
	}
	if search.Unusable(err) {
		if err = s.searchPlace().Discard(); err == nil {
			hits, err = s.afterIndexer()
		}
	}
	return hits, err
}

func withIndex(open func() (*search.Index, error), use func(*search.Index) ([]search.Hit, error)) ([]search.Hit, error) {
	ix, err := open()
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	return use(ix)
}

func (s *ownSearch) afterIndexer() (hits []search.Hit, err error) {
	place := s.searchPlace()
	argv := place.IndexerArgv(s.dir.Self())
	indexer := exec.Command(argv[0], argv[1:]...)
	if s.noWait {
		printNotices([]string{"the index is being built, so some conversations may be missing"})
		err = indexer.Start()
	} else if err = awaitIndexer(indexer, place); err == nil {
		printNotices(progressOf(place).Problems)
	}
	if err != nil {
		return nil, err
	}
	hits, err = withIndex(place.Open, func(ix *search.Index) ([]search.Hit, error) { return ix.Search(context.Background(), s.request) })
	if errors.Is(err, search.ErrNoIndex) && s.noWait {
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
