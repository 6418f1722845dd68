package hooks

import (
	"slices"
	"strings"
)

// Screen is what an agent shows. A row has one rune for each cell, and dim or italic text, which is a hint, is blank.
type Screen struct {
	Rows          [][]rune
	CursorY       int
	CursorVisible bool
	// Agent is the one that draws it, if that is known.
	Agent *Agent
}

// InputBox is the place where an agent takes prompts. It is zero while a dialog is in its place.
type InputBox struct {
	Shown bool
	// Text is what the box holds, as drawn: wrapped, scrolled, and with a long paste folded.
	Text string
	// BlankRows counts the empty rows after the text.
	BlankRows int
	// Framed means that it has borders. Without them, it is found only while it holds one row.
	Framed bool
}

const (
	borders       = "─━▀▄"
	promptMarks   = "❯›>*→"
	shortestFrame = 8
)

// InputBox finds the box by its looks, which the agents have in common.
func (s Screen) InputBox() InputBox {
	rows, framed := s.barredBox(), true
	if rows == nil {
		rows = s.framedBox()
	}
	if rows == nil {
		rows, framed = s.bareBox(), false
	}
	if rows == nil {
		return InputBox{}
	}
	return s.boxOf(rows, framed)
}

// ScrolledBox finds a box whose first row, with the prompt's mark, is out of view.
// That looks like any other text above a line, so it has to end as text does.
func (s Screen) ScrolledBox(text string) InputBox {
	var rows []string
	inside := false
	for _, row := range slices.Backward(s.Rows) {
		line := strings.Trim(string(row), " │┃")
		if !inside {
			_, to := border(row)
			inside = to > 0
			continue
		}
		if strings.IndexAny(line, borders) == 0 { // it may read "─── ↑ 9 more ───"
			break
		}
		rows = slices.Insert(rows, 0, line)
	}
	box := s.boxOf(rows, true)
	if box.Text == "" || !strings.HasSuffix(squeeze(text), squeeze(box.Text)) {
		return InputBox{}
	}
	return box
}

// squeeze drops all white space, which agents change and wrap at.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

func (s Screen) boxOf(rows []string, framed bool) InputBox {
	box := InputBox{Shown: true, Framed: framed, Text: strings.Join(strings.Fields(strings.Join(rows, " ")), " ")}
	if s.Agent != nil && s.Agent.spec.Status.Hints.Some(func(hint string) bool { return strings.HasPrefix(box.Text, hint) }) {
		box.Text = ""
	}
	for box.Text != "" && strings.TrimSpace(rows[len(rows)-1-box.BlankRows]) == "" {
		box.BlankRows++
	}
	return box
}

// framedBox returns the rows between the last two borders, if they start with a prompt's mark.
func (s Screen) framedBox() []string {
	var inside []string
	left, right := 0, 0
	for _, row := range slices.Backward(s.Rows) {
		from, to := border(row)
		switch {
		case right == 0:
			left, right = from, to
		case to == 0:
			inside = append(inside, strings.Trim(string(row[left:right]), " │"))
		default:
			slices.Reverse(inside)
			if s.Agent != nil && s.Agent.spec.Status.Unmarked {
				return inside
			}
			return afterMark(inside)
		}
	}
	return nil
}

// barredBox returns the rows behind a bar, as some agents draw them. A dialog goes over them, and takes the cursor.
func (s Screen) barredBox() (inside []string) {
	for bottom, row := range slices.Backward(s.Rows) {
		left, right := border(row)
		if left == 0 || row[left-1] != '╹' {
			continue
		}
		top := bottom
		for top > 0 && s.Rows[top-1][left-1] == '┃' {
			top--
		}
		if top == 0 || s.Rows[top-1][left-1] != '╻' {
			bottom-- // in a box with no top, the last row names the model
		}
		if !s.CursorVisible || s.CursorY < top || s.CursorY >= bottom {
			return nil
		}
		for _, row := range s.Rows[top:bottom] {
			inside = append(inside, string(row[left:right]))
		}
		break
	}
	return inside
}

// bareBox is a prompt's mark at the start of the cursor's row, as agents draw it for a screen reader.
func (s Screen) bareBox() []string {
	if !s.CursorVisible || s.CursorY >= len(s.Rows) {
		return nil
	}
	return afterMark([]string{string(s.Rows[s.CursorY])})
}

// border returns the columns of the line that a row has across it, or two zeros. Its middle may hold a title.
func border(row []rune) (from, to int) {
	isBorder := func(r rune) bool { return strings.ContainsRune(borders, r) }
	from = slices.IndexFunc(row, isBorder)
	if from < 0 || from+shortestFrame > len(row) || slices.ContainsFunc(row[from:from+shortestFrame], func(r rune) bool { return r != row[from] }) {
		return 0, 0
	}
	for to = len(row); !isBorder(row[to-1]); {
		to--
	}
	return from, to
}

// afterMark takes the prompt's mark off the first row, or returns nil if that has none.
func afterMark(rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	words := strings.Fields(rows[0])
	if len(words) == 0 || len([]rune(words[0])) != 1 || !strings.Contains(promptMarks, words[0]) {
		return nil
	}
	rows[0] = strings.Join(words[1:], " ")
	return rows
}
