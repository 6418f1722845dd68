package cli

import (
	"io"
	"strings"

	"github.com/paneward/paneward/ui/theme"
)

// table prints rows under a header, with every cell as plain text.
// text/tabwriter would misplace what follows a wide character.
type table struct {
	out    io.Writer
	header string
	widths []int // nil until the header has been printed
}

func (e *env) printTable(header string, rows [][]string) error {
	return (&table{out: e.out, header: header}).print(rows)
}

// print may be called again with more rows, for which a column widens if it has to.
func (t *table) print(rows [][]string) error {
	const gap = 2
	if t.widths == nil {
		rows = append([][]string{strings.Fields(t.header)}, rows...)
		t.widths = make([]int, len(rows[0]))
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = theme.Plain(cell)
			t.widths[i] = max(t.widths[i], theme.Width(row[i])+gap)
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			row[i] = theme.Pad(cell, t.widths[i])
		}
		text.WriteString(strings.TrimRight(strings.Join(row, ""), " ") + "\n")
	}
	_, err := io.WriteString(t.out, text.String())
	return err
}
