package input

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Physical returns the key that is in k's place on the US layout, if k is a letter of another
// script: on a Russian keyboard, с gives c and alt+и gives alt+b. Any other key comes back as it is.
// The Latin layouts have all the letters themselves, so there the letter counts and not its place.
func (k Key) Physical() Key {
	if len(k.Name) == utf8.RuneCountInString(k.Name) { // ASCII, as nearly every key is
		return k
	}
	s, err := parseStroke(k.Name)
	if err != nil || !foreign(s.code) {
		return k
	}
	if k.Base != 0 {
		s.code = k.Base
	} else if s.code = usualKey(s.char()); s.code == 0 {
		return k
	}
	s = s.canonical()
	return Key{Name: s.name(), Text: s.text()}
}

// foreign reports whether r is beyond what a Latin layout has on its keys.
func foreign(r rune) bool {
	const firstGreek = 0x370
	return fullWidth(r) || r >= firstGreek && unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Latin, r)
}

// fullWidth reports whether r is ASCII as a Chinese or Japanese input method types it.
func fullWidth(r rune) bool { return r >= '！' && r <= '～' }

// usualKey returns the key that has a letter on the commonest layout of its script, or 0.
func usualKey(letter rune) rune {
	const devanagari, sinhala = 0x900, 0xd80
	switch {
	case fullWidth(letter):
		return letter - '！' + '!'
	case letter >= devanagari && letter < sinhala: // these scripts have like letters on one key, and in one order
		letter = devanagari + letter%0x80
	}
	for _, l := range layouts {
		if key := l.key(letter); key != 0 {
			return key
		}
	}
	return 0
}

func (l layout) key(letter rune) rune {
	if i := slices.Index([]rune(l.letters), letter); i >= 0 {
		return rune(l.keys[i])
	}
	return 0
}

// follow gives k its Base by the layout that the user was last seen to have. A terminal with the
// kitty protocol names the key of Ctrl+б, such as the prefix, though not that of a plain letter
// after it. That is enough to tell a Serbian keyboard from a Russian one.
func (l *layout) follow(k Key) Key {
	if k.Base == 0 {
		if letters := []rune(k.Text); len(letters) == 1 && foreign(letters[0]) {
			k.Base = l.key(letters[0])
		}
		return k
	}
	var letter rune
	_, _ = fmt.Sscanf(k.Raw, "\x1b[%d", &letter) // the name may have lost it
	if i := slices.IndexFunc(layouts[:], func(known layout) bool { return known.key(letter) == k.Base }); i >= 0 && l.key(letter) != k.Base {
		*l = layouts[i]
	}
	return k
}
