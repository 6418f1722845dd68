// Package words says what a query matches, and which tokens an index needs to find that.
//
// Tokens only narrow a search: a text that matches has all of a query's tokens,
// but not the other way round. Query has the last word, on the text itself.
package words

import (
	"hash/crc32"
	"iter"
	"strconv"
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

// split yields the words of a text: each run of letters, and each unspaced character.
// With a word comes the sign that follows it at once, if that is in ASCII.
func split(text string) iter.Seq2[string, string] {
	return func(yield func(word, sign string) bool) {
		start := -1
		for i, r := range text {
			c := classOf(r)
			if start >= 0 && c != letter {
				sign := ""
				if c == punctuation && fold(r) < utf8.RuneSelf {
					sign = string(fold(r))
				}
				if !yield(text[start:i], sign) {
					return
				}
				start = -1
			}
			if c == unspaced && !yield(string(r), "") {
				return
			}
			if c == letter && start < 0 && !isAccent(r) {
				start = i
			}
		}
		if start >= 0 {
			yield(text[start:], "")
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

// sealed is a word's token, in which a last letter from ASCII is another byte. So "note" starts only the tokens of longer words,
// and the word itself, which most passages with that start have, is looked up whole: FTS5 then has no lists to merge.
func sealed(word string) string {
	last := len(word) - 1
	return word[:last] + string([]byte{word[last] | utf8.RuneSelf})
}

// Unsealed is the word that a token stands for.
func Unsealed(token string) string {
	if last := len(token) - 1; !utf8.ValidString(token) {
		return token[:last] + string(rune(token[last]&^utf8.RuneSelf))
	}
	return token
}

// IsPair tells a pair's token from a word's.
func IsPair(token string) bool { return token[0] == '_' }

// A pair stands for a word and what comes next, so that a phrase, parse_row( or 数据库 need not be looked for
// wherever its parts are. Pairs share a few thousand tokens, as one each would make the index many times larger.
const (
	pairTokens = 1 << 14
	// pairRunes is how much of the second word counts, so that a pair helps while that is still being typed.
	pairRunes = 2
)

// appendPair takes a word, and the next one or a sign. The underscore keeps a pair from those that a word's start finds.
func appendPair(token []byte, first, second string) []byte {
	end := 0
	for range pairRunes {
		_, size := utf8.DecodeRuneInString(second[end:])
		end += size
	}
	both := append(append(append(token, first...), ' '), second[:end]...)
	number := crc32.ChecksumIEEE(both[len(token):]) % pairTokens
	return strconv.AppendUint(append(token, '_'), uint64(number), 36)
}

// Tokens lists those of a text, each once and with spaces between. They have no ASCII but letters, digits and underscores.
func Tokens(text string) string {
	var list, scratch []byte
	seen := make(map[string]struct{}, len(text)/4)
	add := func(token string) {
		if _, again := seen[token]; !again {
			seen[token], list = struct{}{}, append(append(list, token...), ' ')
		}
	}
	addPair := func(first, second string) {
		scratch = appendPair(scratch[:0], first, second)
		add(string(scratch))
	}
	var last, starts []string // a word, from each place where a match may begin
	for word, sign := range split(text) {
		starts = appendStarts(starts[:0], word)
		for i, start := range starts {
			scratch = appendWord(scratch[:0], start)
			starts[i] = string(scratch)
			if add(sealed(starts[i])); sign != "" {
				addPair(starts[i], sign)
			}
		}
		for _, first := range last {
			addPair(first, starts[0])
		}
		last, starts = starts, last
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
