// Package input reads what the user's terminal sends, and spells it again for a pane's program.
package input

import (
	"unicode/utf8"

	"github.com/paneward/paneward/pane/vt"
)

// Event is a Key, Text, Paste, Mouse, Focus or Reply.
type Event interface{ event() }

// Mod is a set of modifier keys, with the bit values that xterm and kitty use.
type Mod uint8

// The modifiers.
const (
	Shift Mod = 1 << iota
	Alt
	Ctrl
	Super
)

// Key is one key press.
type Key struct {
	// Name is the same whichever protocol the terminal used: "a", "D", "%", "space", "enter", "esc", "tab",
	// "backspace", "pgup", "f5", "ctrl+b", "shift+enter", "ctrl+alt+shift+left".
	// It is empty for a key that has no name, which can still be passed to a pane.
	Name string
	Text string // what the key types, if anything
	Raw  string // the bytes that the terminal sent
	Base rune   // for a letter of another script, its key on the US layout, if the terminal has told; see Physical
}

// Text is two or more printable characters that arrived together, from fast typing
// or a paste without brackets. Pass it to a pane whole, or take keys off it with Cut.
type Text string

// Cut returns the first key of t, which must not be empty, and the rest.
func (t Text) Cut() (Key, Text) {
	_, n := utf8.DecodeRuneInString(string(t))
	s := string(t[:n])
	if s == " " {
		return Key{Name: "space", Text: s, Raw: s}, t[n:]
	}
	return Key{Name: s, Text: s, Raw: s}, t[n:]
}

// Paste is a whole bracketed paste, without its brackets.
type Paste string

// Button is a mouse button or a direction of the wheel.
type Button uint8

// The buttons, with the numbers that they have on the wire.
const (
	Left       Button = 0
	Middle     Button = 1
	Right      Button = 2
	NoButton   Button = 3
	WheelUp    Button = 64
	WheelDown  Button = 65
	WheelLeft  Button = 66
	WheelRight Button = 67

	firstExtraButton Button = 128
)

// Action is what the mouse did. A turn of the wheel is a Press.
type Action uint8

// The actions. Motion with a button is a drag.
const (
	Press Action = iota
	Release
	Motion
)

// Mouse is a mouse event at a cell, counted from 0. Make X and Y relative to the pane before Encode.
type Mouse struct {
	X, Y   int
	Button Button
	Action Action
	Mod    Mod
}

// Focus says whether the terminal has gained or lost the focus.
type Focus bool

// ReplyKind says what a Reply is about.
type ReplyKind uint8

// The kinds of reply.
const (
	OtherReply       ReplyKind = iota
	ForegroundColor            // in Color
	BackgroundColor            // in Color
	CursorColor                // in Color
	PaletteColor               // in Index and Color
	CellSize                   // in Width and Height
	ColorScheme                // in Dark; the colours have changed, so ask for them again
	DeviceAttributes           // every terminal answers this, so it marks the end of a batch of queries
)

// Reply is the terminal's answer to a query. It is never meant for a pane.
type Reply struct {
	Kind          ReplyKind
	Color         vt.Color
	Index         int
	Width, Height int
	Dark          bool
	Raw           string
}

// Apply records in p what the reply says about the terminal, and reports whether p changed.
func (r Reply) Apply(p *vt.Palette) bool {
	old := *p
	switch r.Kind {
	case ForegroundColor:
		p.FG = r.Color
	case BackgroundColor:
		p.BG = r.Color
	case CursorColor:
		p.Cursor = r.Color
	case PaletteColor:
		if r.Index < len(p.ANSI) {
			p.ANSI[r.Index] = r.Color
		}
	case CellSize:
		p.CellWidth, p.CellHeight = r.Width, r.Height
	}
	return *p != old
}

func (Key) event()   {}
func (Text) event()  {}
func (Paste) event() {}
func (Mouse) event() {}
func (Focus) event() {}
func (Reply) event() {}
