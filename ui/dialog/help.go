package dialog

import (
	"slices"

	"github.com/paneward/paneward/ui/theme"
)

// HelpRow is keys and what they do. The rows of a group come together.
type HelpRow struct{ Group, Keys, Title string }

// Help lists the keys, in two columns where there is room. It ends in Cancel.
type Help struct {
	infoPage
	groups [][]HelpRow
}

// NewHelp lists rows, whose keys are pressed after prefix.
func NewHelp(env Env, prefix string, rows []HelpRow) *Help {
	h := &Help{infoPage: infoPage{newPage(env, "Help"+separator+"press "+prefix+", then a key")}}
	for i, row := range rows {
		if i == 0 || row.Group != rows[i-1].Group {
			h.groups = append(h.groups, nil)
		}
		h.groups[len(h.groups)-1] = append(h.groups[len(h.groups)-1], row)
	}
	h.SetSize(defaultCols, defaultRows)
	return h
}

// SetSize implements Dialog.
func (h *Help) SetSize(cols, rows int) {
	best := h.column(h.groups)
	for cut := 1; cut < len(h.groups); cut++ {
		lines, width := beside(h.column(h.groups[:cut]), h.column(h.groups[cut:]))
		if width <= cols-2*marginFor(cols) && len(lines) < len(best) {
			best = lines
		}
	}
	for i, line := range best {
		best[i] = theme.Truncate(line, cols-2*marginFor(cols))
	}
	h.fill(cols, rows, best)
}

func (h *Help) column(groups [][]HelpRow) []string {
	width := widest(slices.Concat(groups...), 20, func(r *HelpRow) string { return r.Keys })
	var lines []string
	for i, group := range groups {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, h.Theme.Title.Render(theme.Plain(group[0].Group)))
		for _, row := range group {
			lines = append(lines, h.Theme.Key.Render(cell(row.Keys, width))+gap+theme.Plain(row.Title))
		}
	}
	return lines
}

// beside sets two columns side by side.
func beside(left, right []string) (lines []string, width int) {
	leftWidth := 0
	for _, line := range left {
		leftWidth = max(leftWidth, theme.Width(line))
	}
	lines = make([]string, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] = theme.Pad(lines[i], leftWidth) + gap + line
		width = max(width, theme.Width(lines[i]))
	}
	return lines, width
}
