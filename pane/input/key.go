package input

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

// stroke is a key and its modifiers. The code is a character or one of ultraviolet's key codes.
type stroke struct {
	code rune
	mod  Mod
}

// namedKey is a key that is not written as its character. xterm sends it as CSI number final,
// unless final is 0: then it is a character after all.
type namedKey struct {
	name   string
	code   rune
	number int
	final  byte
}

var namedKeys = [...]namedKey{
	{"enter", uv.KeyEnter, 0, 0}, {"tab", uv.KeyTab, 0, 0}, {"backspace", uv.KeyBackspace, 0, 0},
	{"esc", uv.KeyEscape, 0, 0}, {"space", uv.KeySpace, 0, 0},
	{"up", uv.KeyUp, 1, 'A'}, {"down", uv.KeyDown, 1, 'B'}, {"right", uv.KeyRight, 1, 'C'}, {"left", uv.KeyLeft, 1, 'D'},
	{"begin", uv.KeyBegin, 1, 'E'}, {"end", uv.KeyEnd, 1, 'F'}, {"home", uv.KeyHome, 1, 'H'},
	{"insert", uv.KeyInsert, 2, '~'}, {"delete", uv.KeyDelete, 3, '~'},
	{"pgup", uv.KeyPgUp, 5, '~'}, {"pgdown", uv.KeyPgDown, 6, '~'},
	{"f1", uv.KeyF1, 1, 'P'}, {"f2", uv.KeyF2, 1, 'Q'}, {"f3", uv.KeyF3, 1, 'R'}, {"f4", uv.KeyF4, 1, 'S'},
	{"f5", uv.KeyF5, 15, '~'}, {"f6", uv.KeyF6, 17, '~'}, {"f7", uv.KeyF7, 18, '~'}, {"f8", uv.KeyF8, 19, '~'},
	{"f9", uv.KeyF9, 20, '~'}, {"f10", uv.KeyF10, 21, '~'}, {"f11", uv.KeyF11, 23, '~'}, {"f12", uv.KeyF12, 24, '~'},
}

var modNames = [...]struct {
	name string
	mod  Mod
}{{"ctrl", Ctrl}, {"alt", Alt}, {"shift", Shift}, {"super", Super}}

// The kitty protocol may name a shifted symbol only by its key. These assume the US layout.
const (
	unshiftedSymbols = "`1234567890-=[]\\;',./"
	shiftedSymbols   = "~!@#$%^&*()_+{}|:\"<>?"
)

func (s stroke) named() (namedKey, bool) {
	for _, k := range namedKeys {
		if k.code == s.code {
			return k, true
		}
	}
	return namedKey{}, false
}

// canonical gives each stroke one form: a letter is in lower case with Shift beside it,
// and any other character has Shift already applied.
func (s stroke) canonical() stroke {
	switch _, named := s.named(); {
	case named:
	case unicode.ToLower(s.code) != s.code && unicode.ToUpper(unicode.ToLower(s.code)) == s.code:
		s.code, s.mod = unicode.ToLower(s.code), s.mod|Shift
	case unicode.ToUpper(s.code) == s.code && s.mod&Shift != 0:
		if i := strings.IndexRune(unshiftedSymbols, s.code); i >= 0 {
			s.code = rune(shiftedSymbols[i])
		}
		s.mod &^= Shift
	}
	if s.code == '@' && s.mod&Ctrl != 0 { // older terminals send NUL for both
		s.code = ' '
	}
	return s
}

// char returns the character of s with Shift applied.
func (s stroke) char() rune {
	if s.mod&Shift != 0 {
		return unicode.ToUpper(s.code)
	}
	return s.code
}

// text returns what s types.
func (s stroke) text() string {
	if s.mod&^Shift != 0 || !printable(s.code) {
		return ""
	}
	return string(s.char())
}

func printable(r rune) bool { return r <= unicode.MaxRune && !unicode.IsControl(r) }

func (s stroke) name() string {
	k, named := s.named()
	if !named {
		if !unicode.IsGraphic(s.code) {
			return ""
		}
		if s.mod&^Shift == 0 {
			return s.text()
		}
		k.name = string(s.code)
	}
	var prefix string
	for _, m := range modNames {
		if s.mod&m.mod != 0 {
			prefix += m.name + "+"
		}
	}
	return prefix + k.name
}

// NormalizeKey returns the Key.Name of a key as a person wrote it, such as "Ctrl+B", or says what is wrong.
func NormalizeKey(name string) (string, error) {
	s, err := parseStroke(name)
	if err != nil {
		return "", err
	}
	return s.name(), nil
}

func parseStroke(name string) (stroke, error) {
	var s stroke
	key := name
	for {
		word, rest, _ := strings.Cut(key, "+")
		if word == "" || rest == "" {
			break
		}
		mod, ok := parseMod(word)
		if !ok {
			return s, fmt.Errorf("unknown modifier %q in %q: use ctrl, alt, shift or super", word, name)
		}
		s.mod, key = s.mod|mod, rest
	}
	if r, n := utf8.DecodeRuneInString(key); n == len(key) && r != utf8.RuneError && unicode.IsGraphic(r) {
		s.code = r
		if s.mod&Ctrl != 0 { // people write Ctrl+B without meaning Shift
			s.code = unicode.ToLower(r)
		}
		return s.canonical(), nil
	}
	for _, k := range namedKeys {
		if k.name == unalias(key) {
			s.code = k.code
			return s, nil
		}
	}
	return s, fmt.Errorf("unknown key %q: use one character, or a name such as enter, esc, space, tab, left, pgup or f5, as in ctrl+b", name)
}

func parseMod(word string) (Mod, bool) {
	for _, m := range modNames {
		if m.name == unalias(word) {
			return m.mod, true
		}
	}
	return 0, false
}

func unalias(word string) string {
	word = strings.ToLower(word)
	switch word {
	case "control":
		return "ctrl"
	case "option", "meta":
		return "alt"
	case "cmd":
		return "super"
	case "return":
		return "enter"
	case "escape":
		return "esc"
	case "del":
		return "delete"
	case "pageup":
		return "pgup"
	case "pagedown", "pgdn":
		return "pgdown"
	}
	return word
}
