package grid

// row is only as long as has been drawn on. Past its end all is blank, as is much of a wide terminal.
type row []cell

func (r row) at(x int) cell {
	if x < len(r) {
		return r[x]
	}
	return blank()
}

// part returns those that the row has of the cells from lo up to hi.
func (r row) part(lo, hi int) []cell { return r[min(lo, len(r)):min(hi, len(r))] }

// reaching returns the row with at least n cells, and no more than width.
func (r row) reaching(n, width int) row {
	if n <= len(r) {
		return r
	}
	const least = 32
	return r.padInto(make(row, min(max(n, 2*len(r), least), width)))
}

func (r row) padInto(longer row) row {
	fill(longer[copy(longer, r):], blank())
	return longer
}
