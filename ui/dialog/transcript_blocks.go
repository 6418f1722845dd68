package dialog

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/ui/theme"
)

// EntryKind says who or what an Entry is from.
type EntryKind int

// The kinds.
const (
	PromptEntry EntryKind = iota
	ReplyEntry
	CallEntry
	OutputEntry // of a call
)

// Entry is one message of a conversation.
type Entry struct {
	Kind       EntryKind
	Tool, Text string
	Time       time.Time
}

// block is a prompt, a reply, or a run of tool calls with their output.
type block struct {
	first   int // its place among the entries
	entries []Entry
	folded  bool

	// rows are made when first needed, and again for another width.
	width int
	rows  []row
}

// row is a line of a block, as plain text.
type row struct {
	kind    EntryKind
	heading bool
	indent  int
	text    string
	// runsOn means that the row ends inside a word too long for it, such as a path or a sentence of Chinese.
	runsOn bool
}

func blocksOf(entries []Entry) (blocks []block) {
	for i, e := range entries {
		if n := len(blocks) - 1; n >= 0 && blocks[n].isCalls() && e.Kind >= CallEntry {
			blocks[n].entries = entries[blocks[n].first : i+1]
		} else {
			blocks = append(blocks, block{first: i, entries: entries[i : i+1], folded: e.Kind >= CallEntry})
		}
	}
	return blocks
}

func (b *block) isCalls() bool { return b.entries[0].Kind >= CallEntry }

func (b *block) fold(folded bool) { b.folded, b.rows = folded, nil }

func (b *block) has(match Matcher) bool {
	return slices.ContainsFunc(b.entries, func(e Entry) bool { return len(match.Spans(e.Text)) > 0 })
}

// text is what copying gives. Of calls, that is their commands without the output.
func (b *block) text() string {
	var texts []string
	for _, e := range b.entries {
		if e.Kind != OutputEntry {
			texts = append(texts, e.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// longestShown keeps a pasted log from holding up every pane while it is wrapped.
const longestShown = 256 << 10

// layOut wraps the block. It ends in a blank row.
func (b *block) layOut(width int, agent string) []row {
	if b.rows != nil && b.width == width {
		return b.rows
	}
	b.width, b.rows = width, []row{{kind: b.entries[0].Kind, heading: true, text: b.heading(agent)}}
	for _, e := range b.entries {
		if b.folded {
			break
		}
		indent, text := 0, e.Text
		if len(text) > longestShown {
			text = text[:longestShown] + "\n… the rest is too long to show; copying the message gives all of it"
		}
		text = strings.TrimRight(strings.ReplaceAll(text, "\t", "    "), " \r\n")
		switch e.Kind {
		case CallEntry:
			indent, text = 2, e.Tool+": "+text
		case OutputEntry:
			indent = 4
		}
		for line := range strings.Lines(text) {
			b.addLine(row{kind: e.Kind, indent: indent}, line, max(1, width-indent))
		}
	}
	b.rows = append(b.rows, row{})
	return b.rows
}

// addLine wraps one line of text into rows that are otherwise like r.
func (b *block) addLine(r row, line string, width int) {
	rest := theme.Plain(line) // what the rows so far have not taken
	for _, r.text = range wrap(line, width) {
		var taken bool
		rest, taken = strings.CutPrefix(strings.TrimSpace(rest), strings.TrimSpace(r.text))
		next, size := utf8.DecodeRuneInString(rest)
		r.runsOn = taken && size > 0 && !unicode.IsSpace(next)
		b.rows = append(b.rows, r)
	}
}

func (b *block) heading(agent string) string {
	switch b.entries[0].Kind {
	case PromptEntry:
		return "You"
	case ReplyEntry:
		return theme.Plain(agent)
	}
	const mostNamed, longest = 8, 200
	var calls []string
	count := 0
	for _, e := range b.entries {
		if e.Kind != CallEntry {
			continue
		}
		if count++; count <= mostNamed {
			calls = append(calls, e.Tool+" "+strings.Join(strings.Fields(e.Text[:min(len(e.Text), longest)]), " "))
		}
	}
	if !b.folded {
		return "▾ " + theme.Count(count, "tool call")
	}
	return theme.Plain("▸ " + theme.Count(count, "tool call") + ": " + cmp.Or(join(calls...), "only the output is left"))
}

// spans gives each row its matches. It searches the rows as one text, so that a phrase or a long word may wrap.
func (b *block) spans(match Matcher) [][]theme.Span {
	var text strings.Builder
	starts := make([]int, len(b.rows))
	for i, r := range b.rows {
		switch starts[i] = text.Len(); {
		case r.runsOn:
			text.WriteString(r.text)
		case !r.heading:
			text.WriteString(r.text + "\n")
		}
	}
	marks, at := make([][]theme.Span, len(b.rows)), 1
	for _, span := range match.Spans(text.String()) {
		for at+1 < len(starts) && starts[at+1] <= span.Start {
			at++
		}
		for i := at; i < len(starts) && starts[i] < span.End; i++ {
			if start, end := max(0, span.Start-starts[i]), min(len(b.rows[i].text), span.End-starts[i]); start < end {
				marks[i] = append(marks[i], theme.Span{Start: start, End: end})
			}
		}
	}
	return marks
}
