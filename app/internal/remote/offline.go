package remote

import (
	"errors"
	"fmt"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

// askOrWrite has the server carry out a request. With no server, offline does
// the same as the database's only writer.
func (s Server) askOrWrite(request wire.Message, offline func(*journal.Store) (wire.Reply, error)) (answer, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollDelay) {
		var got answer
		socket, err := s.dir.Dial(statedir.ServerSocket)
		if err == nil {
			got, err = s.exchange(socket, request)
		} else {
			err = s.asWriter(func(store *journal.Store) (err error) {
				got.Reply, err = offline(store)
				return err
			})
		}
		if !errors.Is(err, statedir.ErrLocked) && !errors.Is(err, errNotTaken) {
			return got, err
		}
	}
	return answer{}, fmt.Errorf("another paneward holds %s and does not answer; see %s", s.dir.Database(), s.dir.LogPath())
}

// asWriter runs use under the write lock, or returns statedir.ErrLocked.
func (s Server) asWriter(use func(*journal.Store) error) error {
	if err := s.dir.Create(); err != nil {
		return err
	}
	lock, err := s.dir.TryLockWrite()
	if err != nil {
		return err
	}
	defer lock.Release()
	store, _, err := journal.Open(s.dir.Path) // the next launch tells of a repair
	if err != nil {
		return err
	}
	return errors.Join(use(store), store.Close())
}
