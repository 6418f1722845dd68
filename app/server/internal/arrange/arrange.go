// Package arrange rearranges and names the panes that a workspace has, for keys and commands alike.
package arrange

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/split"
)

// Arranger has no state of its own.
type Arranger struct {
	Layout  *layout.Layout
	Viewers *viewers.Viewers
	Mux     *mux.Mux
}

// Apply lays a workspace out in one of wire.Layouts, and returns the name of what it has then.
func (a Arranger) Apply(w *layout.Workspace, name string) (string, error) {
	if w.Tree() == nil {
		return "", errors.New("the Dock is empty, so there is nothing to arrange")
	}
	if name == wire.LayoutNext {
		name = string(a.next(w))
	}
	var tree *split.Node
	switch {
	case name == wire.LayoutEven:
		tree = w.Tree().Even()
	case slices.Contains(split.Presets(), split.Preset(name)):
		tree = split.Preset(name).Tree(w.Panes())
	default:
		return "", fmt.Errorf("there is no layout %q; use one of %s", name, strings.Join(wire.Layouts(), ", "))
	}
	if !a.fits(w, tree) {
		return "", fmt.Errorf("there is no room for %d panes in the layout %s; enlarge the terminal or try another", len(w.Panes()), name)
	}
	a.Layout.SetZoomed(w, false)
	a.Layout.Reshape(w, tree)
	a.Mux.Fit(w)
	return name, nil
}

// next is the preset after the one that a workspace is in. It passes over those that do not
// fit, and those that look like an earlier one, as tiled does for two panes.
func (a Arranger) next(w *layout.Workspace) split.Preset {
	var presets []split.Preset
	var trees []*split.Node
	find := func(tree *split.Node) int {
		return slices.IndexFunc(trees, func(other *split.Node) bool { return reflect.DeepEqual(tree, other) })
	}
	for _, preset := range split.Presets() {
		if tree := preset.Tree(w.Panes()); find(tree) < 0 && a.fits(w, tree) {
			presets, trees = append(presets, preset), append(trees, tree)
		}
	}
	if len(presets) == 0 {
		return split.Tiled
	}
	return presets[(find(w.Tree())+1)%len(presets)]
}

func (a Arranger) fits(w *layout.Workspace, tree *split.Node) bool {
	geometry := a.Viewers.Arrange(w)
	area := geometry.Workspace.Area
	if w.Kind() == layout.Dock {
		area = geometry.Dock.Area
	}
	return !slices.ContainsFunc(tree.Arrange(area).Panes, func(p split.Placed) bool { return p.Rect.Empty() })
}

// Neighbour is the pane on one side of another, zoomed or not, or "" at the edge.
func (a Arranger) Neighbour(pane string, side split.Side) string {
	return a.Viewers.Arrange(a.Layout.Home(pane)).Neighbour(pane, side)
}

// NamePane gives a pane a name that commands can find it by, or with "" takes its name away.
func (a Arranger) NamePane(p *mux.Pane, name string) error {
	if name != "" {
		if err := checkName(name); err != nil {
			return err
		}
		if isID, _ := regexp.MatchString(`^([pw]\d+|dock)$`, name); isID {
			return fmt.Errorf("%q would be taken for an id; choose another name", name)
		}
		for _, other := range a.Mux.Panes() {
			if other != p && other.Name() == name {
				return fmt.Errorf("%s is already called %q; choose another name", other.ID(), name)
			}
		}
	}
	p.SetName(name)
	a.Layout.MarkEdited()
	return nil
}

// NameWorkspace names a workspace or, with "", has it named after its folder again.
func (a Arranger) NameWorkspace(w *layout.Workspace, name string) error {
	if w.Kind() == layout.Dock {
		return errors.New("the Dock cannot be renamed; name its panes instead")
	}
	if err := checkName(name); err != nil {
		return err
	}
	a.Layout.Rename(w, name)
	return nil
}

func checkName(name string) error {
	const longest = 100
	if utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("a name is one line of up to %d characters", longest)
	}
	return nil
}
