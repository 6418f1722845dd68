// Package scrollback compresses the panes' histories once they have settled, shelves the screens that
// are out of view, and gives the memory back.
package scrollback

import (
	"runtime/debug"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
)

const (
	// rest is the time between two passes. Text has to stay for one of them to be compressed.
	rest = time.Second
	// worthReturning is the bytes that justify collecting garbage, which an idle Go program puts off for minutes.
	worthReturning = 1 << 20
)

// Compressor makes passes for as long as a pane has something to compress, and then runs no timer.
type Compressor struct {
	loop *loop.Loop
	mux  *mux.Mux

	due     map[string]bool // by pane
	allDue  bool
	running bool
	freed   int // bytes since memory was last returned
}

// New returns a Compressor with nothing to do yet.
func New(l *loop.Loop, mx *mux.Mux) *Compressor {
	return &Compressor{loop: l, mux: mx, due: map[string]bool{}}
}

// Handle notes the panes that may have something to give up.
func (c *Compressor) Handle(news change.Change) {
	switch news := news.(type) {
	case change.ScanDue:
		c.want(news.Pane)
	case change.Rewrapped:
		c.want(news.Pane)
	case change.PaneChanged: // as when it is taken over from the last server
		c.want(news.Pane)
	case change.LayoutChanged, change.ViewersChanged: // any may have gone out of view
		c.allDue = true
		c.start()
	}
}

func (c *Compressor) want(pane string) {
	c.due[pane] = true
	c.start()
}

func (c *Compressor) start() {
	if !c.running {
		c.running = true
		c.loop.After(rest, c.pass)
	}
}

func (c *Compressor) pass() {
	screens := map[string]*mux.Screen{}
	for _, p := range c.mux.Panes() {
		if p.Screen() != nil && (c.allDue || c.due[p.ID()]) {
			screens[p.ID()] = p.Screen()
		}
	}
	clear(c.due)
	c.allDue = false
	c.loop.Do(func() loop.Step {
		var unfinished []string
		total := 0
		for id, screen := range screens {
			freed, more := screen.Terminal().Compress()
			if !screen.InView() {
				freed += screen.Terminal().Shelve()
			}
			if total += freed; more {
				unfinished = append(unfinished, id)
			}
		}
		return func() { c.passed(total, unfinished) }
	})
}

func (c *Compressor) passed(freed int, unfinished []string) {
	for _, id := range unfinished {
		c.due[id] = true
	}
	c.freed += freed
	if c.freed >= worthReturning && len(unfinished) == 0 {
		c.freed = 0
		c.loop.Do(func() loop.Step {
			debug.FreeOSMemory()
			return nil
		})
	}
	if c.running = false; c.allDue || len(c.due) > 0 {
		c.start()
	}
}
