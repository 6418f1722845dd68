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

const (
	maxCursorShape = 6
	allKittyFlags  = 31
	kittyReleases  = 2  // the one flag that is never honoured, and so never reported
	maxStack       = 16 // of keyboard flags, and of titles
)

// Modes returns the modes in force. It never waits.
func (t *Terminal) Modes() Modes { return t.summary.Load().modes }

func (t *Terminal) currentModes() Modes {
	m := t.modes
	m.AltScreen, m.KittyFlags = t.alt != nil, t.kitty().flags
	return m
}

// SetModes puts modes in force, to adopt a program that set them in another Terminal.
func (t *Terminal) SetModes(m Modes) {
	defer t.unlock()
	t.lock()
	t.switchScreen(1049, m.AltScreen)
	t.modes = m
	t.kitty().flags = m.KittyFlags & allKittyFlags
	t.publish()
}

// ResetModes readies the terminal for a shell after a program died without tidying up:
// every mode is off, and the cursor is on a fresh line below the main screen's text.
func (t *Terminal) ResetModes() {
	defer t.unlock()
	t.lock()
	t.begin(inText)
	t.reset()
	t.publish()
	t.cur.x = 0
	if used := t.main.usedRows(); t.cur.y < used {
		t.cur.y = used - 1
		t.main.edit(t.cur.y).wrapped = false
		t.lineFeed(0)
	}
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.cur, t.saved, t.penKnown = cursor{x: t.cur.x, y: t.cur.y}, cursor{}, false
	t.top, t.bottom = 0, t.rows-1
	t.insertMode, t.noWrap, t.reverseWrap, t.cursorHidden = false, false, false, false
	t.modes.CursorKeys, t.modes.Keypad = false, false
}

// reset turns every mode off and leaves the main screen's text alone.
func (t *Terminal) reset() {
	if t.alt != nil {
		t.switchScreen(1047, false)
		t.restoreCursor(t.mainCursor)
	}
	t.softReset()
	t.otherSaved, t.newlineMode, t.progress = cursor{}, false, Progress{}
	t.modes, t.keyboards, t.synchronizing, t.tabs = Modes{}, [2]kittyStack{}, false, defaultTabs(t.cols)
	t.setDefaultColors([3]Color{})
}

// ansiFlag returns the variable behind a mode that is set without a question mark.
func (t *Terminal) ansiFlag(mode int) *bool {
	switch mode {
	case 4:
		return &t.insertMode
	case 20:
		return &t.newlineMode
	}
	return nil
}

// flag returns the variable behind a DEC mode that is a plain switch, and whether it holds the opposite.
func (t *Terminal) flag(mode int) (flag *bool, inverted bool) {
	switch mode {
	case 1:
		return &t.modes.CursorKeys, false
	case 6:
		return &t.cur.origin, false
	case 7:
		return &t.noWrap, true
	case 25:
		return &t.cursorHidden, true
	case 45:
		return &t.reverseWrap, false
	case 66:
		return &t.modes.Keypad, false
	case 1004:
		return &t.modes.Focus, false
	case 1007:
		return &t.modes.NoAltScroll, true
	case 2004:
		return &t.modes.Paste, false
	case 2026:
		return &t.synchronizing, false
	case 2031:
		return &t.modes.ColorScheme, false
	}
	return nil, false
}

func (t *Terminal) setMode(mode int, on bool) {
	if flag, inverted := t.flag(mode); flag != nil {
		*flag = on != inverted
	}
	switch mode {
	case 3: // the width is the user's to choose, but a program counts on the rest
		t.setMargins(1, 0)
		t.eraseDisplay(2)
	case 6:
		t.cur.x = 0
		t.moveToRow(0)
	case 9, 1000, 1002, 1003:
		t.modes.Mouse = MouseOff
		if on {
			t.modes.Mouse = MouseMode(mode)
		}
	case 1005, 1006, 1015:
		if on {
			t.modes.MouseEncoding = MouseEncoding(mode)
		} else if t.modes.MouseEncoding == MouseEncoding(mode) {
			t.modes.MouseEncoding = MouseBytes
		}
	case 1048:
		if on {
			t.saved = t.cur
		} else {
			t.restoreCursor(t.saved)
		}
	case 47, 1047, 1049:
		t.switchScreen(mode, on)
	}
}

// switchScreen enters or leaves the alternate screen. Each screen has a saved
// cursor of its own, and mode 1049 uses the main one's.
func (t *Terminal) switchScreen(mode int, alt bool) {
	if mode == 1049 && alt {
		t.saved = t.cur
	}
	switch {
	case alt && t.alt == nil:
		t.alt, t.mainCursor = newGrid(t.cols, t.rows), t.cur
		t.saved, t.otherSaved = t.otherSaved, t.saved
	case !alt && t.alt != nil:
		t.alt = nil
		t.saved, t.otherSaved = t.otherSaved, t.saved
		if mode == 1049 {
			t.restoreCursor(t.saved)
		}
	}
	if mode == 1049 && alt {
		t.cancelWrap()
		t.eraseDisplay(2)
	}
}

// modeState answers DECRQM: 0 is unknown, 1 set, 2 reset and 3 always set.
func (t *Terminal) modeState(mode int) int {
	if flag, inverted := t.flag(mode); flag != nil {
		return setOrReset(*flag != inverted)
	}
	switch mode {
	case 9, 1000, 1002, 1003:
		return setOrReset(t.modes.Mouse == MouseMode(mode))
	case 1005, 1006, 1015:
		return setOrReset(t.modes.MouseEncoding == MouseEncoding(mode))
	case 47, 1047, 1049:
		return setOrReset(t.alt != nil)
	case 2027: // grapheme clusters
		return 3
	}
	return 0
}

func setOrReset(set bool) int {
	if set {
		return 1
	}
	return 2
}

// kittyStack is one screen's kitty keyboard flags.
type kittyStack struct {
	flags int
	below []int
}

func (t *Terminal) kitty() *kittyStack {
	if t.alt != nil {
		return &t.keyboards[1]
	}
	return &t.keyboards[0]
}

func (k *kittyStack) apply(c *command) {
	switch flags := c.arg(0) & allKittyFlags; {
	case c.prefix == '>':
		k.below, k.flags = push(k.below, k.flags), flags
	case c.prefix == '<':
		if keep := len(k.below) - c.count(0); keep < 0 {
			*k = kittyStack{}
		} else {
			k.below, k.flags = k.below[:keep], k.below[keep]
		}
	case c.arg(1) == 2:
		k.flags |= flags
	case c.arg(1) == 3:
		k.flags &^= flags
	default:
		k.flags = flags
	}
}

// push adds v to a stack, from which the oldest entry drops when it is full.
func push[T any](stack []T, v T) []T {
	return append(stack[max(0, len(stack)-maxStack+1):], v)
}
