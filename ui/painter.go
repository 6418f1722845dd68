package ui

import (
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// maxQueued bounds the bytes of bells, notifications and queries that wait for
// a stalled terminal.
const maxQueued = 16 << 10

// Painter keeps one client's terminal in line with a Scene and its panes. Only
// its own goroutine writes, so no method ever waits for the terminal: one that
// stalls just misses frames. All methods are safe for concurrent use.
type Painter struct {
	env        []string
	compositor *compositor
	wake       chan struct{}
	done       chan struct{}

	mu       sync.Mutex
	requests requests
}

// requests is what has been asked of the painter since its last frame.
type requests struct {
	scene     *Scene
	queued    []byte
	clipboard string
	redraw    bool
	closed    bool
}

// NewPainter sets the terminal up, asks for its colours and starts to paint.
// From env, the client's environment, it learns what the terminal can do.
func NewPainter(terminal io.Writer, env []string) *Painter {
	p := &Painter{
		env:        env,
		compositor: newCompositor(colorProfile(env)),
		wake:       make(chan struct{}, 1),
		done:       make(chan struct{}),
	}
	p.queue(setUp + queries())
	go p.run(terminal)
	return p
}

// SetScene replaces what is shown.
func (p *Painter) SetScene(s *Scene) { p.request(func(r *requests) { r.scene = s }) }

// Wake says that a pane's terminal has changed. It takes no lock, and does
// nothing for a pane that is out of view or already waiting to be drawn.
func (p *Painter) Wake(pane string) {
	if p.compositor.markChanged(pane) {
		p.signal()
	}
}

// Redraw clears the terminal and draws everything again.
func (p *Painter) Redraw() { p.request(func(r *requests) { r.redraw = true }) }

// Copy puts text on the terminal's clipboard. It replaces any still unsent.
func (p *Painter) Copy(text string) { p.request(func(r *requests) { r.clipboard = text }) }

// Bell rings the terminal's bell.
func (p *Painter) Bell() { p.queue("\a") }

// Notify raises a desktop notification.
func (p *Painter) Notify(title, body string) { p.queue(notification(p.env, title, body)) }

// Query asks the terminal again for its colours and cell size.
func (p *Painter) Query() { p.queue(queries()) }

// Close stops the painter and returns at once. It may still have a frame to finish and a cursor
// colour to take back, which go on until they end or the caller closes the terminal; see Done.
func (p *Painter) Close() { p.request(func(r *requests) { r.closed = true }) }

// Done is closed when the painter will write no more, after Close or a failed write.
func (p *Painter) Done() <-chan struct{} { return p.done }

func (p *Painter) queue(sequence string) {
	p.request(func(r *requests) {
		if len(r.queued)+len(sequence) <= maxQueued {
			r.queued = append(r.queued, sequence...)
		}
	})
}

func (p *Painter) request(add func(*requests)) {
	p.mu.Lock()
	add(&p.requests)
	p.mu.Unlock()
	p.signal()
}

func (p *Painter) signal() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *Painter) takeRequests() requests {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.requests
	p.requests = requests{}
	return r
}

func (p *Painter) run(terminal io.Writer) {
	defer close(p.done)
	// The timer runs only while a pane waits for its turn.
	timer := time.AfterFunc(time.Hour, p.signal)
	timer.Stop()
	defer timer.Stop()
	var out []byte
	for range p.wake {
		r := p.takeRequests()
		if r.closed {
			if undo := p.compositor.signals.appendChange(nil, signals{}); undo != nil {
				_, _ = terminal.Write(undo) // it may have gone
			}
			return
		}
		out = append(out[:0], r.queued...)
		if r.clipboard != "" {
			out = append(out, ansi.SetSystemClipboard(r.clipboard)...)
		}
		if r.scene != nil {
			p.compositor.setScene(r.scene)
		}
		if r.redraw {
			p.compositor.forget()
		}
		var next time.Time
		out, next = p.compositor.frame(out, time.Now())
		if len(out) > 0 {
			if _, err := terminal.Write(out); err != nil {
				return
			}
		}
		if next.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(next))
		}
	}
}
