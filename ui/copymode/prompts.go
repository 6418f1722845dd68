package copymode

import (
	"errors"

	"github.com/paneward/paneward/pane/vt"
)

var (
	errUnmarked = errors.New("no command is marked: the shell must send OSC 133")
	errNoOutput = errors.New("that command printed nothing")
	errCovered  = errors.New("a full-screen program hides the shell's commands: leave it first")
)

// LastOutput returns what the latest command in a terminal has printed, by the marks of its shell.
func LastOutput(terminal *vt.Terminal) (string, error) {
	if terminal.Modes().AltScreen {
		return "", errCovered
	}
	text := reader{terminal: terminal}
	text.refresh()
	start, ok := text.mark(vt.OutputStart, position{text.span.End - 1, text.cols}, -1)
	if !ok {
		return "", errUnmarked
	}
	output, err := text.output(start)
	if err != nil {
		return "", err
	}
	return text.copy(output), nil
}

// mark returns the nearest mark of a kind at p, or after (1) or before (-1) it.
func (r *reader) mark(kind vt.Mark, p position, dir int) (position, bool) {
	for from := p.line; ; from += dir { // twice at most: the mark on p's own line may be on the wrong side
		line, col, ok := r.terminal.FindMark(kind, from, dir)
		if !ok || line != p.line || (col-p.col)*dir >= 0 {
			return position{line, col}, ok
		}
	}
}

// output returns the text from start to the end of its command, or of the screen while that runs.
func (r *reader) output(start position) (stretch, error) {
	end := position{r.span.End - 1, r.cols}
	for _, kind := range []vt.Mark{vt.OutputEnd, vt.PromptStart} {
		if p, ok := r.mark(kind, start, 1); ok && p.before(end) {
			end = p
		}
	}
	last := r.nextWord(end, -1)
	if last == end || last.before(start) {
		return stretch{}, errNoOutput
	}
	if start.col == r.cols {
		start = position{start.line + 1, 0}
	}
	return stretch{from: start, to: last}, nil
}

// selectOutput selects that of the command which the cursor is in, or at the last prompt that of the one before.
func (m *Mode) selectOutput() {
	prompt, found := m.text.mark(vt.PromptStart, m.cursor, -1)
	start, ok := m.text.mark(vt.OutputStart, prompt, 1)
	if !found || !ok {
		start, ok = m.text.mark(vt.OutputStart, m.cursor, -1)
	}
	output, err := stretch{}, errUnmarked
	if ok {
		output, err = m.text.output(start)
	}
	if err != nil {
		m.problem = err.Error()
		return
	}
	m.anchor, m.cursor, m.unit = output.from, output.to, characters
}

// toPrompt goes to the start of an earlier (-1) or later (1) prompt, and shows what follows it.
func (m *Mode) toPrompt(dir, count int) {
	for i := range count {
		line, col, ok := m.text.terminal.FindMark(vt.PromptStart, m.cursor.line+dir, dir)
		if !ok {
			if i == 0 {
				m.problem = m.noPrompt(dir)
			}
			return
		}
		m.cursor = position{line, col}
		if line < m.top || line >= m.top+m.height {
			m.top = m.text.clampTop(line, m.height)
		}
	}
}

func (m *Mode) noPrompt(dir int) string {
	switch _, _, marked := m.text.terminal.FindMark(vt.PromptStart, m.cursor.line, -dir); {
	case !marked:
		return errUnmarked.Error()
	case dir < 0:
		return "no earlier prompt"
	}
	return "no later prompt"
}
