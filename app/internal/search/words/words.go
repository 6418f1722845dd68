// Package words says what a query matches, and which tokens an index needs to find that.
//
// Tokens only narrow a search: a text that matches has all of a query's tokens,
// but not the other way round. Query has the last word, on the text itself.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestWord is the most bytes of a word that go into a token. It keeps hashes and base64 small.
const longestWord = 24

// class is the part that a character plays in text.
type class int

const (
	space class = iota
	punctuation
	letter
	// unspaced is a character of a script that leaves no gap between words. Each counts as a word.
	unspaced
)

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
		return letter
	case r <= ' ' || unicode.IsSpace(r):
		return space
	case r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.N, unicode.M) || unicode.Is(unicode.Variation_Selector, r):
		return punctuation
	case r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar),
		r == 'ー': // it lengthens a vowel in either kana, so Unicode gives it no script
		return unspaced
	}
	return letter
}

// isAccent is true of the marks that macOS, for one, writes after a letter in place of é.
func isAccent(r rune) bool { return r >= 0x0300 && r <= 0x036F }

// fold drops a letter's case and, in Latin and Greek, its accent.
func fold(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case r < utf8.RuneSelf:
		return r
	case r == '‘' || r == '’':
		return '\''
	case unicode.In(r, unicode.Latin, unicode.Greek):
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	return unicode.ToLower(unicode.ToUpper(r)) // by way of the capital, so that both sigmas are one
}

// isHump reports whether a new word begins inside an identifier, as at the R of parseRow.
func isHump(before, r rune) bool { return unicode.IsUpper(r) && unicode.IsLower(before) }

// word is a run of letters, or one unspaced character.
type word struct {
	text string
	// joined means that no space parts it from the word before, as in parse_row or 数据.
	joined bool
}

func split(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		start, joined := -1, false
		for i, r := range text {
			c := classOf(r)
			if start >= 0 && c != letter {
				if !yield(word{text[start:i], joined}) {
					return
				}
				start, joined = -1, true
			}
			switch {
			case c == space:
				joined = false
			case c == letter && start < 0 && !isAccent(r):
				start = i
			case c == unspaced:
				if !yield(word{string(r), joined}) {
					return
				}
				joined = true
			}
		}
		if start >= 0 {
			yield(word{text[start:], joined})
		}
	}
}

func appendWord(token []byte, word string) []byte {
	start := len(token)
	for _, r := range word {
		if len(token)-start >= longestWord {
			break
		}
		if !isAccent(r) {
			token = utf8.AppendRune(token, fold(r))
		}
	}
	return token
}

// appendPair makes the token of two joined words. Its first character keeps it from the tokens that a word's start finds.
func appendPair(token []byte, first, second string) []byte {
	return appendWord(append(appendWord(append(token, '_'), first), '_'), second)
}

// Tokens lists those of a text, each once and with spaces between. They are made of letters, digits and underscores.
func Tokens(text string) string {
	var list, token []byte
	seen := make(map[string]struct{}, len(text)/12)
	add := func(made []byte) {
		token = made[:0]
		if _, again := seen[string(made)]; !again {
			seen[string(made)] = struct{}{}
			list = append(append(list, made...), ' ')
		}
	}
	var starts []string // the last word, from each place where a match may begin
	for w := range split(text) {
		if w.joined {
			for _, first := range starts {
				add(appendPair(token, first, w.text))
			}
		}
		starts = appendStarts(starts[:0], w.text)
		for _, start := range starts {
			add(appendWord(token, start))
		}
	}
	return string(list)
}

// appendStarts adds a word, and what follows each of its humps. A very long one is base64 and no identifier.
func appendStarts(starts []string, word string) []string {
	const longestIdentifier = 100
	starts = append(starts, word)
	before := ' '
	for i, r := range word[:min(len(word), longestIdentifier)] {
		if isHump(before, r) {
			starts = append(starts, word[i:])
		}
		before = r
	}
	return starts
}
