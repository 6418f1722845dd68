package vt

import (
	"strings"
	"testing"
)

func TestALateResizeLooksTheSameAsOneAtOnce(t *testing.T) {
	before, after := []byte(strings.Repeat("a line that wraps when narrow\r\n", 9)), []byte("\x1b[1;99Hedge")
	now, later := New(40, 5, 100), New(40, 5, 100)
	now.Write(before)
	later.Write(before)

	now.Resize(12, 4)
	later.ResizeLater(12, 4)

	now.Write(after)
	later.Write(after)
	if got, want := string(later.Dump()), string(now.Dump()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatAKeystrokeNeedsDoesNotWaitForTheScreen(t *testing.T) {
	term := New(40, 5, 100)
	term.Write([]byte("\x1b[?2004h\x1b]2;vim\a"))
	term.mu.Lock() // as during a long reflow
	defer term.mu.Unlock()

	term.ResizeLater(12, 4)
	if cols, rows := term.Size(); cols != 12 || rows != 4 {
		t.Errorf("the size is %dx%d, want 12x4", cols, rows)
	}
	if !term.Modes().Paste || term.Title() != "vim" {
		t.Errorf("got the modes %+v and the title %q", term.Modes(), term.Title())
	}
}
