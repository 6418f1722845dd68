package remote

import (
	"time"

	"github.com/paneward/paneward/app/wire"
)

// Wait returns once the pane is as asked, however often the server restarts meanwhile.
// After the timeout, unless that is 0, it fails with os.ErrDeadlineExceeded.
func (s Server) Wait(wait wire.WaitFor, timeout time.Duration) (wire.Awaited, error) {
	request := wire.Encode(wire.KindWaitFor, wait)
	if len(wait.Statuses) == 1 { // an older server knows this much
		request = wire.Encode(wire.KindWait, wire.Wait{Pane: wait.Pane, Status: wait.Statuses[0]})
	}
	got, err := s.await(timeout, func() wire.Message { return request }, func(wire.Message) {})
	return got.Awaited, err
}

// Events gives each event after since, or if that is nil from now on, to deliver. It goes on
// over restarts and crashes, until there is no server or deliver fails.
func (s Server) Events(since *int64, deliver func(wire.Event) error) error {
	for {
		got, err := s.await(0, func() wire.Message { return wire.Encode(wire.KindEvents, wire.Events{Since: since}) }, func(wire.Message) {})
		if err != nil {
			return err
		}
		since = &got.Seq
		for _, e := range got.Events {
			if err := deliver(e); err != nil {
				return err
			}
			since = &e.Seq
		}
	}
}
