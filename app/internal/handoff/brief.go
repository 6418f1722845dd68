package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
)

// The file has to fit one read of an agent's file tool, and leave its context room to work.
const (
	longestMessage = 6 << 10
	turnsBytes     = 24 << 10
	diffBytes      = 32 << 10
)

// brief is the text of a hand-off.
type brief struct {
	from, dir string
	messages  []hooks.Message
	changes   changes
	elsewhere bool
}

func (b brief) String() string {
	goal := max(0, slices.IndexFunc(b.messages, func(m hooks.Message) bool { return m.Role == hooks.RoleUser }))
	return fmt.Sprintf("%s was working in %s. This file is a record of that work, for you to carry on with.\n\n# Goal\n\n%s\n\n# Recent turns\n\n%s\n# Diff\n\n%s\n",
		b.from, b.dir, transcript.Clip(b.messages[goal].Text, longestMessage), b.turns(b.messages[goal+1:]), b.diff())
}

// turns is as many of the last messages as fit.
func (b brief) turns(messages []hooks.Message) string {
	if len(messages) == 0 {
		return "None: it had not answered yet.\n"
	}
	var recent []hooks.Message
	for room, at := turnsBytes, len(messages)-1; room > 0 && at >= 0; at-- {
		m := messages[at]
		m.Text = transcript.Clip(m.Text, longestMessage)
		recent, room = append(recent, m), room-len(m.Tool+m.Text)
	}
	slices.Reverse(recent)
	text := transcript.Markdown(recent, b.from)
	if left := len(messages) - len(recent); left > 0 {
		return fmt.Sprintf("%d earlier messages are left out.\n\n%s", left, text)
	}
	return text
}

func (b brief) diff() string {
	switch c := b.changes; {
	case c.err != nil:
		return "It could not be made: " + c.err.Error()
	case c.patch == "":
		return "Nothing has changed against " + c.against + "."
	}
	text := "Against " + b.changes.against + ", with new and uncommitted files."
	if b.elsewhere {
		text += " Your checkout is a new one, and has only the part of this that was committed."
	}
	shown, left := fitting(b.changes.patch)
	if len(shown) > 0 {
		text += "\n\n" + transcript.Fenced("diff", strings.Join(shown, "\n"))
	}
	if len(left) > 0 {
		text += "\n\nThese changed too, and did not fit:\n\n" + transcript.Fenced("", transcript.Clip(strings.Join(left, "\n"), longestMessage))
	}
	return text
}

// fitting parts a patch into the files that fit in diffBytes, and the names of the rest. Both keep
// their order, but the room goes to the smallest first, so that a generated file does not crowd out the rest.
func fitting(patch string) (shown, left []string) {
	files := strings.Split(strings.TrimPrefix(patch, fileMark), "\n"+fileMark)
	fits, room := map[string]bool{}, diffBytes
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return len(a) - len(b) }) {
		room -= len(file)
		fits[file] = room >= 0
	}
	for _, file := range files {
		if name, _, _ := strings.Cut(file, "\n"); fits[file] {
			shown = append(shown, fileMark+file)
		} else {
			left = append(left, name)
		}
	}
	return shown, left
}

// fileMark begins a line only at the start of a file's patch, as every line of a hunk has a sign or a space first.
const fileMark = "diff --git "
