package pane

import "golang.org/x/sys/unix"

// LeaveRawMode gives the PTY back its echo, line editing and signal keys after
// a program died with them off: a shell such as dash never does. A line editor
// that is already at its prompt keeps its own modes.
func (p *Pane) LeaveRawMode() {
	p.restoreModes(func(modes *unix.Termios) bool {
		if modes.Iflag&unix.ICRNL == 0 { // zsh's editor has it on
			modes.Lflag |= unix.ICANON | unix.ECHO | unix.IEXTEN
		}
		return true
	})
}

// MendLineMode gives Enter and the signal keys back to a program that reads
// lines without them. After a program dies in raw mode, zsh runs later commands that way.
func (p *Pane) MendLineMode() {
	p.restoreModes(func(modes *unix.Termios) bool { return modes.Lflag&unix.ICANON != 0 })
}

// restoreModes turns the signal keys and the newline mappings on, if the former are off and adjust agrees.
func (p *Pane) restoreModes(adjust func(*unix.Termios) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == nil {
		return
	}
	_ = p.link.raw.Control(func(fd uintptr) { // fails only on a PTY that has closed
		modes, err := unix.IoctlGetTermios(int(fd), getTermios)
		if err != nil || modes.Lflag&unix.ISIG != 0 || !adjust(modes) {
			return
		}
		modes.Iflag |= unix.ICRNL | unix.IXON
		modes.Oflag |= unix.OPOST | unix.ONLCR
		modes.Lflag |= unix.ISIG
		_ = unix.IoctlSetTermios(int(fd), setTermios, modes)
	})
}
