package pane

import (
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

// nudgeTime is how long Nudge keeps the wrong size: a program that looks only
// after it was put back sees no change, and draws nothing.
const nudgeTime = 150 * time.Millisecond

// Callbacks run on the pane's reader goroutine, in order, with no lock held.
// While one blocks, the pane's output waits. Any may be nil.
type Callbacks struct {
	// Output follows each change of the screen.
	Output func()
	// Effects gets what the output asked for, other than replies, which the pane sends itself.
	Effects func(vt.Effects)
	// Exit follows the last of a process's output. The pane then hangs it up.
	Exit func(Process, Exit)
}

// Pane joins one screen to a succession of processes. It is safe for concurrent
// use, uses no CPU while its process is quiet, and only Release ever waits.
type Pane struct {
	term *vt.Terminal
	on   Callbacks

	mu       sync.Mutex
	link     *link           // nil between processes
	lastRead <-chan struct{} // closed when the latest link's reader has stopped
	input    []byte          // accepted, and not yet taken by the PTY
	size     ptySize         // as of the last syncSize
}

// link is the time that one process spends attached to a pane.
type link struct {
	process Process
	raw     syscall.RawConn
	cut     chan struct{} // closed when the pane lets go
	read    chan struct{} // closed when the reader has stopped
}

// New returns a pane with no process yet.
func New(term *vt.Terminal, on Callbacks) *Pane {
	none := make(chan struct{})
	close(none)
	return &Pane{term: term, on: on, lastRead: none}
}

// Terminal returns the screen. Resize it through the pane.
func (p *Pane) Terminal() *vt.Terminal { return p.term }

// Process returns the attached process, or nil.
func (p *Pane) Process() Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == nil {
		return nil
	}
	return p.link.process
}

// Attach gives the pane a process, which gets the screen's size and any input
// that was waiting for it. A process still attached is hung up, as by HangUp.
func (p *Pane) Attach(process Process) {
	master := process.Master()
	raw, _ := master.SyscallConn() // fails only for a nil file
	_ = master.SetDeadline(time.Time{})
	l := &link{process: process, raw: raw, cut: make(chan struct{}), read: make(chan struct{})}

	p.mu.Lock()
	old, _ := p.unlink()
	go p.run(l, p.lastRead)
	p.link, p.lastRead = l, l.read
	p.syncSize()
	if len(p.input) > 0 {
		go p.feed(l)
	}
	p.mu.Unlock()
	if old != nil {
		old.process.HangUp()
	}
}

// HangUp ends the attached process, if any, and does not report its exit. An
// exit that came just before may still be on its way: compare the Process.
func (p *Pane) HangUp() {
	p.mu.Lock()
	old, _ := p.unlink()
	p.mu.Unlock()
	if old != nil {
		old.process.HangUp()
	}
}

// Release lets go of the process and leaves it running. When it returns, every
// byte of output is either on the screen or still in the PTY. It returns the
// input that the process had not taken. It waits for Output and Effects
// callbacks, so do not call it from a goroutine that they wait for.
func (p *Pane) Release() (unsent []byte) {
	p.mu.Lock()
	p.syncSize() // a nudge may be under way
	_, unsent = p.unlink()
	read := p.lastRead
	p.mu.Unlock()
	<-read
	return unsent
}

// unlink needs p.mu. Input meant for one process never reaches the next.
func (p *Pane) unlink() (old *link, unsent []byte) {
	if p.link == nil {
		return nil, nil
	}
	old, unsent = p.link, p.input
	p.link, p.input = nil, nil
	close(old.cut)
	old.interrupt()
	return old, unsent
}

// interrupt wakes the link's reader and writer without closing the PTY.
func (l *link) interrupt() { _ = l.process.Master().SetDeadline(time.Unix(1, 0)) }

// Resize changes the size of the screen and the PTY, which also gets the pixels of the
// screen's palette. Rewrapping the text is left to whoever next reads or writes the screen.
func (p *Pane) Resize(cols, rows int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if oldCols, oldRows := p.term.Size(); cols != oldCols || rows != oldRows {
		p.term.ResizeLater(cols, rows)
	}
	if sizeOf(p.term) != p.size {
		p.syncSize()
	}
}

// syncSize needs p.mu.
func (p *Pane) syncSize() {
	if p.size = sizeOf(p.term); p.link != nil {
		p.size.apply(p.link.process.Master())
	}
}

// Nudge makes a full-screen program repaint, by narrowing its PTY for a moment.
// A bare SIGWINCH is not enough for those that compare sizes.
func (p *Pane) Nudge() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == nil {
		return
	}
	wrong := sizeOf(p.term)
	if wrong.cols--; wrong.cols < 1 {
		wrong.cols = 2
	}
	wrong.apply(p.link.process.Master())
	time.AfterFunc(nudgeTime, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.syncSize()
	})
}

// Foreground returns the process group that has the pane's keyboard.
func (p *Pane) Foreground() (pgid int, err error) {
	process := p.Process()
	if process == nil {
		return 0, proc.ErrGone
	}
	return proc.Foreground(process.Master())
}
