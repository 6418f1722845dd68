package copymode

import "strings"

// Keys is a set of keys for copy mode. The zero value acts as Vi.
type Keys string

// The sets of keys, by their names in the config.
const (
	Vi    Keys = "vi"
	Emacs Keys = "emacs"
)

// A command goes by the name of its key in vi. These are the ones that vi has no key for.
const (
	setMark   = "set mark"
	deselect  = "deselect"
	lineStart = "line start" // 0 may be part of a count
	pastLine  = "past line"
	pastWord  = "past word"
)

// command returns what a key does, or "" for nothing.
func (keys Keys) command(key string) string {
	if keys != Emacs {
		return key
	}
	if digit, ok := strings.CutPrefix(key, "alt+"); ok && len(digit) == 1 && digit >= "0" && digit <= "9" {
		return digit
	}
	for _, binding := range emacsKeys {
		if binding.key == key {
			return binding.command
		}
	}
	switch key {
	case "left", "right", "up", "down", "pgup", "pgdown", "enter", "q", "ctrl+c", "f", "F", "t", "T", ";", ",", "n", "N", "[", "]", "O":
		return key
	}
	return ""
}

// emacsKeys are tmux's.
var emacsKeys = [...]struct{ key, command string }{
	{"ctrl+b", "h"}, {"ctrl+f", "l"}, {"ctrl+p", "k"}, {"ctrl+n", "j"},
	{"alt+b", "b"}, {"alt+f", pastWord}, {"alt+{", "{"}, {"alt+}", "}"},
	{"ctrl+a", lineStart}, {"home", lineStart}, {"alt+m", "^"}, {"ctrl+e", pastLine}, {"end", pastLine},
	{"alt+<", "g"}, {"alt+>", "G"}, {"alt+shift+r", "H"}, {"alt+r", "M"},
	{"alt+v", "pgup"}, {"ctrl+v", "pgdown"}, {"space", "pgdown"},
	{"alt+up", "ctrl+u"}, {"alt+down", "ctrl+d"}, {"ctrl+up", "ctrl+y"}, {"ctrl+down", "ctrl+e"},
	{"ctrl+s", "/"}, {"ctrl+r", "?"},
	{"ctrl+space", setMark}, {"R", "ctrl+v"}, {"alt+x", "o"}, {"ctrl+g", deselect},
	{"alt+w", "y"}, {"ctrl+w", "y"}, {"esc", "q"},
}
