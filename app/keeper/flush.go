package keeper

import (
	"errors"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/proc"
)

// The pause between tries to start a keeper doubles from the first to the last.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// flushSoon needs k.mu. It has the queue sent without making the caller wait.
func (k *Keeper) flushSoon() {
	if k.flushing || k.closed {
		return
	}
	k.flushing = true
	go func() {
		k.exchanging.Lock()
		defer k.exchanging.Unlock()
		k.mu.Lock()
		k.flushing = false
		k.mu.Unlock()
		if err := k.flush(); err != nil && k.link.isLost() {
			k.retryLater(err)
		}
	}()
}

// retryLater needs k.exchanging. It follows a failure to get a new keeper.
func (k *Keeper) retryLater(cause error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed || k.retrying {
		return
	}
	k.retrying, k.retryDelay = true, min(max(2*k.retryDelay, firstRetry), lastRetry)
	k.tell(cause)
	time.AfterFunc(k.retryDelay, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.retrying = false
		k.flushSoon()
	})
}

// tell needs k.mu. News that nobody has read yet is out of date.
func (k *Keeper) tell(err error) {
	select {
	case <-k.news:
	default:
	}
	k.news <- err
}

// flush needs k.exchanging. It brings the keeper up to date, replacing it first if it is gone.
func (k *Keeper) flush() error {
	if k.link.isLost() {
		if err := k.reconnect(); err != nil {
			return err
		}
	}
	k.mu.Lock()
	hangUps := k.unsentHangUps
	var queue []wire.Message
	for _, id := range hangUps {
		queue = append(queue, wire.Encode(kindHangUp, id))
	}
	for p := range k.unsentNotes {
		note := wire.Encode(kindNote, p.ID())
		note.Data = p.note
		queue = append(queue, note)
	}
	clear(k.unsentNotes) // if these are lost, reconnect queues them again
	k.mu.Unlock()

	for _, m := range queue {
		if err := k.link.send(m); errors.Is(err, wire.ErrTooLarge) {
			k.log.Warn("a pane's note is too large to keep", "bytes", len(m.Data))
		} else if err != nil {
			return err
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.unsentHangUps = k.unsentHangUps[len(hangUps):]
	return nil
}

// reconnect needs k.exchanging. The keeper that it finds is usually new and empty,
// but may be the old one after a stall; either way it ends up with exactly our processes.
func (k *Keeper) reconnect() error {
	k.mu.Lock()
	closed := k.closed
	k.mu.Unlock()
	if closed {
		return errLost
	}
	l, err := openLink(k.dir)
	if err != nil {
		return err
	}
	k.link = l
	missing := k.catchUp(l)
	go k.listen(l)
	for _, m := range missing {
		// A master that is closed has been hung up meanwhile.
		if err := l.send(m); errors.Is(err, errLost) {
			return err
		}
	}
	return nil
}

// catchUp returns the messages that hand a keeper the processes it lacks.
func (k *Keeper) catchUp(l *link) (missing []wire.Message) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.pid, k.retryDelay = l.welcome.PID, 0
	k.tell(nil)
	held := map[proc.ID]bool{}
	for _, m := range l.held {
		_ = m.File.Close()
		r, _ := wire.Decode[record](m) // a record that cannot be read names no process
		held[r.ID] = true
		if k.processes[r.ID] == nil {
			k.unsentHangUps = append(k.unsentHangUps, r.ID)
		}
	}
	l.held = nil
	var newest []wire.Message // go last: a keeper knows a pane's processes apart by their order
	for id, p := range k.processes {
		k.unsentNotes[p] = true
		if held[id] {
			continue
		}
		m := wire.Encode(kindAdopt, p.record)
		m.File = p.master
		if k.newest[p.record.Pane] == p {
			newest = append(newest, m)
		} else {
			missing = append(missing, m)
		}
	}
	return append(missing, newest...)
}
