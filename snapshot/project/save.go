package project

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// file is a project as it is written.
type file struct {
	Name  string     `toml:"name,omitempty"`
	Panes []filePane `toml:"panes"`
	Task  struct {
		Copy  []string `toml:"copy,omitempty"`
		Setup string   `toml:"setup,omitempty"`
	} `toml:"task,omitempty"`
}

type filePane struct {
	Run   string `toml:"run,omitempty"`
	Dir   string `toml:"dir,omitempty"`
	Split string `toml:"split,omitempty"`
	Size  int    `toml:"size,omitempty"`
	Of    int    `toml:"of,omitempty"`
}

// Save writes a workspace as the project file of dir. It replaces a file only if told to, and then keeps
// its [task]. A pane that is outside dir is written as a plain shell, and listed in outside.
func Save(dir string, w snapshot.Workspace, panes []snapshot.Pane, replace bool) (outside []snapshot.Pane, err error) {
	path := filepath.Join(dir, FileName)
	old, err := Load(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, fmt.Errorf("%w; correct the file or remove it", err)
	case !replace:
		return nil, fmt.Errorf("%s exists; --force replaces its panes and comments, and keeps [task]", path)
	}

	byID := map[string]filePane{}
	for _, p := range panes {
		switch inside, _ := filepath.Rel(resolve(".", dir), resolve(dir, p.Dir)); {
		case !filepath.IsLocal(inside):
			outside = append(outside, p)
		case inside == ".":
			byID[p.ID] = filePane{Run: lineOf(p.Command)}
		default:
			byID[p.ID] = filePane{Run: lineOf(p.Command), Dir: inside}
		}
	}
	f := file{Name: w.Name, Panes: []filePane{byID[w.Tree.Panes()[0]]}}
	f.Task.Copy, f.Task.Setup = old.Task.Copy, old.Task.Setup
	f.divide(w.Tree, 1, byID)

	data, err := toml.Marshal(f)
	if err != nil {
		return nil, err
	}
	if _, mistake := parse(data); mistake != nil {
		return nil, errors.New("the workspace cannot be a project: " + mistake.Problem)
	}
	data = append(bytes.TrimSpace(data), '\n')
	return outside, posix.Replace(path, path+"."+rand.Text(), func(draft string) error { return os.WriteFile(draft, data, 0o666) })
}

// divide appends the panes that recreate a tree's splits. The pane of the given number, counted
// from 1, is the tree's first, and fills all of the tree's room until those splits are made.
func (f *file) divide(tree *split.Node, number int, byID map[string]filePane) {
	if tree.IsLeaf() {
		return
	}
	added := byID[tree.Second.Panes()[0]]
	added.Split = "right"
	if tree.Dir == split.Column {
		added.Split = "down"
	}
	if size := min(max(int(math.Round(100-100*tree.Ratio)), 1), 99); size != 50 {
		added.Size = size
	}
	if number != len(f.Panes) {
		added.Of = number
	}
	f.Panes = append(f.Panes, added)
	f.divide(tree.Second, len(f.Panes), byID)
	f.divide(tree.First, number, byID)
}
