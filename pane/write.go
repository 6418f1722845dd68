package pane

import (
	"errors"
	"syscall"
)

const (
	inputLimit = 64 << 20
	// replyLimit keeps a program that asks and never reads from filling the queue.
	replyLimit = 64 << 10
)

var errInputFull = errors.New("the pane's program is not reading, and no more than 64 MiB of input can wait for it")

// Write sends input to the process, in order, and never blocks. What the PTY
// cannot take yet is queued; with no process attached, it waits for the next.
// Input that does not fit in the queue is refused whole.
func (p *Pane) Write(input []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.input)+len(input) > inputLimit {
		return 0, errInputFull
	}
	p.send(input)
	return len(input), nil
}

// reply answers a query, but only to the process that asked.
func (p *Pane) reply(l *link, answer []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == l && len(p.input) < replyLimit {
		p.send(answer)
	}
}

// send needs p.mu. A keystroke goes straight to the PTY from the caller's
// goroutine; a feeder runs only while the queue is not empty.
func (p *Pane) send(input []byte) {
	if l := p.link; l != nil && len(p.input) == 0 {
		_ = l.raw.Control(func(fd uintptr) { input = writeAvailable(fd, input) })
		if len(input) > 0 {
			go p.feed(l)
		}
	}
	p.input = append(p.input, input...)
}

// feed empties the queue as the PTY makes room, until the link is interrupted.
func (p *Pane) feed(l *link) {
	_ = l.raw.Write(func(fd uintptr) (done bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.link != l {
			return true
		}
		p.input = writeAvailable(fd, p.input)
		return len(p.input) == 0
	})
}

// writeAvailable writes without waiting and returns what is left. If nobody has the PTY
// open any more, the input is dropped.
func writeAvailable(fd uintptr, input []byte) []byte {
	for len(input) > 0 {
		n, err := syscall.Write(int(fd), input)
		switch {
		case errors.Is(err, syscall.EINTR):
		case errors.Is(err, syscall.EAGAIN), n == 0:
			return input
		case err != nil:
			return nil
		default:
			input = input[n:]
		}
	}
	return nil
}
