package client

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/paneward/paneward/app/wire"
)

// stallPatience is how long a terminal may refuse our last few bytes.
const stallPatience = 500 * time.Millisecond

// terminal is the user's terminal, on standard input.
type terminal struct {
	path    string
	blocks  bool        // whether standard input was blocking when we came
	initial *term.State // nil until raw mode
}

func openTerminal() (*terminal, error) {
	if !term.IsTerminal(unix.Stdin) || !term.IsTerminal(unix.Stdout) {
		return nil, errors.New("standard input and output are not a terminal; run paneward in one (over ssh, with -t), or see paneward --help for commands that scripts can use")
	}
	unaliasStdin()
	flags, _ := unix.FcntlInt(uintptr(unix.Stdin), unix.F_GETFL, 0)
	return &terminal{path: stdinPath(), blocks: flags&unix.O_NONBLOCK == 0}, nil
}

// isClosed notices a hang-up that came with no signal, as under nohup or setsid.
func (t *terminal) isClosed() bool { return !term.IsTerminal(unix.Stdin) }

// makeRaw keeps input that was typed ahead.
func (t *terminal) makeRaw() error {
	state, err := term.MakeRaw(unix.Stdin)
	if err != nil {
		return fmt.Errorf("put the terminal in raw mode: %w; run paneward in the foreground", err)
	}
	if t.initial == nil {
		t.initial = state
	}
	return nil
}

// restore does not wait for output to drain, so a stalled terminal cannot hold it up.
func (t *terminal) restore() {
	_ = term.Restore(unix.Stdin, t.initial) // fails when the terminal has closed
	t.initial = nil
	t.restoreBlocking()
}

func (t *terminal) restoreBlocking() { _ = unix.SetNonblock(unix.Stdin, !t.blocks) }

func (t *terminal) size() wire.Size {
	size, err := unix.IoctlGetWinsize(unix.Stdin, unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return wire.Size{Cols: 80, Rows: 24}
	}
	return wire.Size{Cols: int(size.Col), Rows: int(size.Row), Width: int(size.Xpixel), Height: int(size.Ypixel)}
}

// reopen returns a non-blocking descriptor of the terminal. It opens the device
// afresh, so that the user's shell does not share the flag. Where that is not
// allowed, as after su, it copies standard input, whose flag we put back later.
func (t *terminal) reopen() (*os.File, error) {
	if fd, err := unix.Open(t.path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		if sameDevice(fd, unix.Stdin) {
			return os.NewFile(uintptr(fd), t.path), nil
		}
		_ = unix.Close(fd)
	}
	fd, err := unix.FcntlInt(uintptr(unix.Stdin), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, fmt.Errorf("open the terminal: %w", err)
	}
	return os.NewFile(uintptr(fd), t.path), nil
}

// sameDevice guards against a path that means another terminal in this container.
func sameDevice(a, b int) bool {
	var first, second unix.Stat_t
	return unix.Fstat(a, &first) == nil && unix.Fstat(b, &second) == nil && first.Dev == second.Dev && first.Rdev == second.Rdev
}

// write never waits long. If the terminal has stalled, as over a frozen ssh, the frames
// queued for it are discarded, so that this text fits and is shown when it wakes.
func (t *terminal) write(text string) {
	tty, err := t.reopen()
	if err != nil {
		return
	}
	defer t.restoreBlocking()
	defer tty.Close()
	for range 2 {
		_ = tty.SetWriteDeadline(time.Now().Add(stallPatience))
		if _, err := tty.WriteString(text); !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		discard(unix.TCOFLUSH)
	}
}
