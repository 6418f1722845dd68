package pane

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/pane/vt"
)

// ptySize is a terminal's size in cells, and that of a cell in pixels.
type ptySize struct{ cols, rows, cellWidth, cellHeight int }

func sizeOf(term *vt.Terminal) (s ptySize) {
	s.cols, s.rows = term.Size()
	s.cellWidth, s.cellHeight = term.CellSize()
	return s
}

// apply can fail only on a closed PTY, whose size no longer matters.
func (s ptySize) apply(master *os.File) {
	raw, err := master.SyscallConn()
	if err != nil {
		return
	}
	fit := func(n, least int) uint16 { return uint16(min(max(n, least), 1<<16-1)) }
	_ = raw.Control(func(fd uintptr) {
		// A new server has no terminal yet, and any change of size would have every program redraw.
		if old, err := unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ); s.cellWidth == 0 && err == nil && old.Col > 0 && old.Row > 0 {
			s.cellWidth, s.cellHeight = int(old.Xpixel/old.Col), int(old.Ypixel/old.Row)
		}
		_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{
			Col: fit(s.cols, 1), Row: fit(s.rows, 1), Xpixel: fit(s.cols*s.cellWidth, 0), Ypixel: fit(s.rows*s.cellHeight, 0),
		})
	})
}
