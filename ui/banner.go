package ui

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/ui/theme"
)

const (
	separator = " · "
	gap       = "  "
)

// The least that is worth showing of a banner's parts, in cells.
const (
	minHeadline = 8
	minDetail   = 10
	minCause    = 30 // of the detail, when there is nothing to resume
)

// joinParts puts a separator between the parts that are not empty.
func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

func (h Hint) String() string { return theme.Plain(strings.TrimSpace(h.Key + " " + h.Verb)) }

func (h Hint) short() Hint {
	return Hint{strings.Replace(strings.Replace(h.Key, "ctrl+", "^", 1), "backspace", "bksp", 1), h.Verb}
}

// headline leaves out the subject if that is what it takes to show the rest.
func (b Banner) headline(width int) string {
	fits := func(text string) bool { return theme.Width(joinParts(text, b.Resume.short().String())) <= width }
	whole := theme.Plain(b.Headline)
	if brief := "…" + strings.TrimLeft(strings.TrimPrefix(whole, b.Subject), ": "); !fits(whole) && fits(brief) {
		return brief
	}
	return whole
}

// fit shortens the banner to a width, and returns its dismiss hint apart from
// the text before it. What happened and how to resume are the last to go.
func (b Banner) fit(width int) (text, dismiss string) {
	headline, detail := b.headline(width), theme.Plain(b.Detail)
	keep := headline
	forms := [][2]Hint{{b.Resume, b.Dismiss}, {b.Resume.short(), b.Dismiss.short()}}
	if b.Resume == (Hint{}) {
		keep = joinParts(headline, theme.Truncate(detail, minCause))
	} else {
		forms = append(forms, [2]Hint{b.Resume}, [2]Hint{b.Resume.short()})
	}
	var resume string
	for _, form := range forms {
		resume, dismiss = form[0].String(), form[1].String()
		if theme.Width(joinParts(keep, resume, dismiss)) <= width {
			break
		}
	}
	room := width
	if keys := joinParts(resume, dismiss); keys != "" {
		room -= theme.Width(separator + keys)
	}
	if room < minHeadline {
		if resume == "" {
			return theme.Truncate(headline, width), ""
		}
		return theme.Truncate(resume, width), ""
	}
	if room-theme.Width(headline+separator) < min(minDetail, theme.Width(detail)) {
		detail = ""
	}
	return joinParts(theme.Truncate(joinParts(headline, detail), room), resume), dismiss
}

func (b Banner) render(t *theme.Theme, width int) string {
	style := t.Banner
	if b.Tone != Info {
		style = b.Tone.style(t).Reverse(true)
	}
	return style.Render(theme.Pad(" "+joinParts(b.fit(width-1)), width))
}

func (b Banner) hit(width, x int) Target {
	text, dismiss := b.fit(width - 1)
	switch {
	case dismiss != "" && x > theme.Width(text)+1:
		return HitDismiss
	case b.Resume != Hint{}:
		return HitResume
	default:
		return HitTitle
	}
}
