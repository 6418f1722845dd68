package mux

import (
	"sync/atomic"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/pane/vt"
)

// Painter draws panes on one terminal. Wake must not block.
type Painter interface{ Wake(pane string) }

// Screen is a pane's text. Rewrapping or copying a long history locks that for
// a while, so Update reads and writes it only through WhenFree. Its size, modes
// and title can be asked for at any time.
type Screen struct {
	machine.Screen
	loop *loop.Loop
	pane string
	turn chan struct{} // to rewrap; all screens share it

	busy    int // jobs that hold the text outside Update
	waiting []loop.Step

	// These two are shared with the goroutine that reads the pane's output.
	painters atomic.Pointer[[]Painter]
	scans    atomic.Int32
}

// Free reports whether Update can use the text without a long wait.
func (s *Screen) Free() bool { return s.busy == 0 }

// WhenFree runs use at once if the screen is Free, and else as soon as it is, in the order asked.
func (s *Screen) WhenFree(use loop.Step) {
	s.waiting = append(s.waiting, use)
	s.runWaiting()
}

func (s *Screen) runWaiting() {
	for s.Free() && len(s.waiting) > 0 {
		use := s.waiting[0]
		s.waiting = s.waiting[1:]
		use()
	}
}

// occupy runs a long job on the text outside Update.
func (s *Screen) occupy(job func(*vt.Terminal)) {
	s.busy++
	s.loop.Do(func() loop.Step {
		job(s.Terminal())
		return func() {
			s.busy--
			s.runWaiting()
		}
	})
}

// Resize gives the program its new size at once, and rewraps the text outside Update.
func (s *Screen) Resize(cols, rows int) {
	oldCols, oldRows := s.Terminal().Size()
	s.Screen.Resize(cols, rows)
	cols, rows = s.Terminal().Size()
	if cols != oldCols || rows != oldRows {
		s.occupy(s.rewrap)
		s.WhenFree(func() { s.loop.Emit(change.Rewrapped{Pane: s.pane}) })
	}
}

// rewrap takes turns with the other panes', or thirty at once would keep every core from the user's keys.
func (s *Screen) rewrap(t *vt.Terminal) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	t.Span() // any read of the history rewraps it
}

// Capture hands the text, with its history if asked, to a function outside Update.
func (s *Screen) Capture(history bool, deliver func(text []byte)) {
	s.WhenFree(func() { s.occupy(func(t *vt.Terminal) { deliver(t.Bytes(history)) }) })
}

// SetPainters says who draws the pane. Output wakes them directly, without passing through Update.
func (s *Screen) SetPainters(painters []Painter) { s.painters.Store(&painters) }

// InView reports whether any terminal shows the pane. It is safe from any goroutine.
func (s *Screen) InView() bool {
	painters := s.painters.Load()
	return painters != nil && len(*painters) > 0
}

// Repaint has the pane drawn again wherever it is in view. It is safe from any goroutine.
func (s *Screen) Repaint() {
	if painters := s.painters.Load(); painters != nil {
		for _, painter := range *painters {
			painter.Wake(s.pane)
		}
	}
}

// resetModes readies the screen for a new program, whatever the last one left switched on.
func (s *Screen) resetModes() {
	s.WhenFree(func() {
		s.Terminal().ResetModes()
		s.Repaint()
	})
}
