package grid

// shownRow is one row of what a terminal shows. Past its end all is blank, as is much of a wide terminal.
type shownRow []cell

func (r shownRow) at(x int) cell {
	if x < len(r) {
		return r[x]
	}
	return blank()
}

// reaching returns the row with at least n cells, and no more than width.
func (r shownRow) reaching(n, width int) shownRow {
	if n <= len(r) {
		return r
	}
	const least = 32
	longer := make(shownRow, min(max(n, 2*len(r), least), width))
	fill(longer[copy(longer, r):], blank())
	return longer
}
