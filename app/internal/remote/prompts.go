package remote

import (
	"errors"
	"os"
	"time"

	"github.com/paneward/paneward/app/wire"
)

// enterDelay parts raw text from its Enter: an agent takes both at once for a paste.
const enterDelay = 150 * time.Millisecond

// Send types into a pane. If the server leaves the Enter to it, that follows in a second request.
func (s Server) Send(keys wire.Send) (Notices, error) {
	got, err := s.ask(wire.Encode(wire.KindSend, keys))
	if err != nil || !got.EnterOwed {
		return got.Notices, err
	}
	time.Sleep(enterDelay)
	return noticesOf(s.ask(wire.Encode(wire.KindSend, wire.Send{Pane: keys.Pane, Enter: true})))
}

// Press presses keys in a pane.
func (s Server) Press(keys wire.Press) error {
	_, err := s.ask(wire.Encode(wire.KindPress, keys))
	return err
}

// ErrNotTyped is the timeout of an Ask whose prompt was still waiting.
var ErrNotTyped = errors.New("the prompt was not typed")

// Ask gives a pane's agent a prompt, at most once, however often the server crashes meanwhile. After the
// timeout, unless that is 0, it fails with ErrNotTyped or, if the agent may have the prompt, os.ErrDeadlineExceeded.
func (s Server) Ask(ask wire.Ask, timeout time.Duration) (pane string, _ wire.Outcome, _ error) {
	got, err := s.await(timeout, func() wire.Message { return wire.Encode(wire.KindAsk, ask) }, func(news wire.Message) {
		if typing, err := wire.Decode[wire.Typing](news); err == nil && news.Kind == wire.KindTyping {
			ask.Pane, ask.Typed = typing.Pane, typing.At
		}
	})
	if errors.Is(err, os.ErrDeadlineExceeded) && ask.Typed.IsZero() {
		err = ErrNotTyped
	}
	return got.ID, got.Outcome, err
}
