package mux

import (
	"bytes"
	"fmt"
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
)

// continueAfter is when a program is continued after Ctrl-Z. It takes a moment
// to let go of the terminal and stop, and on a busy machine a long one.
var continueAfter = []time.Duration{100 * time.Millisecond, 500 * time.Millisecond, 2 * time.Second, 8 * time.Second}

// undoSuspend continues a pane's own command after Ctrl-Z, since there is no shell to say `fg` in.
func (m *Mux) undoSuspend(p *Pane) {
	screen, process := p.screen, p.Process()
	for _, wait := range continueAfter {
		m.loop.After(wait, func() {
			m.loop.Do(func() loop.Step {
				// If another job has the keyboard, the command is a shell, and the job is its to continue.
				if group, err := screen.Foreground(); err == nil && group == process.PID {
					m.machine.Continue(process)
				}
				return nil
			})
		})
	}
}

// controlKey reports whether input ends with Ctrl and a letter, in any of the ways that a pane may have it spelled.
func controlKey(keys []byte, letter byte) bool {
	return bytes.HasSuffix(keys, []byte{letter & 0x1f}) ||
		bytes.HasSuffix(keys, fmt.Appendf(nil, "\x1b[%d;5u", letter)) || bytes.HasSuffix(keys, fmt.Appendf(nil, "\x1b[27;5;%d~", letter))
}
