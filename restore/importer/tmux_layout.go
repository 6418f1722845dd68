package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/hooks/jsonshape"
	"github.com/paneward/paneward/pane/split"
)

var (
	errBadLayout = errors.New("its layout is unreadable")
	errMismatch  = errors.New("its layout does not match its panes")
)

// maxLayoutValues is more than a window of split.MaxPanes needs.
const maxLayoutValues = 30 * split.MaxPanes

// cell is a pane of a tmux window, or a row or column of cells.
type cell struct {
	width, height int
	dir           split.Dir
	cells         []*cell

	// The rest is for a pane.
	id       string // as in "%4"
	index    int    // 0 in the older form, whose cells are in the order of their indexes
	floating bool
	leaf     *split.Node
}

// panes lists the panes in and below a cell.
func (c *cell) panes() []*cell {
	if len(c.cells) == 0 {
		return []*cell{c}
	}
	var panes []*cell
	for _, child := range c.cells {
		panes = append(panes, child.panes()...)
	}
	return panes
}

// tiled is the tree of the panes that do not float, or nil if all do.
func (c *cell) tiled() *split.Node {
	if c.floating {
		return nil
	}
	if len(c.cells) == 0 {
		return c.leaf
	}
	var trees []*split.Node
	var sizes []int
	for _, child := range c.cells {
		size := child.width
		if c.dir == split.Column {
			size = child.height
		}
		if tree := child.tiled(); tree != nil {
			trees, sizes = append(trees, tree), append(sizes, max(size, 1))
		}
	}
	return lineUp(c.dir, trees, sizes, 1)
}

// arrange puts a window's panes, sorted by index and each with its leaf, where
// tmux's #{window_layout} has them. It returns the floating ones apart.
func arrange(layout string, panes []windowPane, leaves []*split.Node) (tiled *split.Node, floating []*split.Node, err error) {
	parse := parseTextLayout
	if layout = strings.TrimSpace(layout); strings.HasPrefix(layout, "{") {
		parse = parseJSONLayout
	}
	root, err := parse(layout)
	if err != nil {
		return nil, nil, err
	}
	cells := root.panes()
	if len(cells) != len(panes) {
		return nil, nil, errMismatch
	}
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(a.index, b.index) })
	placed := make(map[*cell]bool)
	for i, pane := range panes {
		at := i // a save does not have its panes' ids
		if pane.tmuxID != "" {
			at = slices.IndexFunc(cells, func(c *cell) bool { return c.id == pane.tmuxID })
		}
		if at < 0 || placed[cells[at]] {
			return nil, nil, errMismatch
		}
		cells[at].leaf, placed[cells[at]] = leaves[i], true
		if cells[at].floating && leaves[i] != nil {
			floating = append(floating, leaves[i])
		}
	}
	return root.tiled(), floating, nil
}

// jsonCell is a cell as tmux writes it from 3.8.
type jsonCell struct {
	Type   string     `json:"t"`
	Width  int        `json:"w"`
	Height int        `json:"h"`
	Cells  []jsonCell `json:"c"`
	Index  int        `json:"i"`
	ID     string     `json:"I"`
	Depth  *int       `json:"z"` // among the floating panes
	// Zoomed is here so that encoding/json, which would ignore its case, does not take it for Depth.
	Zoomed bool `json:"Z"`
}

func parseJSONLayout(layout string) (*cell, error) {
	if err := jsonshape.Check([]byte(layout), maxLayoutValues); err != nil {
		return nil, err
	}
	var file struct {
		Version int      `json:"V"`
		Root    jsonCell `json:"L"`
	}
	err := json.Unmarshal([]byte(layout), &file)
	if file.Version > 2 {
		return nil, fmt.Errorf("its layout has version %d, and paneward reads up to 2", file.Version)
	}
	if err != nil {
		return nil, errBadLayout
	}
	return file.Root.cell()
}

func (j jsonCell) cell() (*cell, error) {
	c := &cell{width: j.Width, height: j.Height, dir: split.Row}
	switch {
	case j.Type == "p":
		c.id, c.index, c.floating = j.ID, j.Index, j.Depth != nil
		return c, nil
	case j.Type != "h" && j.Type != "v", len(j.Cells) == 0:
		return nil, errBadLayout
	case j.Type == "v":
		c.dir = split.Column
	}
	for _, child := range j.Cells {
		inner, err := child.cell()
		if err != nil {
			return nil, err
		}
		c.cells = append(c.cells, inner)
	}
	return c, nil
}

// parseTextLayout reads the form of tmux up to 3.7, which lists the floating panes again at the end.
//
//	layout = checksum "," cell [ "<" cells ">" ]
//	cell   = W "x" H "," X "," Y ( "," id | "{" cells "}" | "[" cells "]" )
func parseTextLayout(layout string) (*cell, error) {
	_, text, _ := strings.Cut(layout, ",")
	p := layoutParser{rest: text}
	root := p.cell(0)
	floats := make(map[string]bool)
	if p.take("<") {
		for _, c := range p.cells(">", 1) {
			floats[c.id] = true
		}
	}
	if p.rest != "" {
		p.fail(errBadLayout)
	}
	for _, c := range root.panes() {
		c.floating = floats[c.id]
	}
	return root, p.err
}

// layoutParser keeps its first error, and reads no further.
type layoutParser struct {
	rest string
	read int // cells
	err  error
}

func (p *layoutParser) cell(depth int) *cell {
	c := &cell{width: p.number(""), height: p.number("x")}
	p.number(",")
	p.number(",")
	switch {
	case p.take("{"):
		c.dir, c.cells = split.Row, p.cells("}", depth+1)
	case p.take("["):
		c.dir, c.cells = split.Column, p.cells("]", depth+1)
	default:
		c.id = "%" + strconv.Itoa(p.number(","))
	}
	// Each pane is listed twice at most, and has at most one row or column of its own.
	p.read++
	if p.read > 3*split.MaxPanes {
		p.fail(errMismatch)
	}
	return c
}

func (p *layoutParser) cells(end string, depth int) []*cell {
	if depth > jsonshape.MaxDepth {
		p.fail(jsonshape.ErrTooDeep)
		return nil
	}
	var cells []*cell
	for more := true; more; more = p.take(",") {
		cells = append(cells, p.cell(depth))
	}
	if !p.take(end) {
		p.fail(errBadLayout)
	}
	return cells
}

// number may be negative, for a floating pane that is partly off the screen.
func (p *layoutParser) number(prefix string) int {
	found := p.take(prefix)
	after := strings.TrimLeft(p.rest, "-0123456789")
	number, err := strconv.ParseInt(p.rest[:len(p.rest)-len(after)], 10, 32)
	p.rest = after
	if !found || err != nil {
		p.fail(errBadLayout)
	}
	return int(number)
}

func (p *layoutParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *layoutParser) fail(err error) {
	p.rest = ""
	if p.err == nil {
		p.err = err
	}
}
