package server

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/theme"
)

// client is one attached terminal, with everything that is its own to choose.
type client struct {
	conn    *wire.Conn
	tty     *os.File
	painter *ui.Painter
	env     []string
	size    wire.Size
	palette vt.Palette
	theme   *theme.Theme
	blurred bool // the terminal has lost the focus

	workspace, last *workspace
	inDock          bool
	sidebar         ui.SidebarMode
	bookmark        string
	bookmarks       chan string // holds the latest that has not been sent

	handlers    map[action.Name]func(*client)
	ahead       *typeahead
	prefixed    bool
	repeatUntil time.Time
	dialog      openDialog
	copying     map[string]*copyMode // by pane
	drag        *ui.Hit
	flash       flash
	scene       *ui.Scene // as last published
	focused     *slot     // the pane that was last told it has the focus
}

// copyMode is a client's copy mode in one pane, at the size it was given.
type copyMode struct {
	*copymode.Mode
	cols, rows int
}

// clientInput is what one client's terminal sent.
type clientInput struct {
	from   *client
	events []input.Event
}

func (c *client) shows(p *slot) bool {
	if c.scene == nil {
		return false
	}
	_, ok := c.scene.Panes[p.id]
	return ok
}

// forget moves a client off a workspace that no longer exists.
func (c *client) forget(gone, next *workspace) {
	if c.last == gone {
		c.last = nil
	}
	if c.workspace == gone {
		if c.workspace, c.last = c.last, nil; c.workspace == nil {
			c.workspace = next
		}
	}
}

// home is the workspace, or the Dock, that has the client's keyboard.
func (m *model) home(c *client) *workspace {
	if c.inDock = c.inDock && m.dockShown && m.dock.tree != nil; c.inDock {
		return m.dock
	}
	return c.workspace
}

func (m *model) focused(c *client) *slot { return m.panes[m.home(c).focus] }

// serveClient runs on a terminal's connection for as long as it lasts.
func (m *model) serveClient(conn *wire.Conn, first wire.Message) {
	hello, err := wire.Decode[wire.Hello](first)
	c := &client{conn: conn, tty: first.File, env: hello.Env, size: hello.Size, copying: map[string]*copyMode{}}
	if err != nil || c.tty == nil {
		c.refuse("the server could not take this terminal; run `paneward restart`")
		return
	}
	device, _ := proc.Device(hello.TTY)
	_ = m.dir.Install() // a failure was reported at start-up
	m.send(step(func() { m.attachClient(c, hello, device) }))
	for message, err := conn.Receive(); err == nil; message, err = conn.Receive() {
		if size, err := wire.Decode[wire.Size](message); err == nil && message.Kind == wire.KindResize {
			m.send(step(func() { m.resizeClient(c, size) }))
		}
	}
	m.send(step(func() { m.detach(c, wire.Message{}) }))
}

func (c *client) refuse(why string) {
	c.release(wire.Encode(wire.KindGoodbye, wire.Goodbye{Reason: wire.Refused, Message: why}))
}

// release gives the terminal back, with a last message if there is one.
func (c *client) release(last wire.Message) {
	if c.painter != nil {
		c.painter.Close()
	}
	_ = c.tty.Close() // ends a write to a stalled terminal, and the reader
	if last.Kind != "" {
		_ = c.conn.Send(last) // the client may be gone
	}
	_ = c.conn.Close()
}

func (m *model) attachClient(c *client, hello wire.Hello, device uint64) {
	for _, p := range m.panes {
		if p.process != nil && p.tty == device {
			go c.refuse("this terminal is already pane " + p.id + " of paneward; use `paneward new` or `paneward split`, or attach from another terminal")
			return
		}
	}
	m.host.Env = hello.Env
	c.painter = ui.NewPainter(c.tty, hello.Env)
	c.handlers, c.bookmarks, c.sidebar = m.handlers(), make(chan string, 1), sidebarMode(m.config.UI.Sidebar)
	m.dress(c)
	m.clients = slices.Insert(m.clients, 0, c)
	if at := slices.IndexFunc(m.workspaces, func(w *workspace) bool { return w.id == hello.Bookmark }); at >= 0 {
		m.current = m.workspaces[at]
	}
	m.keepAWorkspace(hello.Cwd)
	go m.readTerminal(c)
	go c.sendBookmarks()

	switch hello.After {
	case wire.AfterCrash:
		m.warn(c, "The server crashed and was restarted; the panes kept running. Log: "+theme.ShortPath(m.dir.LogPath(), m.host.Home))
	case wire.AfterRestart:
		m.say(c, "The server was restarted; the panes kept running")
	default:
	}
	if hello.Build.NewerThan(m.build) {
		m.announce(notice{id: "upgrade", text: "This paneward is newer than the running server", verb: "restart, keeping the panes",
			accept: func(*client) { m.stop(ending{how: restarted, binary: hello.Build.Path}) }})
	}
	m.offerRecovery(c)
	m.redraw()
}

// dress gives a client the configured theme.
func (m *model) dress(c *client) {
	options := m.config.UI.Theme
	options.NoColor = survey.Getenv(c.env, "NO_COLOR") != ""
	c.theme = theme.New(options)
}

// mark tells the client which workspace to ask for, should it have to attach
// to another server. It does not wait for a client that is frozen.
func (c *client) mark(id string) {
	if id == c.bookmark {
		return
	}
	select {
	case <-c.bookmarks:
	default:
	}
	c.bookmark = id
	c.bookmarks <- id
}

func (c *client) sendBookmarks() {
	for id := range c.bookmarks {
		_ = c.conn.Send(wire.Encode(wire.KindBookmark, id)) // serveClient notices a client that has gone
	}
}

func (m *model) readTerminal(c *client) {
	var decoder input.Decoder
	buffer := make([]byte, 32<<10)
	for waiting := false; ; {
		n, err := c.tty.Read(buffer)
		events := decoder.Feed(buffer[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			events, err = append(events, decoder.Flush()...), nil
		}
		if len(events) > 0 {
			m.send(clientInput{c, events})
		}
		if err != nil {
			m.send(step(func() { m.detach(c, goodbye(wire.Detached, "")) }))
			return
		}
		if wait, pending := decoder.Pending(); pending {
			_ = c.tty.SetReadDeadline(time.Now().Add(wait))
			waiting = true
		} else if waiting {
			_ = c.tty.SetReadDeadline(time.Time{})
			waiting = false
		}
	}
}

func goodbye(reason wire.Reason, message string) wire.Message {
	return wire.Encode(wire.KindGoodbye, wire.Goodbye{Reason: reason, Message: message})
}

func (m *model) attached(c *client) bool { return slices.Contains(m.clients, c) }

func (m *model) detach(c *client, last wire.Message) {
	if !m.attached(c) {
		return
	}
	m.clients = slices.DeleteFunc(m.clients, func(other *client) bool { return other == c })
	m.tellFocus(c, nil)
	if c.scene != nil {
		m.setPainters(c.scene)
	}
	close(c.bookmarks)
	go c.release(last)
	m.redraw()
}

func (m *model) resizeClient(c *client, size wire.Size) {
	if m.attached(c) {
		c.size = size
		c.painter.Redraw()
		c.dialog.view = ""
		m.redraw()
	}
}

// promote makes a client the latest to have been used, so that shared panes take its size.
func (m *model) promote(c *client) {
	if at := slices.Index(m.clients, c); at > 0 {
		m.clients = slices.Insert(slices.Delete(m.clients, at, at+1), 0, c)
		m.current = c.workspace
		m.sharePalette(c)
		m.changed()
	}
}

// replied takes in a terminal's answer about itself.
func (m *model) replied(c *client, reply input.Reply) {
	if reply.Kind == input.ColorScheme {
		c.painter.Query()
	}
	if reply.Apply(&c.palette) && c == m.clients[0] {
		m.sharePalette(c)
	}
}

func (m *model) sharePalette(c *client) {
	for _, p := range m.panes {
		if p.screen == nil {
			continue
		}
		if news := p.screen.Terminal().SetPalette(c.palette); len(news) > 0 && p.process != nil {
			_, _ = p.screen.Write(news) // a program that reads nothing needs no news
		}
	}
}

// tellFocus reports to the programs that asked which pane has a client's focus.
func (m *model) tellFocus(c *client, now *slot) {
	if c.focused == now {
		return
	}
	for _, p := range []*slot{c.focused, now} {
		shared := slices.ContainsFunc(m.clients, func(other *client) bool { return other != c && other.focused == p })
		if p != nil && p.process != nil && m.has(p) && !shared {
			_, _ = p.screen.Write(input.Encode(input.Focus(p == now), p.screen.Terminal().Modes()))
		}
	}
	c.focused = now
}

// chord is how to press an action, for a hint.
func (m *model) chord(name action.Name, verb string) ui.Hint {
	if key := m.config.Keymap.Chord(name); key != "" && verb != "" {
		return ui.Hint{Key: key, Verb: verb}
	}
	return ui.Hint{}
}
