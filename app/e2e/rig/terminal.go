package rig

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/paneward/paneward/pane/vt"
)

// Window says what kind of terminal to open. The zero value is paneward in a
// dark terminal of 120x40 that answers queries.
type Window struct {
	Argv       []string
	Dir        string
	Env        []string
	Cols, Rows int
	Light      bool
	// Mute answers no query, like the simplest terminals.
	Mute bool
}

// Terminal is a terminal window with a program in it.
type Terminal struct {
	screen
	vt            *vt.Terminal
	palette       vt.Palette
	cmd           *exec.Cmd
	master, slave *os.File
	cooked        *term.State
	exited, drawn chan struct{}
	asked         int // counts ExpectKeyboard's questions

	// reading is held to stop the terminal from taking output.
	reading sync.Mutex
	stalled bool

	mu      sync.Mutex
	raw     []byte
	effects vt.Effects
}

// rawLimit bounds what a terminal remembers of a flood.
const rawLimit = 32 << 20

// Open runs paneward in a new terminal, and waits until it has drawn something.
func (m *Machine) Open() *Terminal {
	m.t.Helper()
	t := m.OpenWindow(Window{})
	t.ExpectMatch(`\S`)
	return t
}

// Start opens paneward in a window, and waits for the prompt of a shell in it.
func (m *Machine) Start(w Window) *Terminal {
	m.t.Helper()
	t := m.OpenWindow(w)
	t.Expect(Prompt)
	return t
}

// OpenShell runs the user's shell in a new terminal, and waits for its prompt.
func (m *Machine) OpenShell() *Terminal {
	m.t.Helper()
	t := m.OpenWindow(Window{Argv: []string{m.env["SHELL"], "-i"}})
	t.Expect(Prompt)
	return t
}

// OpenWindow opens a terminal and waits for nothing.
func (m *Machine) OpenWindow(w Window) *Terminal {
	m.t.Helper()
	if w.Argv == nil {
		w.Argv = []string{"paneward"}
	}
	cols, rows := cmp.Or(w.Cols, 120), cmp.Or(w.Rows, 40)
	t := &Terminal{vt: vt.New(cols, rows, 1000), palette: dark, exited: make(chan struct{}), drawn: make(chan struct{})}
	t.screen = screen{t: m.t, name: strings.Join(w.Argv, " "), read: func() string { return t.vt.Text(false) }, enter: t.Enter}
	if w.Light {
		t.palette = light
	}
	t.vt.SetPalette(t.palette)
	t.openPTY()
	t.Resize(cols, rows)
	t.cooked = must(term.GetState(int(t.slave.Fd())))(m.t)

	t.cmd = m.command(context.Background(), Command{Argv: w.Argv, Dir: w.Dir, Env: w.Env})
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = t.slave, t.slave, t.slave
	t.cmd.SysProcAttr.Setctty = true
	check(m.t, t.cmd.Start())
	m.terminals = append(m.terminals, t)
	go func() {
		_ = t.cmd.Wait() // ExitCode tells
		close(t.exited)
	}()
	go t.draw(w.Mute)
	return t
}

// openPTY makes the master non-blocking, so that closing it ends a read and
// really hangs up.
func (t *Terminal) openPTY() {
	t.t.Helper()
	master, slave, err := pty.Open()
	check(t.t, err)
	defer master.Close()
	fd := must(unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0))(t.t)
	check(t.t, syscall.SetNonblock(fd, true))
	t.master, t.slave = os.NewFile(uintptr(fd), "pty"), slave
}

func (t *Terminal) draw(mute bool) {
	defer close(t.drawn)
	buf := make([]byte, 1<<16)
	for {
		n, err := t.master.Read(buf)
		if err != nil {
			return
		}
		t.reading.Lock()
		t.mu.Lock()
		t.raw = append(t.raw, buf[:min(n, rawLimit-len(t.raw))]...)
		effects := t.vt.Write(buf[:n])
		t.remember(effects)
		t.mu.Unlock()
		t.reading.Unlock()
		if !mute && len(effects.Reply) > 0 {
			_, _ = t.master.Write(effects.Reply) // the next read fails too
		}
	}
}

func (t *Terminal) remember(e vt.Effects) {
	t.effects.Bell = t.effects.Bell || e.Bell
	t.effects.Notifications = append(t.effects.Notifications, e.Notifications...)
	t.effects.Statuses = append(t.effects.Statuses, e.Statuses...)
	if e.Clipboard != nil {
		t.effects.Clipboard = e.Clipboard
	}
}

// Effects returns the bell, notifications and statuses so far, and the last
// thing put on the clipboard.
func (t *Terminal) Effects() vt.Effects {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.effects
}

// Raw returns the bytes that the terminal has been sent.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.raw)
}

// Frame returns the cells and the cursor.
func (t *Terminal) Frame() vt.Frame {
	var f vt.Frame
	t.vt.Read(&f)
	return f
}

// Modes returns the modes that the program has set.
func (t *Terminal) Modes() vt.Modes { return t.vt.Modes() }

// Title returns the window's title.
func (t *Terminal) Title() string { return t.vt.Title() }

// Find waits for text within one row, and returns the cell where it first starts.
func (t *Terminal) Find(text string) (x, y int) {
	t.t.Helper()
	Eventually(t.t, "a row with "+text, func() bool {
		for i, row := range t.Frame().Rows {
			var line string
			var columns []int // of each byte
			for column, cell := range row.Cells {
				line += cell.Text
				for range len(cell.Text) {
					columns = append(columns, column)
				}
			}
			if at := strings.Index(line, text); at >= 0 {
				x, y = columns[at], i
				return true
			}
		}
		return false
	})
	return x, y
}

// Resize changes the window's size.
func (t *Terminal) Resize(cols, rows int) {
	t.t.Helper()
	t.Zoom(cols, rows, 0, 0)
}

// Zoom is Resize with the pixels of a cell, as when the font changes.
func (t *Terminal) Zoom(cols, rows, cellWidth, cellHeight int) {
	t.t.Helper()
	t.vt.Resize(cols, rows)
	size := unix.Winsize{Col: uint16(cols), Row: uint16(rows), Xpixel: uint16(cols * cellWidth), Ypixel: uint16(rows * cellHeight)}
	check(t.t, must(t.master.SyscallConn())(t.t).Control(func(fd uintptr) {
		check(t.t, unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &size))
	}))
}

// Stall stops taking output, as a frozen ssh connection does.
func (t *Terminal) Stall() {
	t.reading.Lock()
	t.stalled = true
}

// Unstall takes output again.
func (t *Terminal) Unstall() {
	if t.stalled {
		t.stalled = false
		t.reading.Unlock()
	}
}

// HangUp closes the window.
func (t *Terminal) HangUp() { t.master.Close() }

func (t *Terminal) release() {
	t.HangUp()
	t.Unstall()
	<-t.drawn
	t.slave.Close()
}

// PID is that of the program that the window was opened with.
func (t *Terminal) PID() int { return t.cmd.Process.Pid }

// Exited reports whether that program has ended.
func (t *Terminal) Exited() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}

// ExitCode waits for the program to end. It is -1 after a signal.
func (t *Terminal) ExitCode() int {
	t.t.Helper()
	Eventually(t.t, t.name+" to exit", t.Exited)
	return t.cmd.ProcessState.ExitCode()
}

// ExpectRestored waits until the terminal is as a shell would want to find it:
// no modes set, the cursor showing, and the line discipline as it was.
func (t *Terminal) ExpectRestored() {
	t.t.Helper()
	EventuallyEqual(t.t, "the terminal's modes", t.Modes, vt.Modes{})
	Eventually(t.t, "the cursor to show", func() bool { return t.Frame().Cursor.Visible })
	Eventually(t.t, "raw mode to end", func() bool {
		// macOS revokes the terminal when its session's leader exits.
		now, err := term.GetState(int(t.slave.Fd()))
		return err != nil && t.Exited() || err == nil && *now == *t.cooked
	})
}
