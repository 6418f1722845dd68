// Package vt is a pane's terminal: it turns a program's output into a screen, history and modes.
//
// vt10x stores and scrolls each screen's cells (see grid). This package stands in front of it with
// what it lacks: a strict parser, graphemes, styles, scrollback, reflow, modes and replies.
package vt

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	maxCols = 2000
	maxRows = 1000
	// sweepEvery is how many bytes of output may pass between two looks for unused styles.
	sweepEvery = 16 << 10
)

// Terminal is safe for concurrent use. No output makes it panic, hang or grow without bound.
// It does no I/O and keeps no time: replies and effects are the caller's to deliver.
type Terminal struct {
	// These three are read without the lock, so that a keystroke does not wait for a reflow.
	wanted   atomic.Pointer[size]
	summary  atomic.Pointer[summary]
	cellSize atomic.Pointer[[2]int] // the palette's

	mu sync.Mutex
	parser
	symbols

	cols, rows  int // cols is at least 2, so that a wide glyph always fits
	visibleCols int
	main, alt   *grid // alt is nil unless it is showing
	history     history
	clock       uint64 // the last row version
	epoch       int    // changes when every row must be read again

	cur, saved  cursor
	otherSaved  cursor // of the screen that is not showing
	mainCursor  cursor // while alt is showing
	penID       uint32
	penKnown    bool // penID is the id of cur.pen
	last        rune // for REP
	top, bottom int  // the margins, inclusive
	tabs        []bool

	modes         Modes // but for AltScreen and KittyFlags; see currentModes
	keyboards     [2]kittyStack
	insertMode    bool
	newlineMode   bool
	noWrap        bool
	reverseWrap   bool
	cursorHidden  bool
	synchronizing bool

	title    string
	dir      location
	titles   []string
	palette  Palette
	colors   [3]Color // the program's own choice for OSC 10, 11 and 12
	progress Progress
	draft    kittyDraft
	effects  Effects

	// Scratch space.
	packed   packedRow
	unpacked []glyph
	joined   []byte
}

// summary is what a program has told its terminal, apart from text.
type summary struct {
	modes Modes
	title string
	dir   location
}

// New returns a blank terminal that keeps up to history lines of scrollback.
func New(cols, rows, history int) *Terminal {
	t := &Terminal{history: emptyHistory(max(history, 0), 0)}
	t.ResizeLater(cols, rows)
	t.setSize(*t.wanted.Load())
	t.main = newGrid(t.cols, t.rows)
	t.cellSize.Store(new([2]int))
	t.publish()
	return t
}

func (t *Terminal) publish() { t.summary.Store(&summary{t.currentModes(), t.title, t.dir}) }

func (t *Terminal) setSize(s size) {
	t.visibleCols, t.rows = s.cols, s.rows
	t.cols, t.top, t.bottom = max(t.visibleCols, 2), 0, t.rows-1
	if len(t.tabs) != t.cols {
		t.tabs = defaultTabs(t.cols)
	}
}

func (t *Terminal) screen() *grid {
	if t.alt != nil {
		return t.alt
	}
	return t.main
}

func (t *Terminal) lock() {
	t.mu.Lock()
	t.catchUp()
}

// unlock must be deferred, before lock is called. It turns a panic into blank screens and an error in the next Effects.
func (t *Terminal) unlock() {
	defer t.mu.Unlock()
	if cause := recover(); cause != nil {
		t.effects.Err = fmt.Errorf("the terminal emulator failed and cleared the screen; please report this: %v", cause)
		t.parser, t.symbols, t.cur, t.mainCursor = parser{}, symbols{}, cursor{}, cursor{}
		t.main = newGrid(t.cols, t.rows)
		if t.alt != nil {
			t.alt = newGrid(t.cols, t.rows)
		}
		t.softReset()
		t.publish()
	}
}

// Write interprets a program's output, which may be cut anywhere.
func (t *Terminal) Write(p []byte) Effects {
	t.write(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	effects := t.effects
	t.effects = Effects{}
	return effects
}

func (t *Terminal) write(p []byte) {
	defer t.unlock()
	t.lock()
	title, dir, modes := t.title, t.dir, t.currentModes()
	for part := range slices.Chunk(p, sweepEvery) {
		t.parse(part)
		t.reclaim()
	}
	t.effects.TitleChanged = t.title != title
	t.effects.DirChanged = t.dir != dir
	t.effects.ModesChanged = t.currentModes() != modes
	if t.effects.TitleChanged || t.effects.DirChanged || t.effects.ModesChanged {
		t.publish()
	}
}

// Size returns the number of columns and rows. It never waits.
func (t *Terminal) Size() (cols, rows int) {
	wanted := t.wanted.Load()
	return wanted.cols, wanted.rows
}

// CellSize returns the pixels of one cell, or zeros if the Palette does not say. It never waits.
func (t *Terminal) CellSize() (width, height int) {
	cell := t.cellSize.Load()
	return cell[0], cell[1]
}

// SetHistoryLimit changes how many lines of scrollback are kept.
func (t *Terminal) SetHistoryLimit(lines int) {
	defer t.unlock()
	t.lock()
	t.history.limit = max(lines, 0)
	t.history.trim()
}

// Title returns the title that the program set, free of control characters. It never waits.
func (t *Terminal) Title() string { return t.summary.Load().title }

// Dir returns the directory last reported with OSC 7. It may be on another machine.
func (t *Terminal) Dir() string { return t.summary.Load().dir.path }

// DirOn is Dir if the program said that it is on the named machine, or named none. A shell behind ssh names another.
func (t *Terminal) DirOn(hostname string) string {
	dir := t.summary.Load().dir
	// Shells differ in whether they give the domain.
	a, b := strings.ToLower(dir.host)+".", strings.ToLower(hostname)+"."
	if dir.host == "" || dir.host == "localhost" || strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
		return dir.path
	}
	return ""
}
