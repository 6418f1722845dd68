package input

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/paneward/paneward/pane/vt"
)

// translate turns one key, run of text or sequence into an event.
func translate(b []byte) Event {
	raw := string(b)
	if textLen(b) == len(b) {
		if key, rest := Text(raw).Cut(); rest == "" {
			return key
		}
		return Text(raw)
	}
	if key := bytes.TrimPrefix(b, []byte{esc}); len(key) > 0 && key[0] >= utf8.RuneSelf && textLen(key) == 0 {
		return Key{Raw: raw} // not UTF-8, or a C1 control: the pane may know what to do with it
	}
	if strings.HasPrefix(raw, "\x1b]") && len(raw) > 2 {
		return colorReply(raw)
	}
	var decoder uv.EventDecoder
	_, ev := decoder.Decode(b[:len(b):len(b)])
	if both, ok := ev.(uv.MultiEvent); ok { // F3 with a modifier looks like a cursor report, which is never asked for
		ev = both[0]
	}
	switch ev := ev.(type) {
	case uv.KeyPressEvent:
		if strings.HasPrefix(raw, "\x1b[27;") && unicode.IsGraphic(ev.Code) && !unicode.IsLetter(ev.Code) {
			ev.ShiftedCode = ev.Code // modifyOtherKeys has applied Shift already, for the user's layout
		}
		s := strokeOf(uv.Key(ev))
		if !foreign(ev.Code) {
			ev.BaseCode = 0
		}
		if name := s.name(); name != "" {
			return Key{Name: name, Text: s.text(), Raw: raw, Base: ev.BaseCode}
		}
		return Key{Raw: raw}
	case uv.MouseClickEvent:
		return mouseOf(uv.Mouse(ev), Press)
	case uv.MouseWheelEvent:
		return mouseOf(uv.Mouse(ev), Press)
	case uv.MouseReleaseEvent:
		return mouseOf(uv.Mouse(ev), Release)
	case uv.MouseMotionEvent:
		return mouseOf(uv.Mouse(ev), Motion)
	case uv.FocusEvent:
		return Focus(true)
	case uv.BlurEvent:
		return Focus(false)
	case uv.CellSizeEvent:
		return Reply{Kind: CellSize, Width: ev.Width, Height: ev.Height, Raw: raw}
	case uv.DarkColorSchemeEvent:
		return Reply{Kind: ColorScheme, Dark: true, Raw: raw}
	case uv.LightColorSchemeEvent:
		return Reply{Kind: ColorScheme, Raw: raw}
	case uv.PrimaryDeviceAttributesEvent:
		return Reply{Kind: DeviceAttributes, Raw: raw}
	}
	return Reply{Raw: raw}
}

// colorReply reads the answer to OSC 4, 10, 11 or 12. ultraviolet does not know the first.
func colorReply(raw string) Reply {
	number, spec, _ := strings.Cut(strings.TrimRight(raw[2:], "\a\x1b\\"), ";")
	r := Reply{Raw: raw}
	switch number {
	case "10":
		r.Kind = ForegroundColor
	case "11":
		r.Kind = BackgroundColor
	case "12":
		r.Kind = CursorColor
	case "4":
		number, spec, _ = strings.Cut(spec, ";")
		if index, err := strconv.ParseUint(number, 10, 8); err == nil {
			r.Kind, r.Index = PaletteColor, int(index)
		}
	}
	var ok bool
	r.Color, ok = vt.ParseColor(spec)
	if !ok {
		return Reply{Raw: raw}
	}
	return r
}

func modOf(m uv.KeyMod) (mod Mod) {
	if m.Contains(uv.ModShift) {
		mod |= Shift
	}
	if m.Contains(uv.ModAlt) {
		mod |= Alt
	}
	if m.Contains(uv.ModCtrl) {
		mod |= Ctrl
	}
	if m&(uv.ModSuper|uv.ModMeta) != 0 { // one bit on the wire, which xterm calls Meta and kitty Super
		mod |= Super
	}
	return mod
}

func strokeOf(k uv.Key) stroke {
	s := stroke{k.Code, modOf(k.Mod)}
	switch {
	case k.Code > unicode.MaxRune: // a keypad key stands for its twin on the main keyboard
		if twin, err := parseStroke(uv.Key{Code: k.Code}.Keystroke()); err == nil {
			s.code = twin.code
		} else if k.Text != "" {
			s.code, _ = utf8.DecodeRuneInString(k.Text)
		}
	case k.Code > unicode.MaxASCII && k.BaseCode != 0 && s.mod&Ctrl != 0: // Ctrl+C on a Cyrillic layout
		s.code = k.BaseCode
	case s.mod&Shift != 0 && k.ShiftedCode != 0 && k.BaseCode == 0 && k.Code != ' ':
		s.code, s.mod = k.ShiftedCode, s.mod&^Shift
	}
	return s.canonical()
}

func mouseOf(m uv.Mouse, action Action) Mouse {
	button := NoButton
	switch b := m.Button; {
	case b >= uv.MouseBackward:
		button = firstExtraButton + Button(b-uv.MouseBackward)
	case b >= uv.MouseWheelUp:
		button = WheelUp + Button(b-uv.MouseWheelUp)
	case b >= uv.MouseLeft:
		button = Left + Button(b-uv.MouseLeft)
	}
	return Mouse{X: max(m.X, 0), Y: max(m.Y, 0), Button: button, Action: action, Mod: modOf(m.Mod)}
}
