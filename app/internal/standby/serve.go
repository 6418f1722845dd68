package standby

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/internal/watch"
	"github.com/paneward/paneward/journal"
)

// checkEvery is the pause after which it releases the journal, and how soon it ends once the user has removed the index, whose text it would keep on the disk.
const checkEvery = 2 * time.Second

// Standby is what Serve needs.
type Standby[Row any] struct {
	Place search.Place
	Setup Setup
	// Stay is how long it waits for the next question.
	Stay time.Duration
	Rows func(*journal.Store, []search.Hit) ([]Row, error)
}

// server answers one question at a time.
type server[Row any] struct {
	Standby[Row]
	file    os.FileInfo // that of index
	index   *search.Index
	stores  watch.Listings
	journal heldJournal
}

// Serve answers until nobody asks any more, or the index is replaced. It returns at once if another process does so.
func (sb Standby[Row]) Serve() (err error) {
	s := server[Row]{Standby: sb}
	if s.file, err = os.Stat(s.Place.Path); err != nil {
		return err
	}
	if s.index, err = s.Place.OpenMapped(); err != nil {
		return err
	}
	defer s.index.Close()
	defer s.stores.Close()
	defer s.journal.release()
	s.index.Lister = &s.stores

	var last net.Conn
	err = listening(filepath.Dir(s.Place.Path), func(socket *net.UnixListener) (err error) {
		_ = s.search(context.Background(), Question{}, io.Discard) // sets the watches; the first question meets any failure again
		last, err = s.serve(socket)
		return err
	})
	if last != nil {
		_ = last.Close() // only now, since its asker goes on to start the next standby
	}
	return err
}

// listening runs use as the folder's only standby, or does nothing.
func listening(path string, use func(*net.UnixListener) error) error {
	lock, err := os.OpenFile(filepath.Join(path, "standby.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", lock.Name(), err)
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	_ = os.Remove(socketIn(folder).Name) // one that was killed has left it
	socket, err := net.ListenUnix("unix", socketIn(folder))
	if err != nil {
		return fmt.Errorf("listen in %s: %w", path, err)
	}
	defer socket.Close()
	return use(socket)
}

// serve returns the connection, if any, whose question has shown that this standby is out of date.
func (s *server[Row]) serve(socket *net.UnixListener) (net.Conn, error) {
	for asked := time.Now(); time.Since(asked) < s.Stay && s.hasIndex() && exists(socket.Addr().String()); {
		_ = socket.SetDeadline(time.Now().Add(min(s.Stay, checkEvery)))
		conn, err := socket.Accept()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			s.journal.release()
			continue
		} else if err != nil {
			return nil, err
		}
		if asked = time.Now(); !s.answer(conn) {
			return conn, nil
		}
		_ = conn.Close()
	}
	return nil, nil
}

func (s *server[Row]) hasIndex() bool {
	now, err := os.Stat(s.Place.Path)
	// To read a mapped file that another program has cut short would be a crash.
	same := err == nil && os.SameFile(now, s.file) && now.Size() >= s.file.Size()
	if same {
		s.file = now
	}
	return same
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// answer reports whether this standby is still of use.
func (s *server[Row]) answer(conn net.Conn) bool {
	_ = conn.SetDeadline(time.Now().Add(patience))
	var q Question
	if json.NewDecoder(conn).Decode(&q) != nil {
		return true
	}
	if q.Setup != s.Setup || !s.hasIndex() {
		return false
	}
	// A picker such as fzf kills its last command at each key, and the next should not wait for that one's answer.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	return !search.Unusable(s.search(ctx, q, conn))
}

// search writes an Answer, or nothing if it fails.
func (s *server[Row]) search(ctx context.Context, q Question, to io.Writer) error {
	request := search.Request{Query: words.Parse(q.Query), Agent: q.Agent, Dir: q.Dir, Limit: q.Limit}
	db, err := s.journal.open(s.Place.Host.StateDir)
	if err != nil {
		return err
	}
	hits, problems, err := s.index.SearchNow(ctx, request, db)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	rows, err := s.Rows(db, hits)
	if err != nil {
		return err
	}
	return json.NewEncoder(to).Encode(Answer[Row]{rows, problems})
}
