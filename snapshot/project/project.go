// Package project reads and writes .paneward.toml, a folder's layout and
// commands, and remembers which of those files the user has approved.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/snapshot/tomlfile"
)

// FileName is the project file's name in its folder.
const FileName = ".paneward.toml"

// Project is a file that has been checked. Nothing in it may run before Approvals.Has says so.
// The zero Project is one shell.
type Project struct {
	// Name is for its workspace, and empty if the folder's will do.
	Name string
	Task Task

	panes []pane
	// digest stands for the file's content in its repository.
	digest string
}

// Task is the [task] table: what a new worktree needs.
type Task struct {
	// Copy lists paths or patterns, none of which leads out of the folder.
	Copy []string
	// Setup is a line for Argv.
	Setup string
}

type pane struct {
	run string
	dir string // inside the project's folder
	// It takes size percent of the earlier pane numbered of, from 1.
	of, size int
	split    split.Dir
}

// Load reads a folder's project file. The error is fs.ErrNotExist if there is none, and gives a mistake its line.
func Load(dir string) (Project, error) {
	path := filepath.Join(dir, FileName)
	data, err := tomlfile.Read(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return Project{}, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	p, mistake := parse(data)
	if mistake != nil {
		return Project{}, fmt.Errorf("%s:%d: %s", path, max(mistake.Line, 1), mistake.Problem)
	}
	p.digest = digest(dir, tomlfile.Clean(data))
	return p, nil
}

// Layout is the project as one workspace in dir, under ids that the caller renumbers.
// Its panes are in the order of the file.
func (p Project) Layout(dir string) snapshot.Layout {
	panes := p.panes
	if len(panes) == 0 {
		panes = []pane{{}}
	}
	id := func(i int) string { return "p" + strconv.Itoa(i+1) }
	// The last split is the innermost, so going backwards finds both halves of each complete.
	trees, saved := make([]*split.Node, len(panes)), make([]snapshot.Pane, len(panes))
	for i, each := range panes {
		trees[i] = split.Leaf(id(i))
		saved[i] = snapshot.Pane{ID: id(i), Dir: filepath.Join(dir, each.dir), Command: Argv(each.run), RCFiles: each.run != ""}
	}
	for i := len(panes) - 1; i > 0; i-- {
		each := panes[i]
		trees[each.of-1] = split.Join(each.split, float64(100-each.size)/100, trees[each.of-1], trees[i])
	}
	workspace := snapshot.Workspace{ID: "w1", Name: p.Name, Project: dir, Tree: trees[0], Focus: id(0)}
	return snapshot.Layout{Workspaces: []snapshot.Workspace{workspace}, Current: workspace.ID, Panes: saved}
}

// Runs reports whether one of the panes of the project in dir has that very command and folder.
func (p Project) Runs(dir string, saved snapshot.Pane) bool {
	return slices.ContainsFunc(p.panes, func(each pane) bool {
		return slices.Equal(Argv(each.run), saved.Command) && resolve(dir, each.dir) == resolve(dir, saved.Dir)
	})
}

// Effects says, a line each, all that approving the project allows. It is empty if there is nothing to approve.
func (p Project) Effects() []string {
	var effects []string
	for _, each := range p.panes {
		switch {
		case each.run != "" && each.dir != "":
			effects = append(effects, "run in "+each.dir+": "+each.run)
		case each.run != "":
			effects = append(effects, "run: "+each.run)
		}
	}
	for _, path := range p.Task.Copy {
		effects = append(effects, "copy into each task: "+path)
	}
	if p.Task.Setup != "" {
		effects = append(effects, "run in each task: "+p.Task.Setup)
	}
	return effects
}
