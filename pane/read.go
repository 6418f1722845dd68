package pane

import (
	"errors"
	"runtime"
	"sync"
	"syscall"

	"github.com/paneward/paneward/pane/vt"
)

const (
	bufferSize = 64 << 10
	// A PTY hands over a few KiB at a time. A read this large suggests a flood,
	// and is worth topping up; a smaller one is shown at once.
	floodSize = 2 << 10
	// drainLimit is more than a PTY holds, and bounds the last read: a background
	// job that keeps printing must not put off the report of an exit for ever.
	drainLimit = 1 << 20
)

// buffers are borrowed only while there is output, so an idle pane holds none.
var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// run reads a process's output until it exits or the pane lets go. It starts
// after the previous reader, so that two processes' output never mixes.
func (p *Pane) run(l *link, previous <-chan struct{}) {
	<-previous
	go func() {
		select {
		case <-l.process.Done():
			l.interrupt()
		case <-l.cut:
		}
	}()
	p.follow(l)
	select {
	case <-l.process.Done():
		p.drain(l)
	case <-l.cut:
	}

	p.mu.Lock()
	attached := p.link == l
	if attached {
		p.unlink()
	}
	p.mu.Unlock()
	close(l.read)
	if !attached {
		return
	}
	if p.on.Exit != nil {
		p.on.Exit(l.process, l.process.Exit())
	}
	l.process.HangUp()
}

// follow reads until the link is interrupted. A PTY that nobody has open reads
// as an error, but that is no end: the process may open it again.
func (p *Pane) follow(l *link) {
	var buf *[bufferSize]byte
	var n int
	try := func(fd uintptr) bool {
		buf = buffers.Get().(*[bufferSize]byte)
		n = readAvailable(fd, buf[:])
		if n == 0 {
			buffers.Put(buf)
		}
		return n > 0
	}
	for l.raw.Read(try) == nil {
		p.show(l, buf[:n])
		buffers.Put(buf)
		if n >= floodSize {
			runtime.Gosched() // the painter goes first: the next read would only find more
		}
	}
}

// drain reads what an ended process left. It cannot wait for the PTY to close,
// as a grandchild may keep it open.
func (p *Pane) drain(l *link) {
	buf := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buf)
	for total := 0; total < drainLimit; {
		n := 0
		if err := l.raw.Control(func(fd uintptr) { n = readAvailable(fd, buf[:]) }); err != nil || n == 0 {
			return
		}
		p.show(l, buf[:n])
		total += n
	}
}

// readAvailable reads what is there without waiting.
func readAvailable(fd uintptr, buf []byte) (total int) {
	for total < len(buf) {
		read := readQuietly
		if total >= floodSize { // the scheduler has to watch a flood, or two would keep the keys waiting
			read = syscall.Read
		}
		n, err := read(int(fd), buf[total:])
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		total += max(n, 0)
		if n < floodSize {
			break
		}
	}
	return total
}

func (p *Pane) show(l *link, output []byte) {
	effects := p.term.Write(output)
	if len(effects.Reply) > 0 {
		p.reply(l, effects.Reply)
		effects.Reply = nil
	}
	if p.on.Output != nil {
		p.on.Output()
	}
	if p.on.Effects != nil && needsAttention(&effects) {
		p.on.Effects(effects)
	}
}

func needsAttention(e *vt.Effects) bool {
	return e.Bell || e.TitleChanged || e.DirChanged || e.ModesChanged || e.Clipboard != nil ||
		len(e.Statuses) > 0 || len(e.Notifications) > 0 || e.Err != nil
}
