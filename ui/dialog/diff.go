package dialog

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Diff is a patch as the lines that a review shows. A Review only reads it.
type Diff struct {
	Files []DiffFile
	Lines []DiffLine
}

// DiffFile is a changed file. Its lines begin with a FileLine, at First.
type DiffFile struct {
	Path           string
	Added, Removed int
	First          int
}

// DiffLine is one line of a Diff.
type DiffLine struct {
	Kind LineKind
	// Number is in the new file, or for a RemovedLine in the old one.
	Number int
	// Text is the line without its mark or, for a FileLine, what became of the file.
	Text string
}

// LineKind says what a DiffLine is.
type LineKind byte

// The kinds. The last three are their own marks.
const (
	FileLine    LineKind = 'f'
	HunkLine    LineKind = '@'
	ContextLine LineKind = ' '
	AddedLine   LineKind = '+'
	RemovedLine LineKind = '-'
)

// fileAt is the index of the file that a line belongs to.
func (d Diff) fileAt(line int) int {
	at, found := slices.BinarySearchFunc(d.Files, line, func(f DiffFile, line int) int { return f.First - line })
	if found {
		return at
	}
	return at - 1
}

// Spot is what a comment is about. It names the line by its content too, so that no comment shows beside another line after an edit.
type Spot struct {
	Path string
	DiffLine
}

func (d Diff) spot(line int) Spot {
	s := Spot{d.Files[d.fileAt(line)].Path, d.Lines[line]}
	if s.Kind == FileLine || s.Kind == HunkLine {
		s.DiffLine = DiffLine{Kind: FileLine}
	}
	return s
}

// Comments are those that have not been sent yet.
type Comments map[Spot]string

// InOrder lists the spots by file and line.
func (c Comments) InOrder() []Spot {
	spots := slices.Collect(maps.Keys(c))
	sort.Slice(spots, func(i, j int) bool {
		a, b := spots[i], spots[j]
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Number-b.Number, int(b.Kind)-int(a.Kind), strings.Compare(a.Text, b.Text)) < 0
	})
	return spots
}
