package vt

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// oracle is a private tmux server.
type oracle struct {
	dir      string
	sessions int
}

func newOracle(t *testing.T) *oracle {
	t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed, and this test compares screens with it")
	}
	t.Parallel()
	dir, err := os.MkdirTemp("", "vt") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	o := &oracle{dir: dir}
	o.run(t, "start-server", ";", "set", "-g", "exit-empty", "off", ";", "set", "-g", "status", "off")
	t.Cleanup(func() { o.run(t, "kill-server") })
	return o
}

func (o *oracle) run(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(o.dir, "socket")}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + o.dir, "LANG=C.UTF-8", "SHELL=/bin/sh"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// show gives output to a tmux pane, and returns its history and screen, and its cursor.
func (o *oracle) show(t *testing.T, cols, rows int, output string) (lines []Row, x, y int) {
	t.Helper()
	o.sessions++
	name := fmt.Sprint("s", o.sessions)
	file := filepath.Join(o.dir, name)
	if err := os.WriteFile(file, []byte(output+"\x1b\\\x1b]2;shown\a"), 0o600); err != nil {
		t.Fatal(err)
	}
	o.run(t, "new-session", "-d", "-s", name, "-x", fmt.Sprint(cols), "-y", fmt.Sprint(rows),
		"stty raw -echo; cat "+file+"; exec cat >/dev/null")
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		out := o.run(t, "display", "-pt", name, "#{cursor_x} #{cursor_y} #{pane_title}", ";", "capture-pane", "-peN", "-S-", "-t", name)
		status, capture, _ := strings.Cut(out, "\n")
		if _, err := fmt.Sscanf(status, "%d %d shown", &x, &y); err == nil {
			// A capture is only text and SGR, with line drawing shifted out.
			capture = "\x1b)0" + strings.ReplaceAll(capture, "\n", "\r\n")
			lines = linesOf(after(t, 2*cols, strings.Count(capture, "\n")+1, capture))
			return lines[:len(lines)-1], min(x, cols-1), y
		}
	}
	t.Fatal("tmux never showed the output")
	return nil, 0, 0
}

func (o *oracle) compare(t *testing.T, cols, rows int, output string, withHistory bool) {
	t.Helper()
	want, x, y := o.show(t, cols, rows, output)
	term, f := New(cols, rows, 2000), new(Frame)
	writeInPieces(t, term, output, seeded(len(output)), f)
	got := linesOf(term)
	if !withHistory {
		got, want = f.Rows, want[len(want)-rows:]
	}
	if len(output) > 1000 {
		output = fmt.Sprint(len(output), " bytes")
	}
	if len(got) != len(want) || f.Cursor.X != x || f.Cursor.Y != y {
		t.Fatalf("after %q: %d lines and the cursor at %v; tmux has %d and %d,%d", output, len(got), f.Cursor, len(want), x, y)
	}
	for n, row := range got {
		if rowText(row) != rowText(want[n]) {
			t.Fatalf("after %q, line %d:\ngot  %q\ntmux %q", output, n, rowText(row), rowText(want[n]))
		}
		for i, c := range row.Cells[:min(row.Len, want[n].Len)] {
			w := want[n].Cells[i]
			if c.Style.Link, c.Style.LinkID = w.Style.Link, w.Style.LinkID; c != w { // older versions of tmux drop links
				t.Fatalf("after %q, line %d, column %d:\ngot  %+v\ntmux %+v", output, n, i, c, w)
			}
		}
	}
}

func TestRecordedProgramsLookAsTheyDoInTmux(t *testing.T) {
	// tmux's width for joined emoji depends on its version, and it keeps default colours to itself.
	level := strings.NewReplacer("👨‍👩‍👧‍👦", "日", "👨‍👩‍👧", "日", "\ufe0f", "", "\x1b]10;#", "\x1b]999;", "\x1b]11;#", "\x1b]999;")
	for _, name := range recordings {
		t.Run(name, func(t *testing.T) {
			o, r, output := newOracle(t), seeded(1), level.Replace(recording(t, name))
			o.compare(t, recordedCols, recordedRows, output, true)
			for range 4 {
				cut := r.IntN(len(output))
				for !utf8.RuneStart(output[cut]) {
					cut--
				}
				o.compare(t, recordedCols, recordedRows, output[:cut], true)
			}
		})
	}
}

// undisputed keeps controls away from the cases in which tmux differs from xterm, which
// TestControlsActAsInXterm has: a wrap that is due, a repeat past the edge, and a scroll by 0.
func undisputed(controls ...string) []string {
	level := strings.NewReplacer("x\x1b[#b", "\rx\x1b[#b", "\x1b[#T", "\x1b[2T")
	var pieces []string
	for _, control := range controls {
		pieces = append(pieces, "\x1b[C"+level.Replace(control), "\r"+level.Replace(control))
	}
	return pieces
}

func TestRandomOutputLooksAsItDoesInTmux(t *testing.T) {
	for name, c := range map[string]struct {
		pieces  []string
		history bool
	}{
		"wide text": {slices.Concat(textPieces, widePieces), true},
		"editing":   {slices.Concat(textPieces, undisputed(cursorPieces...), undisputed("\x1b[L\r", "\x1b[M\r", "\x1b[2J", "\r\x1b[#@")), false},
		"scrolling": {slices.Concat(textPieces, undisputed("\x1b[#S", "\x1b[#T", "\x1b[#;#H", "\x1b[2J", "\x1bD", "\x1bM")), true},
		"margins":   {slices.Concat(textPieces, undisputed(cursorPieces...), []string{"\x1b[#;8r", "\x1b[2;5r", "\x1b[r"}), false},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOracle(t)
			for seed := range 20 {
				o.compare(t, 21, 8, randomOutput(seeded(seed), 80, c.pieces), c.history)
			}
		})
	}
}
