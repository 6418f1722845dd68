package terminal

import (
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
)

// Conn is the socket to the client process that owns a terminal.
type Conn interface {
	Send(wire.Message) error
	Receive() (wire.Message, error)
	Close() error
}

// TTY is the terminal itself, which that process has passed over.
type TTY interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
}

// Link is the two together. Its exported methods wait, so they are for outside Update.
type Link struct {
	conn Conn
	tty  TTY

	bookmark          string
	bookmarks, copies latest
}

// NewLink takes over a connection and its terminal.
func NewLink(conn Conn, tty TTY) *Link {
	return &Link{conn: conn, tty: tty, bookmarks: make(latest, 1), copies: make(latest, 1)}
}

// Goodbye is the last message for a client that is to exit.
func Goodbye(reason wire.Reason, message string) wire.Message {
	return wire.Encode(wire.KindGoodbye, wire.Goodbye{Reason: reason, Message: message})
}

// Close lets go of the terminal, with a last message unless that is empty.
func (l *Link) Close(last wire.Message) {
	_ = l.tty.Close() // ends a write to a stalled terminal, and ReadInput
	if last.Kind != "" {
		_ = l.conn.Send(last) // the client may be gone
	}
	_ = l.conn.Close()
}

// ReadSizes reports each new size of the window, until the client goes.
func (l *Link) ReadSizes(resized func(wire.Size)) {
	for message, err := l.conn.Receive(); err == nil; message, err = l.conn.Receive() {
		if size, err := wire.Decode[wire.Size](message); err == nil && message.Kind == wire.KindResize {
			resized(size)
		}
	}
}

// ReadInput reports keys, clicks and the terminal's replies, until the terminal goes.
func (l *Link) ReadInput(report func([]input.Event)) {
	var decoder input.Decoder
	buffer := make([]byte, 32<<10)
	for timing := false; ; {
		n, err := l.tty.Read(buffer)
		events := decoder.Feed(buffer[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) { // a lone ESC was the Escape key after all
			events, err = append(events, decoder.Flush()...), nil
		}
		if len(events) > 0 {
			report(events)
			runtime.Gosched() // the keys go on before the next read, which would only find nothing
		}
		if err != nil {
			return
		}
		if wait, pending := decoder.Pending(); pending {
			_ = l.tty.SetReadDeadline(time.Now().Add(wait))
			timing = true
		} else if timing {
			_ = l.tty.SetReadDeadline(time.Time{})
			timing = false
		}
	}
}

// setBookmark tells the client which workspace to ask for, should it have to attach to another server.
func (l *Link) setBookmark(workspace string) {
	if workspace != l.bookmark {
		l.bookmark = workspace
		l.bookmarks.put(wire.Encode(wire.KindBookmark, workspace))
	}
}

// latest holds the last message of a kind that has not been sent, so that Update does not wait for a client that is frozen.
type latest chan wire.Message

func (l latest) put(m wire.Message) {
	select {
	case <-l:
	default:
	}
	l <- m
}

func (l *Link) forward(messages latest) {
	for m := range messages {
		_ = l.conn.Send(m) // ReadSizes notices a client that has gone
	}
}
