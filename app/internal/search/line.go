package search

import (
	"strings"
	"unicode/utf8"

	"github.com/paneward/paneward/app/internal/search/words"
)

// line is one that has a match.
type line struct {
	kind kind
	// text is the whole message or heading, and at is the match in it.
	text string
	at   words.Span
	// weight is how good a match it is: from 0 to about 2.
	weight float64
}

// bestLine picks of a passage the line with the most terms. A whole word beats a word's start, and what the user said beats the rest.
func bestLine(p passage, q words.Query) (best line) {
	for k, text := range p.pieces() {
		const mostLines = 4 // of one message
		for tried, end := 0, 0; tried < mostLines; tried++ {
			at, found := q.First(text, end)
			if !found {
				break
			}
			l := line{kind: k, text: text, at: at}
			around := l.bounds()
			l.weight = float64(q.Count(text[around.Start:around.End])) / float64(len(q))
			if words.EndsAt(text, at.End) {
				l.weight += 0.25
			}
			if k == prompt {
				l.weight += 0.2
			}
			if k == title || k == place { // the row shows these anyway
				l.weight /= 2
			}
			if l.weight > best.weight {
				best = l
			}
			end = around.End
		}
	}
	return best
}

// How much of a long line is kept around its match, in bytes.
const before, after = 60, 240

// bounds is the line's place in its text, cut to the match's surroundings.
func (l line) bounds() words.Span {
	start, end := max(0, l.at.Start-before), min(len(l.text), l.at.End+after)
	if at := strings.LastIndexByte(l.text[start:l.at.Start], '\n'); at >= 0 {
		start += at + 1
	} else if at := strings.IndexByte(l.text[start:l.at.Start], ' '); at >= 0 && start > 0 {
		start += at + 1
	}
	if at := strings.IndexByte(l.text[l.at.End:end], '\n'); at >= 0 {
		end = l.at.End + at
	}
	for start < l.at.Start && !utf8.RuneStart(l.text[start]) {
		start++
	}
	for end > l.at.End && end < len(l.text) && !utf8.RuneStart(l.text[end]) {
		end--
	}
	return words.Span{Start: start, End: end}
}

// snippet is the line with its cuts marked.
func (l line) snippet() string {
	around := l.bounds()
	text := strings.Join(strings.Fields(l.text[around.Start:around.End]), " ")
	if around.Start > 0 && l.text[around.Start-1] != '\n' {
		text = "… " + text
	}
	if around.End < len(l.text) && l.text[around.End] != '\n' {
		text += " …"
	}
	return text
}
