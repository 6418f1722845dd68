package terminal

import (
	"sync"
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui"
)

// List is the attached terminals, and the paste buffer that they share.
type List struct {
	loop     *loop.Loop
	settings *settings.Settings
	viewers  *viewers.Viewers

	byViewer map[*viewers.Viewer]*Terminal
	buffer   string
}

// NewList returns an empty list.
func NewList(l *loop.Loop, s *settings.Settings, v *viewers.Viewers) *List {
	return &List{loop: l, settings: s, viewers: v, byViewer: map[*viewers.Viewer]*Terminal{}}
}

// Attach starts to paint on a terminal.
func (ts *List) Attach(link *Link, hello wire.Hello) *Terminal {
	t := &Terminal{
		Viewer:  ts.viewers.Add(hello.Size.Cols, hello.Size.Rows),
		Painter: ui.NewPainter(link.tty, hello.Env), Typeahead: &Typeahead{loop: ts.loop}, Copy: CopyModes{},
		loop: ts.loop, link: link, env: hello.Env,
	}
	t.Flash, t.Dialog = &Flash{loop: ts.loop, typeahead: t.Typeahead}, &Dialogs{on: t, home: ts.settings.Home()}
	t.ApplyTheme(ts.settings.Config().UI.Theme)
	ts.byViewer[t.Viewer] = t
	go link.forward(link.bookmarks)
	go link.forward(link.copies)
	return t
}

// Detach gives a terminal back, with a last message unless that is empty.
func (ts *List) Detach(t *Terminal, last wire.Message) {
	if t.detached {
		return
	}
	t.Dialog.Drop()
	ts.drop(t)
	go t.hangUp(last)
}

// DetachAll is Detach for after the last Update. It returns when every terminal has had its message.
func (ts *List) DetachAll(last wire.Message) {
	var closing sync.WaitGroup
	for _, t := range ts.All() {
		ts.drop(t)
		closing.Go(func() { t.hangUp(last) })
	}
	closing.Wait()
}

// painterPatience is how long a stalled terminal may keep its painter from tidying up.
const painterPatience = 100 * time.Millisecond

func (t *Terminal) hangUp(last wire.Message) {
	select {
	case <-t.Painter.Done():
	case <-time.After(painterPatience):
	}
	t.link.Close(last)
}

func (ts *List) drop(t *Terminal) {
	t.detached = true
	t.Painter.Close()
	close(t.link.bookmarks)
	close(t.link.copies)
	delete(ts.byViewer, t.Viewer)
	ts.viewers.Remove(t.Viewer)
}

// All lists the terminals, the one used last first.
func (ts *List) All() []*Terminal {
	var all []*Terminal
	for _, v := range ts.viewers.All() {
		if t := ts.byViewer[v]; t != nil {
			all = append(all, t)
		}
	}
	return all
}

// Buffer is the text copied last.
func (ts *List) Buffer() string { return ts.buffer }

// Copy puts text in the paste buffer and on a terminal's clipboard, which works over ssh too.
// Some terminals ignore that, so the client is given it as well, for its desktop.
func (ts *List) Copy(t *Terminal, text string) {
	ts.buffer = text
	t.Painter.Copy(text)
	if t.Attached() {
		t.link.copies.put(wire.Message{Kind: wire.KindCopy, Data: []byte(text)})
	}
}
