package tasking

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// parse lays a patch out as a review shows it.
func parse(patch string) (dialog.Diff, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return dialog.Diff{}, fmt.Errorf("cannot read git's diff (%w); `paneward task diff` prints it as it is", err)
	}
	diff := dialog.Diff{Lines: make([]dialog.DiffLine, 0, strings.Count(patch, "\n"))}
	for _, f := range files {
		file := dialog.DiffFile{Path: cmp.Or(f.NewName, f.OldName), First: len(diff.Lines)}
		diff.Lines = append(diff.Lines, dialog.DiffLine{Kind: dialog.FileLine, Text: fate(f)})
		for _, hunk := range f.TextFragments {
			file.Added, file.Removed = file.Added+int(hunk.LinesAdded), file.Removed+int(hunk.LinesDeleted)
			diff.Lines = appendHunk(diff.Lines, hunk)
		}
		diff.Files = append(diff.Files, file)
	}
	return diff, nil
}

func fate(f *gitdiff.File) string {
	var words []string
	switch {
	case f.IsNew:
		words = append(words, "new")
	case f.IsDelete:
		words = append(words, "deleted")
	case f.IsRename:
		words = append(words, "was "+f.OldName)
	}
	if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
		words = append(words, fmt.Sprintf("mode %o", uint32(f.NewMode.Perm())))
	}
	if f.IsBinary {
		words = append(words, "binary")
	}
	return strings.Join(words, ", ")
}

func appendHunk(lines []dialog.DiffLine, hunk *gitdiff.TextFragment) []dialog.DiffLine {
	before, after := int(hunk.OldPosition), int(hunk.NewPosition)
	if max(before, after) > 1 {
		lines = append(lines, dialog.DiffLine{Kind: dialog.HunkLine, Text: hunk.Comment})
	}
	for _, l := range hunk.Lines {
		line := dialog.DiffLine{Kind: dialog.LineKind(l.Op.String()[0]), Number: after, Text: strings.TrimRight(l.Line, "\r\n")}
		if !l.New() {
			line.Number = before
		} else {
			after++
		}
		if l.Old() {
			before++
		}
		lines = append(lines, line)
	}
	return lines
}

// longestQuote keeps a minified file's line out of the prompt.
const longestQuote = 200

// promptOf puts comments into one prompt, each below the line that it is about.
func promptOf(comments dialog.Comments) string {
	var text strings.Builder
	text.WriteString("I have reviewed your changes. Please address these comments.\n")
	for _, spot := range comments.InOrder() {
		text.WriteString("\n" + theme.Plain(spot.Path))
		if spot.Kind != dialog.FileLine {
			fmt.Fprintf(&text, ":%d", spot.Number)
			if spot.Kind == dialog.RemovedLine {
				text.WriteString(" (a removed line)")
			}
			text.WriteString("\n> " + theme.Truncate(theme.Plain(strings.TrimSpace(spot.Text)), longestQuote))
		}
		text.WriteString("\n" + comments[spot] + "\n")
	}
	return text.String()
}
