package project

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

func TestAnyTreeComesBackFromItsFile(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		var panes []snapshot.Pane
		var grow func(depth int) *split.Node
		grow = func(depth int) *split.Node {
			if depth > 0 && rapid.Bool().Draw(r, "splits") {
				return split.Join(rapid.SampledFrom([]split.Dir{split.Row, split.Column}).Draw(r, "dir"),
					float64(rapid.IntRange(1, 99).Draw(r, "percent"))/100, grow(depth-1), grow(depth-1))
			}
			id := "job" + strconv.Itoa(len(panes))
			panes = append(panes, snapshot.Pane{ID: id, Dir: dir, Command: []string{id}})
			return split.Leaf(id)
		}
		tree := grow(4)
		_, err := Save(dir, snapshot.Workspace{Tree: tree}, panes, true)
		must(t, err)
		p, err := Load(dir)
		must(t, err)
		back, commands := p.Layout(dir), map[string]string{}
		for _, each := range back.Panes {
			commands[each.ID] = each.Command[0]
		}
		if diff := cmp.Diff(tree, back.Workspaces[0].Tree.Rename(func(id string) string { return commands[id] })); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestSavingReplacesAFileOnlyIfToldAndKeepsItsTask(t *testing.T) {
	dir := t.TempDir()
	load(t, dir, shop)
	w := snapshot.Workspace{Name: "shop", Tree: split.Join(split.Row, 0.7, split.Leaf("a"), split.Join(split.Column, 0.5, split.Leaf("b"), split.Leaf("c")))}
	panes := []snapshot.Pane{
		{ID: "a", Dir: dir, Command: []string{"watch", "git status"}},
		{ID: "b", Dir: dir + "/web", Command: []string{"sh", "-c", "serve $PORT"}},
		{ID: "c", Dir: "/elsewhere", Command: []string{"make"}},
	}
	saved := func() string {
		data, err := os.ReadFile(filepath.Join(dir, FileName))
		must(t, err)
		return string(data)
	}
	if _, err := Save(dir, w, panes, false); err == nil || !strings.Contains(err.Error(), "--force") || saved() != shop {
		t.Fatalf("got %v, and the file has %s", err, saved())
	}
	outside, err := Save(dir, w, panes, true)
	must(t, err)
	const want = `name = 'shop'

[[panes]]
run = "watch 'git status'"

[[panes]]
run = 'serve $PORT'
dir = 'web'
split = 'right'
size = 30

[[panes]]
split = 'down'

[task]
copy = ['.env']
setup = 'npm ci'
`
	if diff := cmp.Diff(want, saved()) + cmp.Diff(panes[2:], outside); diff != "" {
		t.Error(diff)
	}
	panes[0].Command = []string{"printf", "\x1b[H"}
	if _, err := Save(dir, w, panes, true); err == nil || saved() != want {
		t.Errorf("a file that would not load: got %v, and it has %s", err, saved())
	}
}
