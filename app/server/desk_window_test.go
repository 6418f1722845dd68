package server

import (
	"io"
	"net"
	"strings"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/vt"
)

// window is an attached terminal, and the client process behind it.
type window struct {
	desk   *desk
	tty    net.Conn
	screen *vt.Terminal
	sizes  chan wire.Message
	closed chan struct{}
}

func (d *desk) attach(cols, rows int) *window {
	return d.attachWith(wire.Hello{Size: wire.Size{Cols: cols, Rows: rows}, Cwd: d.home})
}

func (d *desk) attachWith(hello wire.Hello) *window {
	ours, theirs := net.Pipe()
	w := &window{desk: d, tty: ours, screen: vt.New(hello.Size.Cols, hello.Size.Rows, 0), sizes: make(chan wire.Message), closed: make(chan struct{})}
	go d.server.tui.Serve(w, theirs, hello)
	go func() {
		buffer := make([]byte, 4<<10)
		for n, err := ours.Read(buffer); err == nil; n, err = ours.Read(buffer) {
			w.screen.Write(buffer[:n])
		}
	}()
	synctest.Wait()
	return w
}

func (w *window) Send(wire.Message) error { return nil }

func (w *window) Receive() (wire.Message, error) {
	select {
	case size := <-w.sizes:
		return size, nil
	case <-w.closed:
		return wire.Message{}, io.EOF
	}
}

func (w *window) Close() error {
	close(w.closed)
	return nil
}

// Keys, as a terminal sends them.
const (
	prefix = "\x02"
	escape = "\x1b[27u"
)

func (w *window) press(keys string) {
	_, err := w.tty.Write([]byte(keys))
	w.desk.check(err)
	synctest.Wait()
}

func (w *window) detach() {
	w.desk.check(w.tty.Close())
	synctest.Wait()
}

func (w *window) shows(text string) bool {
	w.desk.pass(50 * time.Millisecond) // a pane that has just been drawn waits for its next frame
	return strings.Contains(w.screen.Text(false), text)
}

func (w *window) want(texts ...string) {
	w.desk.t.Helper()
	for _, text := range texts {
		if !w.shows(text) {
			w.desk.t.Fatalf("%q is missing from:\n%s", text, w.screen.Text(false))
		}
	}
}

func (w *window) wantNo(text string) {
	w.desk.t.Helper()
	if w.shows(text) {
		w.desk.t.Fatalf("%q should not be in:\n%s", text, w.screen.Text(false))
	}
}
