package input

import (
	"fmt"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/paneward/paneward/pane/vt"
)

// The kitty keyboard flags that change how a key press is sent.
const (
	kittyDisambiguate = 1
	kittyAlternates   = 4
	kittyAllKeys      = 8
	kittyText         = 16
)

func speaksKitty(m vt.Modes) bool { return m.KittyFlags&(kittyDisambiguate|kittyAllKeys) != 0 }

func encodeKey(k Key, m vt.Modes) []byte {
	sequence := len(k.Raw) > 2 && (strings.HasPrefix(k.Raw, "\x1b[") || strings.HasPrefix(k.Raw, "\x1bO"))
	fromKitty := sequence && strings.HasSuffix(k.Raw, "u")
	s, err := parseStroke(k.Name)
	// A shell knows Alt+B and not Alt+и. Only a program that asked for both can be told both.
	if both := fromKitty && speaksKitty(m) && m.KittyFlags&kittyAlternates != 0; foreign(s.code) && s.mod&^Shift != 0 && !both {
		if physical := k.Physical(); physical != k {
			return encodeKey(physical, m)
		}
	}
	switch {
	case err != nil && fromKitty && !speaksKitty(m):
		return nil
	case err != nil,
		// Plain bytes mean the same to every program but one that was promised the kitty protocol.
		k.Raw != "" && !sequence && !speaksKitty(m),
		// These keep what the name drops, such as the keyboard layout.
		fromKitty && speaksKitty(m) && m.KittyFlags&kittyText == 0 && (m.KittyFlags&kittyAlternates != 0) == strings.Contains(k.Raw, ":"):
		return []byte(k.Raw)
	}
	return s.encode(m)
}

func (s stroke) encode(m vt.Modes) []byte {
	if k, _ := s.named(); k.final != 0 {
		return s.functionKey(k, m)
	}
	if speaksKitty(m) {
		return s.kitty(m.KittyFlags)
	}
	b, exact := s.legacy()
	plain := s.mod == 0 || s.mod == Shift && exact
	if m.ModifyOtherKeys == 2 && !plain || m.ModifyOtherKeys == 1 && !exact {
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", s.mod+1, s.char())
	}
	return b
}

func (s stroke) functionKey(k namedKey, m vt.Modes) []byte {
	kitty := speaksKitty(m)
	if kitty && k.code == uv.KeyF3 { // CSI R is a cursor report
		k.number, k.final = 13, '~'
	}
	switch {
	case s.mod != 0:
		return fmt.Appendf(nil, "\x1b[%d;%d%c", k.number, s.mod+1, k.final)
	case k.final == '~':
		return fmt.Appendf(nil, "\x1b[%d~", k.number)
	case !kitty && (m.CursorKeys || k.final >= 'P'):
		return []byte{esc, 'O', k.final}
	}
	return []byte{esc, '[', k.final}
}

func (s stroke) kitty(flags int) []byte {
	text, shifted := s.text(), s.char()
	if flags&kittyAllKeys == 0 {
		if text != "" {
			return []byte(text)
		}
		if s.mod == 0 && s.code != uv.KeyEscape { // Enter, Tab and Backspace
			return []byte{byte(s.code)}
		}
	}
	if i := strings.IndexRune(shiftedSymbols, s.code); i >= 0 {
		s.code, s.mod = rune(unshiftedSymbols[i]), s.mod|Shift
	}
	b := fmt.Appendf(nil, "\x1b[%d", s.code)
	if flags&kittyAlternates != 0 && shifted != s.code {
		b = fmt.Appendf(b, ":%d", shifted)
	}
	if flags&kittyText != 0 && text != "" {
		b = fmt.Appendf(b, ";%d;%d", s.mod+1, shifted)
	} else if s.mod != 0 {
		b = fmt.Appendf(b, ";%d", s.mod+1)
	}
	return append(b, 'u')
}

// legacy returns what a terminal with no keyboard protocol sends, and whether that keeps every modifier.
func (s stroke) legacy() (b []byte, exact bool) {
	if s.mod&Super != 0 {
		return nil, false
	}
	if s.mod&Alt != 0 {
		b = append(b, esc)
	}
	switch mod := s.mod &^ Alt; {
	case s.code == uv.KeyEnter && mod == Shift: // Enter to a shell, and a new line to an agent
		return append(b, '\n'), false
	case s.code == uv.KeyTab && mod&Shift != 0:
		return append(b, "\x1b[Z"...), mod == Shift
	case s.code == uv.KeyBackspace && mod&Ctrl != 0:
		return append(b, '\b'), false
	case mod&Ctrl != 0:
		if c, ok := controlByte(s.code); ok {
			return append(b, c), mod == Ctrl
		}
		return utf8.AppendRune(b, s.char()), false
	default:
		return utf8.AppendRune(b, s.char()), mod == 0 || s.char() != s.code
	}
}

// controlByte returns what xterm sends for Ctrl and r.
func controlByte(r rune) (byte, bool) {
	switch {
	case r == ' ' || r == '2':
		return 0, true
	case r >= '3' && r <= '7':
		return byte(r-'3') + esc, true
	case r == '8' || r == '?':
		return 0x7f, true
	case r == '/' || r == '-':
		return 0x1f, true
	}
	return byte(r) & 0x1f, r >= '@' && r <= '~'
}
