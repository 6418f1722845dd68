package api

import (
	"regexp"
	"strings"

	"github.com/paneward/paneward/pane/vt"
)

// search serves `wait --match`. It looks for a pattern in what a pane shows from now on, even if it scrolls away between two reads.
type search struct {
	pattern *regexp.Regexp
	from    vt.Bookmark

	due, reading bool
	found        bool
	line         string
}

func (s *search) read(t *vt.Terminal) {
	var text string
	text, s.from = t.TextSince(s.from)
	if at := s.pattern.FindStringIndex(text); at != nil {
		s.found = true
		s.line, _, _ = strings.Cut(text[strings.LastIndexByte(text[:at[0]], '\n')+1:], "\n")
	}
}
