package importer

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// window is a tmux window, running or saved.
type window struct {
	session, index, name, layout string
	// automatic means that tmux made the name up from the running command.
	automatic, zoomed, current bool
	panes                      []windowPane
}

type windowPane struct {
	foreignPane
	index  int
	active bool
}

// windows adds each window as a workspace.
func (b *builder) windows(windows []*window) error {
	perSession := make(map[string]int)
	for _, w := range windows {
		perSession[w.session]++
	}
	for _, w := range windows {
		slices.SortStableFunc(w.panes, func(a, b windowPane) int { return cmp.Compare(a.index, b.index) })
		workspace := snapshot.Workspace{Name: w.title(perSession[w.session] == 1), Zoomed: w.zoomed}
		leaves := make([]*split.Node, len(w.panes))
		for i, pane := range w.panes {
			leaves[i] = b.pane(pane.foreignPane)
			if pane.active {
				workspace.Focus = paneOf(leaves[i])
			}
		}
		var err error
		workspace.Tree, err = parseLayout(w.layout, leaves)
		if errors.Is(err, errTooDeep) {
			return err
		} else if err != nil {
			workspace.Tree = evenly(leaves)
			if len(leaves) > 1 {
				b.note("window %s:%s: %v, so its panes are side by side", w.session, w.index, err)
			}
		}
		b.workspace(workspace, w.current)
	}
	return nil
}

// title keeps the parts of "session:window" that tell the user something.
func (w *window) title(alone bool) string {
	_, err := strconv.Atoi(w.session)
	switch numbered := err == nil; {
	case numbered && w.automatic:
		return ""
	case numbered:
		return w.name
	case alone && (w.automatic || w.name == ""):
		return w.session
	}
	return w.session + ":" + cmp.Or(w.name, w.index)
}

var (
	errBadLayout = errors.New("its layout is unreadable")
	errMismatch  = errors.New("its layout does not match its panes")
)

// parseLayout reads tmux's #{window_layout}, and gives its cells the leaves in
// order, which is the order of the panes' indexes.
//
//	layout = checksum "," cell
//	cell   = W "x" H "," X "," Y ( "," id | "{" cells "}" | "[" cells "]" )
func parseLayout(layout string, leaves []*split.Node) (*split.Node, error) {
	_, cells, _ := strings.Cut(strings.TrimSpace(layout), ",")
	p := layoutParser{rest: cells, leaves: leaves}
	tree, _, _ := p.cell(0)
	switch {
	case p.err != nil:
		return nil, p.err
	case p.rest != "":
		return nil, errBadLayout
	case len(p.leaves) > 0:
		return nil, errMismatch
	}
	return tree, nil
}

// layoutParser keeps its first error, and reads no further.
type layoutParser struct {
	rest   string
	leaves []*split.Node
	err    error
}

func (p *layoutParser) cell(depth int) (tree *split.Node, width, height int) {
	width, height = p.number(""), p.number("x")
	p.number(",")
	p.number(",")
	switch {
	case p.take("{"):
		tree = p.cells(split.Row, "}", depth+1)
	case p.take("["):
		tree = p.cells(split.Column, "]", depth+1)
	case len(p.leaves) == 0:
		p.fail(errMismatch)
	default:
		p.number(",")
		tree, p.leaves = p.leaves[0], p.leaves[1:]
	}
	return tree, width, height
}

func (p *layoutParser) cells(dir split.Dir, end string, depth int) *split.Node {
	if depth > maxDepth {
		p.fail(errTooDeep)
		return nil
	}
	var trees []*split.Node
	var sizes []int
	for more := true; more; more = p.take(",") {
		tree, size, height := p.cell(depth)
		if dir == split.Column {
			size = height
		}
		trees, sizes = append(trees, tree), append(sizes, max(size, 1))
	}
	if !p.take(end) {
		p.fail(errBadLayout)
	}
	return lineUp(dir, trees, sizes, 1)
}

func (p *layoutParser) number(prefix string) int {
	found := p.take(prefix)
	after := strings.TrimLeft(p.rest, "0123456789")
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
