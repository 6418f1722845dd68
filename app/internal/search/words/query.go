package words

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paneward/paneward/ui/theme"
)

// mostTerms bounds the work that a stray paste can cause.
const mostTerms = 32

// Query is what the user typed. A conversation matches if each of its terms is somewhere in it.
type Query []Term

// Term is text that has to stand as typed, from the start of a word on, whatever its case and accents.
type Term struct {
	text string
	// folded has a single space wherever a phrase has a gap.
	folded []rune
	// whole means that it must also end where a word does, since its closing quote has been typed.
	whole bool
}

// Parse splits at spaces, except between double quotes. Nothing else has a special meaning, so it never fails.
func Parse(typed string) (q Query) {
	parts := strings.Split(strings.Map(func(r rune) rune {
		switch {
		case isAccent(r):
			return -1
		case r == '“' || r == '”':
			return '"'
		}
		return r
	}, typed), `"`)
	for i, part := range parts {
		fields := strings.FieldsFunc(part, func(r rune) bool { return classOf(r) == space })
		if i%2 == 1 {
			q = q.with(strings.Join(fields, " "), i < len(parts)-1)
			continue
		}
		for _, field := range fields {
			// Whoever asks "why the rounding?" does not remember the question mark.
			q = q.with(cmp.Or(strings.TrimRight(field, ",.;:?!"), field), false)
		}
	}
	return q
}

func (q Query) with(text string, whole bool) Query {
	t := Term{text: text, folded: []rune(strings.Map(fold, text)), whole: whole}
	if len(t.folded) == 0 || len(q) == mostTerms {
		return q
	}
	return append(q, t)
}

// Narrows reports whether q is an earlier query typed further, so that whatever has q has that too.
func (q Query) Narrows(earlier Query) bool {
	return len(q) >= len(earlier) && slices.EqualFunc(q[:len(earlier)], earlier, func(t, was Term) bool {
		if was.whole {
			return t.whole && slices.Equal(t.folded, was.folded)
		}
		return len(t.folded) >= len(was.folded) && slices.Equal(t.folded[:len(was.folded)], was.folded)
	})
}

// Token is one of those that Tokens gives.
type Token struct {
	Text string
	// OrStart, if set, lets any token that starts so stand in for it.
	OrStart string
}

// Rarity is a guess: a longer word is rarer, and a pair is about as rare as a word of five or six letters.
func (t Token) Rarity() int {
	if IsPair(t.Text) {
		return 11
	}
	return 2 * len(t.Text)
}

// Tokens lists what every text with the term has. A term such as => has none.
func (t Term) Tokens() (tokens []Token) {
	left, last := 0, ""
	for range split(t.text) {
		left++
	}
	for raw, sign := range split(t.text) {
		left--
		word := string(appendWord(nil, raw))
		token := Token{Text: sealed(word)}
		if left == 0 && !t.whole && classOf(t.folded[len(t.folded)-1]) == letter {
			token.OrStart = word
		}
		if last != "" && (token.OrStart == "" || utf8.RuneCountInString(word) >= pairRunes) {
			tokens = append(tokens, Token{Text: string(appendPair(nil, last, word))})
		}
		if sign != "" {
			tokens = append(tokens, Token{Text: string(appendPair(nil, word, sign))})
		}
		tokens, last = append(tokens, token), word
	}
	return tokens
}

// Span is a place in a text, in the form in which it is marked on screen.
type Span = theme.Span

// EndsAt reports whether a place in text is not the middle of a word.
func EndsAt(text string, end int) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:end])
	next, _ := utf8.DecodeRuneInString(text[end:])
	return classOf(last) != letter || classOf(next) != letter
}

// Find returns the term's first place in text.
func (t Term) Find(text string) (Span, bool) { return t.findFrom(text, 0) }

func (t Term) findFrom(text string, from int) (Span, bool) {
	first := t.folded[0]
	for start := t.skip(text, from); start < len(text); start = t.skip(text, start+1) {
		r, _ := utf8.DecodeRuneInString(text[start:])
		if !utf8.RuneStart(text[start]) || fold(r) != first {
			continue
		}
		if before, _ := utf8.DecodeLastRuneInString(text[:start]); classOf(r) == letter && classOf(before) == letter && !isHump(before, r) {
			continue
		}
		if length, ok := t.opens(text[start:]); ok && (!t.whole || EndsAt(text, start+length)) {
			return Span{Start: start, End: start + length}, true
		}
	}
	return Span{}, false
}

// skip returns the first offset, from start on, where the term may begin. Most of a search's time is spent here, so
// ASCII is not decoded, and two letters are compared at once: a branch for the first alone is mispredicted in every other word.
func (t Term) skip(text string, start int) int {
	const small = 0x20 // the bit that makes a letter so
	first, second, counts := t.folded[0]|small, rune(0), rune(0)
	if len(t.folded) > 1 && t.folded[1] != ' ' {
		second, counts = t.folded[1]|small, -1
	}
	// Eight places at a time, up to those among which one may match.
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	firsts, seconds := ones*uint64(byte(first)), ones*uint64(byte(second))
	for ; start+8 < len(text); start += 8 {
		a, b := binary.LittleEndian.Uint64([]byte(text[start:start+8])), binary.LittleEndian.Uint64([]byte(text[start+1:start+9]))
		differences := ((a | ones*small) ^ firsts) | ((b|ones*small)^seconds)&uint64(counts)
		if (a|b|(differences-ones)&^differences)&highs != 0 { // a byte is not ASCII, or has no difference
			break
		}
	}
	for ; start+1 < len(text); start++ {
		a, b := rune(text[start]), rune(text[start+1])
		if a|b >= utf8.RuneSelf || ((a|small)^first)|((b|small)^second)&counts == 0 {
			break
		}
	}
	return start
}

// opens reports whether text begins with the term, and how many bytes that takes.
func (t Term) opens(text string) (length int, ok bool) {
	rest := text
	for i, want := range t.folded {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case want == ' ': // "half to even" also finds half-to-even and **half** to even
			next := t.folded[i+1]
			after := strings.TrimLeftFunc(rest, func(r rune) bool { return r != 0 && classOf(r) <= punctuation && fold(r) != next })
			if len(after) == len(rest) {
				return 0, false
			}
			rest = after
		case size > 0 && fold(r) == want:
			if rest = rest[size:]; rest != "" && rest[0] >= utf8.RuneSelf {
				rest = strings.TrimLeftFunc(rest, isAccent)
			}
		default:
			return 0, false
		}
	}
	return len(text) - len(rest), true
}

// Len is the number of its characters.
func (t Term) Len() int { return len(t.folded) }

// In reports whether text has the term.
func (t Term) In(text string) bool {
	_, found := t.Find(text)
	return found
}

// In reports whether text has every term. The last is the one being typed, and so the likeliest to be missing.
func (q Query) In(text string) bool {
	for _, t := range slices.Backward(q) {
		if !t.In(text) {
			return false
		}
	}
	return true
}

// Count says how many of the terms text has.
func (q Query) Count(text string) (count int) {
	for _, t := range q {
		if t.In(text) {
			count++
		}
	}
	return count
}

// First returns the place of whichever term comes first in text, from an offset on.
func (q Query) First(text string, from int) (first Span, found bool) {
	for _, t := range q {
		if span, ok := t.findFrom(text, from); ok && (!found || span.Start < first.Start) {
			first, found = span, true
		}
	}
	return first, found
}

// Places yields each place of the term in text, in order.
func (t Term) Places(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for span, found := t.Find(text); found && yield(span); {
			span, found = t.findFrom(text, span.End)
		}
	}
}

// Spans lists the places of all terms in text, in order. Those that overlap are one.
func (q Query) Spans(text string) (spans []Span) {
	var all []Span
	for _, t := range q {
		all = slices.AppendSeq(all, t.Places(text))
	}
	slices.SortFunc(all, func(a, b Span) int { return a.Start - b.Start })
	for _, span := range all {
		if n := len(spans) - 1; n >= 0 && span.Start <= spans[n].End {
			spans[n].End = max(spans[n].End, span.End)
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}
