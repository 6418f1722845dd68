package server

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui"
)

var errNoRoom = errors.New("there is no room for another pane there; enlarge the terminal or use another workspace")

// openWorkspace opens a pane in a workspace of its own. With no folder given
// it takes that of the pane from, if any.
func (m *model) openWorkspace(spec wire.NewPane, from *slot, done answer) *slot {
	if err := m.roomFor(1); err != nil {
		done.fail(err)
		return nil
	}
	p := m.newSlot(spec.Dir)
	m.newWorkspace(spec.Name, p)
	m.open(p, spec, from, done)
	return p
}

// splitPane opens a pane beside from, or in the Dock.
func (m *model) splitPane(spec wire.NewPane, from *slot, done answer) *slot {
	home, beside, dir := from.home, from.id, split.Row
	if spec.Down {
		dir = split.Column
	}
	if spec.Dock && home != m.dock {
		home, beside = m.dock, m.dock.focus
	}
	err := m.roomFor(1)
	if err == nil && home.tree != nil && !m.arrangeAlone(home).CanSplit(beside, dir) {
		err = errNoRoom
	}
	if err != nil {
		done.fail(err)
		return nil
	}
	p := m.newSlot(spec.Dir)
	m.insert(p, home, beside, dir)
	m.fit(home)
	m.open(p, spec, from, done)
	return p
}

// open starts a new pane's first process. If that fails the pane goes again,
// unless it is the only one and so has to show why.
func (m *model) open(p *slot, spec wire.NewPane, from *slot, done answer) {
	prog := shellProgram()
	if len(spec.Command) > 0 {
		prog = commandProgram(spec.Command)
	}
	if p.env = spec.Env; p.dir == "" && from != nil {
		p.dir, prog.dir = from.dir, from.whereNow(m.host.Home)
	}
	m.edited()
	m.start(p, prog, func(reply wire.Reply) {
		if reply.Error != "" && m.has(p) && (len(m.workspaces) > 1 || p.home == m.dock || !p.home.tree.IsLeaf() || len(m.clients) == 0) {
			m.lift(p)
			delete(m.panes, p.id)
		}
		done(reply)
	})
	p.hosted = hooks.Recognize(spec.Command) != nil
	if offerable(spec.Command) {
		m.remember(p, spec.Command)
	}
}

// offerable reports whether a command may be saved. One that mentions an agent
// may hold a prompt, and the journal knows better how to bring it back.
func offerable(argv []string) bool {
	for _, word := range strings.Fields(strings.Join(argv, " ")) {
		if hooks.Recognize([]string{filepath.Base(word)}) != nil {
			return false
		}
	}
	return !hooks.LooksSecret(argv)
}

// whereNow returns a function that says which folder a pane is in at that very
// moment, since the user may have typed cd a blink ago.
func (p *slot) whereNow(home string) func() string {
	screen, process, known, seen := p.screen, p.process, p.dir, p.sight.cwd
	return func() string {
		if process != nil {
			if cwd := foregroundDir(screen, process); cwd != seen && cwd != "" {
				return cwd
			}
		}
		if survey.IsDir(known) {
			return known
		}
		return home
	}
}

// movePane moves a pane, with its process and session, into a workspace or the
// Dock, or into a new workspace if to is nil.
func (m *model) movePane(p *slot, to *workspace) error {
	from := p.home
	switch {
	case to == from, to == nil && from != m.dock && from.tree.IsLeaf():
		return nil
	case to == nil:
		m.lift(p)
		m.newWorkspace("", p)
	default:
		dir, ok := m.roomBeside(to)
		if !ok {
			return errNoRoom
		}
		m.lift(p)
		m.insert(p, to, to.focus, dir)
	}
	m.keepAWorkspace(p.dir)
	m.fit(from)
	m.fit(p.home)
	m.edited()
	return nil
}

// roomBeside picks the way to halve a workspace's focused pane.
func (m *model) roomBeside(w *workspace) (split.Dir, bool) {
	if w.tree == nil {
		return split.Row, true
	}
	geometry := m.arrangeAlone(w)
	ways := []split.Dir{split.Row, split.Column}
	// A cell is about twice as tall as it is wide.
	if box, _ := geometry.Pane(w.focus); box.Content.W < 2*box.Content.H {
		slices.Reverse(ways)
	}
	at := slices.IndexFunc(ways, func(dir split.Dir) bool { return geometry.CanSplit(w.focus, dir) })
	return ways[max(at, 0)], at >= 0
}

// keepAWorkspace opens one if none is left, as the Dock cannot be shown alone.
func (m *model) keepAWorkspace(dir string) {
	if len(m.workspaces) == 0 {
		p, shell := m.newSlot(dir), shellProgram()
		shell.dir = p.whereNow(m.host.Home)
		m.newWorkspace("", p)
		m.start(p, shell, ignore)
	}
	for _, c := range m.clients {
		c.workspace = cmp.Or(c.workspace, m.current)
	}
}

// focus shows a pane to a client, if there is one, and gives it the keyboard.
func (m *model) focus(c *client, p *slot) {
	if p == nil {
		return
	}
	w := p.home
	if w.focus != p.id {
		w.lastFocus, w.focus, w.zoomed = w.focus, p.id, false
	}
	if w == m.dock {
		m.dockShown = true
	} else {
		m.current = w
	}
	if c != nil {
		if c.inDock = w == m.dock; !c.inDock && c.workspace != w {
			c.last, c.workspace = c.workspace, w
		}
	}
	m.visit(w)
	m.changed()
}

func (m *model) show(c *client, w *workspace) { m.focus(c, m.panes[w.focus]) }

// The size that panes get while no terminal is attached.
const detachedCols, detachedRows = 200, 50

// arrangeAlone lays a workspace out, unzoomed, as the latest client would see it.
func (m *model) arrangeAlone(w *workspace) ui.Geometry {
	l := ui.Layout{Width: detachedCols, Height: detachedRows}
	if len(m.clients) > 0 {
		l = m.frame(m.clients[0])
	}
	if l.Zoomed, l.Focus, l.Banners = "", "", nil; w == m.dock {
		l.Dock = w.tree
		if l.Tree == nil {
			l.Tree = split.Leaf("-")
		}
	} else {
		l.Tree = w.tree
	}
	return l.Arrange()
}

// sizeOf is the size for a process that starts in the pane now.
func (m *model) sizeOf(p *slot) (cols, rows int) {
	for _, c := range m.clients {
		if box, ok := m.frame(c).Arrange().Pane(p.id); ok {
			return box.Content.W, box.Content.H
		}
	}
	if box, ok := m.arrangeAlone(p.home).Pane(p.id); ok {
		return box.Content.W, box.Content.H
	}
	return 80, 24
}

// fit sizes the panes of a workspace that no client shows; publish sizes the rest.
func (m *model) fit(w *workspace) {
	if w.tree == nil || slices.ContainsFunc(m.clients, func(c *client) bool { return c.workspace == w || w == m.dock }) {
		return
	}
	for _, box := range m.arrangeAlone(w).Panes {
		if p := m.panes[box.ID]; p != nil && p.home == w && p.screen != nil {
			p.screen.Resize(box.Content.W, box.Content.H)
		}
	}
}
