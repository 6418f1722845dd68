package proc

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// exitQueue serves every Wait from one kqueue, and so from one thread.
type exitQueue struct {
	fd    int
	mu    sync.Mutex
	exits map[int]chan struct{} // by pid; closed at the exit
}

var sharedQueue = sync.OnceValues(func() (*exitQueue, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	q := &exitQueue{fd: fd, exits: map[int]chan struct{}{}}
	go q.run()
	return q, nil
})

// awaitExit reports whether it saw the exit.
func awaitExit(ctx context.Context, id ID) bool {
	q, err := sharedQueue()
	if err != nil {
		return false
	}
	exit, err := q.watch(id.PID)
	if err != nil || !Alive(id) {
		return false
	}
	select {
	case <-exit:
		return true
	case <-ctx.Done():
		return false
	}
}

func (q *exitQueue) watch(pid int) (<-chan struct{}, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(q.fd, []unix.Kevent_t{change}, nil, nil); err != nil {
		return nil, err
	}
	if q.exits[pid] == nil {
		q.exits[pid] = make(chan struct{})
	}
	return q.exits[pid], nil
}

func (q *exitQueue) run() {
	events := make([]unix.Kevent_t, 16)
	for {
		n, err := unix.Kevent(q.fd, nil, events, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		q.mu.Lock()
		for _, event := range events[:n] {
			if exit := q.exits[int(event.Ident)]; exit != nil {
				close(exit)
				delete(q.exits, int(event.Ident))
			}
		}
		q.mu.Unlock()
	}
}
