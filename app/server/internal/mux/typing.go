package mux

import (
	"fmt"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
)

// Type sends input on the user's behalf. It never blocks, and input for a
// process that is still on its way waits for it.
func (p *Pane) Type(keys []byte) error {
	if p.state != Running {
		return fmt.Errorf("pane %s has no process; `paneward focus %[1]s` or its banner starts one", p.id)
	}
	p.typedAt, p.typedCtrlC = time.Now(), false
	if p.role == machine.Command {
		p.typedCtrlC = controlKey(keys, 'c')
		if controlKey(keys, 'z') {
			p.emit(change.SuspendTyped{Pane: p.id})
		}
	}
	if p.mendsTTY && p.role == machine.Shell {
		p.screen.MendLineMode()
	}
	_, err := p.screen.Write(keys)
	return err
}

// Encode spells a key, a paste or a click as the pane's program has asked for it.
func (p *Pane) Encode(event input.Event) []byte {
	if p.process == nil { // it is for the next program, and the screen may still have the modes of the last
		return input.Encode(event, vt.Modes{})
	}
	return input.Encode(event, p.screen.Terminal().Modes())
}

// Tell sends the program an event that is not typing, such as a click or a
// change of focus. A program that reads nothing misses it.
func (p *Pane) Tell(event input.Event) {
	if p.process != nil {
		_, _ = p.screen.Write(p.Encode(event))
	}
}

// TypedWithin reports whether the user typed to the present process in the last d.
func (p *Pane) TypedWithin(d time.Duration) bool { return time.Since(p.typedAt) <= d }

// TypedAt is when that last happened, or zero.
func (p *Pane) TypedAt() time.Time { return p.typedAt }

// TypedCtrlC reports whether that was the last key sent to a pane's command.
func (p *Pane) TypedCtrlC() bool { return p.typedCtrlC }

// ForgetTyping makes TypedWithin false until the user types again.
func (p *Pane) ForgetTyping() { p.typedAt = time.Time{} }

// MendBeforeTyping has Type check the PTY's modes first. It is for a shell in
// which a full-screen program has died: zsh hands its modes to every later command.
func (p *Pane) MendBeforeTyping(on bool) { p.mendsTTY = on }

// Busy reports whether something other than an idle shell has the pane's keyboard.
func (p *Pane) Busy() bool {
	if p.process == nil {
		return false
	}
	group, err := p.screen.Foreground()
	return p.role != machine.Shell || err == nil && group != p.process.ID().PID
}
