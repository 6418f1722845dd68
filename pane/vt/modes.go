package vt

// MouseMode says which mouse events a program wants. Its values are the DEC mode numbers.
type MouseMode int

// The mouse modes.
const (
	MouseOff    MouseMode = 0
	MousePress  MouseMode = 9
	MouseClick  MouseMode = 1000
	MouseDrag   MouseMode = 1002
	MouseMotion MouseMode = 1003
)

// MouseEncoding says how mouse events are spelled. Its values are the DEC mode numbers.
type MouseEncoding int

// The mouse encodings.
const (
	MouseBytes MouseEncoding = 0
	MouseUTF8  MouseEncoding = 1005
	MouseSGR   MouseEncoding = 1006
	MouseURXVT MouseEncoding = 1015
)

// Modes is what a program asks of its terminal once and then relies on.
// The zero value is a new terminal's.
type Modes struct {
	AltScreen       bool          `json:"alt_screen,omitempty"`
	Mouse           MouseMode     `json:"mouse,omitempty"`
	MouseEncoding   MouseEncoding `json:"mouse_encoding,omitempty"`
	NoAltScroll     bool          `json:"no_alt_scroll,omitempty"` // mode 1007 is off
	Paste           bool          `json:"paste,omitempty"`
	Focus           bool          `json:"focus,omitempty"`
	CursorKeys      bool          `json:"cursor_keys,omitempty"`
	Keypad          bool          `json:"keypad,omitempty"`
	ModifyOtherKeys int           `json:"modify_other_keys,omitempty"`
	KittyFlags      int           `json:"kitty_flags,omitempty"`
	ColorScheme     bool          `json:"color_scheme,omitempty"` // mode 2031
	CursorShape     int           `json:"cursor_shape,omitempty"`
}
