package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// maxRemarks keeps a file of nothing but bad records from flooding the terminal.
const maxRemarks = 100

// builder collects a source's panes into a Result. All foreign text passes
// through it, so it is the one place that cleans it and that keeps the limits.
type builder struct {
	host   hooks.Host
	source string
	named  bool // the user gave the path
	result Result
	// unlisted counts the skips past maxRemarks.
	unlisted int
	overflow error
	// unread is why a second file, with more records, could not be read.
	unread error
	// closed is the last word on each pane that the source remembers but no longer has, by foreign id.
	closed map[string]snapshot.Record
	// whyEmpty is told only if no pane comes over.
	whyEmpty []string
}

// foreignPane is a pane as its source describes it.
type foreignPane struct {
	id, dir string
	command []string
	process journal.Process
	record  snapshot.Record
}

// pane adds a pane and returns its leaf, which the caller must place. It
// returns nil for a pane that is there already.
func (b *builder) pane(p foreignPane) *split.Node {
	layout := &b.result.Layout
	if b.overflow != nil || slices.Contains(layout.Imported, p.id) {
		return nil
	}
	if len(layout.Panes) == split.MaxPanes {
		b.overflow = fmt.Errorf("it has more than %d panes, which is the limit; close some and try again", split.MaxPanes)
		return nil
	}
	dir := b.folder(p.dir)
	if dir == "" {
		dir = b.host.Home
	}
	if !posix.IsDir(dir) {
		b.note("the folder %s is missing", dir)
	}
	id := "i" + strconv.Itoa(len(layout.Panes)+1)
	layout.Imported = append(layout.Imported, p.id)
	layout.Panes = append(layout.Panes, snapshot.Pane{ID: id, Dir: dir, Command: p.command, Import: &snapshot.Import{
		Source: b.source, ForeignID: p.id, Process: p.process, Record: p.record,
	}})
	return split.Leaf(id)
}

// workspace adds w under a new id, unless it has no panes.
func (b *builder) workspace(w snapshot.Workspace, current bool) {
	if w.Tree == nil {
		return
	}
	layout := &b.result.Layout
	w.ID, w.Name = "iw"+strconv.Itoa(len(layout.Workspaces)+1), plain(w.Name, maxName)
	w.Zoomed = w.Zoomed && !w.Tree.IsLeaf()
	layout.Workspaces = append(layout.Workspaces, w)
	if current && layout.Current == "" {
		layout.Current = w.ID
	}
}

// folder makes an absolute path of a foreign one, or is empty if it can't.
func (b *builder) folder(dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		dir = b.host.Home + dir[1:]
	}
	if dir == "" {
		return ""
	}
	if !filepath.IsAbs(dir) || len(dir) > maxPath || hasEscapes(dir) {
		b.note("%q is not a folder's full path, so it is not used", dir)
		return ""
	}
	return filepath.Clean(dir)
}

func (b *builder) skip(format string, args ...any) {
	if len(b.result.Skipped) == maxRemarks {
		b.unlisted++
		return
	}
	b.result.Skipped = appendRemark(b.result.Skipped, format, args...)
}

func (b *builder) note(format string, args ...any) {
	if len(b.result.Notes) < maxRemarks {
		b.result.Notes = appendRemark(b.result.Notes, format, args...)
	}
}

func (b *builder) explainEmpty(format string, args ...any) {
	b.whyEmpty = appendRemark(b.whyEmpty, format, args...)
}

func appendRemark(remarks []string, format string, args ...any) []string {
	remark := plain(fmt.Sprintf(format, args...), maxRemark)
	if slices.Contains(remarks, remark) {
		return remarks
	}
	return append(remarks, remark)
}

func (b *builder) finish() Result {
	if b.unlisted > 0 {
		b.result.Skipped = append(b.result.Skipped, fmt.Sprintf("and %d more", b.unlisted))
	}
	for _, pane := range b.result.Layout.Panes {
		pane.Import.Origin = cmp.Or(pane.Import.Origin, b.result.Origin)
	}
	if len(b.result.Layout.Panes) == 0 {
		why := cmp.Or(strings.Join(b.whyEmpty, "; "), b.result.Origin+" has no local terminal")
		b.result.Notes = appendRemark(b.result.Notes, "there is nothing to import: %s", why)
	}
	// This also settles every focus that the source left open.
	return b.result.Without(nil)
}

// foreignID makes a stable id out of what tells a pane from all others.
func (b *builder) foreignID(parts ...string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%s:%x", b.source, digest[:10])
}

// shortestRandomID is well below the length of the ids that the tools make up.
const shortestRandomID = 16

// ownID is foreignID for a pane that has an id of its own. A random one names
// the same pane in a copy of the file; a short one means something only in this file.
func (b *builder) ownID(id string) string {
	if len(id) >= shortestRandomID {
		return b.foreignID(id)
	}
	file, err := filepath.EvalSymlinks(b.result.Origin)
	if err != nil {
		file = b.result.Origin
	}
	return b.foreignID(file, id)
}

// paneOf is the id in a leaf, or empty for none.
func paneOf(leaf *split.Node) string {
	if leaf == nil {
		return ""
	}
	return leaf.Pane
}

// evenly puts trees side by side, each as wide as the others.
func evenly(trees []*split.Node) *split.Node {
	trees = slices.DeleteFunc(slices.Clone(trees), func(tree *split.Node) bool { return tree == nil })
	return lineUp(split.Row, trees, slices.Repeat([]int{1}, len(trees)), 0)
}

// lineUp joins trees of the given sizes, with a gap between each two. It halves
// the list, so that a long row makes a shallow tree.
func lineUp(dir split.Dir, trees []*split.Node, sizes []int, gap int) *split.Node {
	switch len(trees) {
	case 0:
		return nil
	case 1:
		return trees[0]
	}
	extent := func(sizes []int) float64 {
		total := -gap
		for _, size := range sizes {
			total += size + gap
		}
		return float64(total)
	}
	half := len(trees) / 2
	first, second := extent(sizes[:half]), extent(sizes[half:])
	return split.Join(dir, first/(first+second),
		lineUp(dir, trees[:half], sizes[:half], gap), lineUp(dir, trees[half:], sizes[half:], gap))
}
