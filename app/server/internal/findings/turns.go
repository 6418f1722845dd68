package findings

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// An agent may report the end of a turn before it has written it down, by seconds on a busy machine.
// Each retry waits twice as long as the one before, which comes to about 13 seconds in all.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 64 * firstRetry
)

// LastTurn reads, outside Update, the turn that a session has just ended. The turn is zero if it can't be read.
func (ts *Titles) LastTurn(s journal.Session, then func(hooks.Turn)) {
	ts.readTurn(s, firstRetry, then)
}

func (ts *Titles) readTurn(s journal.Session, retry time.Duration, then func(hooks.Turn)) {
	host := ts.settings.Host()
	ts.loop.Do(func() loop.Step {
		turn := host.LastTurn(s)
		if turn.Ended || retry > lastRetry {
			return func() { then(turn) }
		}
		ts.loop.After(retry, func() { ts.readTurn(s, 2*retry, then) })
		return nil
	})
}
