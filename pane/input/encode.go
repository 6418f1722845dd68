package input

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/paneward/paneward/pane/vt"
)

// Encode returns the bytes that tell a program in the given modes of ev, or nil if it is not to be told.
// A Key needs only its Name. A turn of the wheel that gives nil is the caller's, for scrollback.
func Encode(ev Event, m vt.Modes) []byte {
	switch ev := ev.(type) {
	case Key:
		return encodeKey(ev, m)
	case Text:
		return encodeText(ev, m)
	case Paste:
		return encodePaste(string(ev), m)
	case Mouse:
		return encodeMouse(ev, m)
	case Focus:
		if m.Focus && bool(ev) {
			return []byte("\x1b[I")
		} else if m.Focus {
			return []byte("\x1b[O")
		}
	}
	return nil
}

func encodeText(t Text, m vt.Modes) []byte {
	if m.KittyFlags&kittyAllKeys == 0 {
		return []byte(t)
	}
	var b []byte
	for t != "" {
		var k Key
		k, t = t.Cut()
		b = append(b, encodeKey(k, m)...)
	}
	return b
}

func encodePaste(text string, m vt.Modes) []byte {
	if !m.Paste { // as if typed
		return []byte(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\r"), "\n", "\r"))
	}
	// An end-of-paste marker in the text would let the rest run as keys. Removing it could
	// join its neighbours into another, so it is made visible instead.
	return []byte(pasteStart + strings.ReplaceAll(text, pasteEnd, "␛"+pasteEnd[1:]) + pasteEnd)
}

// wheelRows is how many arrow keys a turn of the wheel is worth.
const wheelRows = 3

func encodeMouse(ev Mouse, m vt.Modes) []byte {
	if m.Mouse == vt.MouseOff && m.AltScreen && !m.NoAltScroll && (ev.Button == WheelUp || ev.Button == WheelDown) {
		arrow := stroke{code: uv.KeyUp}
		if ev.Button == WheelDown {
			arrow.code = uv.KeyDown
		}
		return bytes.Repeat(arrow.encode(m), wheelRows)
	}
	if !wanted(ev, m.Mouse) {
		return nil
	}
	code, x, y := int(ev.Button), max(ev.X, 0)+1, max(ev.Y, 0)+1
	if ev.Action == Release && m.MouseEncoding != vt.MouseSGR {
		code = int(NoButton)
	}
	if m.Mouse != vt.MousePress {
		code |= int(ev.Mod&(Shift|Alt|Ctrl)) << 2
	}
	if ev.Action == Motion {
		code |= 32
	}
	switch m.MouseEncoding {
	case vt.MouseSGR:
		if ev.Action == Release {
			return fmt.Appendf(nil, "\x1b[<%d;%d;%dm", code, x, y)
		}
		return fmt.Appendf(nil, "\x1b[<%d;%d;%dM", code, x, y)
	case vt.MouseURXVT:
		return fmt.Appendf(nil, "\x1b[%d;%d;%dM", 32+code, x, y)
	}
	b := []byte("\x1b[M")
	for _, n := range []int{code, x, y} {
		if m.MouseEncoding == vt.MouseUTF8 {
			b = utf8.AppendRune(b, rune(min(32+n, 0x7ff)))
		} else {
			b = append(b, byte(min(32+n, 0xff)))
		}
	}
	return b
}

func wanted(ev Mouse, mode vt.MouseMode) bool {
	switch mode {
	case vt.MousePress:
		return ev.Action == Press && ev.Button < NoButton
	case vt.MouseClick:
		return ev.Action != Motion
	case vt.MouseDrag:
		return ev.Action != Motion || ev.Button != NoButton
	}
	return mode == vt.MouseMotion
}
