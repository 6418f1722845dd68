package task

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paneward/paneward/app/internal/git"
)

// Of returns the task that a folder is in. Any worktree is one, whoever made it.
func (s Store) Of(dir string) (Task, error) {
	c, err := git.Open(dir, s.env)
	if err != nil {
		return Task{}, err
	}
	if t, err := s.At(c.Root); !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	branch, err := c.Branch()
	if err != nil {
		return Task{}, err
	}
	if !c.Linked() {
		return Task{Name: filepath.Base(c.Root), Repo: c.Root, CommonDir: c.CommonDir, Path: c.Root, Branch: branch, Base: "HEAD"}, nil
	}
	return s.recognise(Task{Repo: repoOf(c), CommonDir: c.CommonDir}, git.Worktree{Path: c.Root, Branch: branch})
}

// WithPath returns the task with that very worktree, which may be gone.
func (s Store) WithPath(path string) (Task, error) {
	t, err := s.At(path)
	if errors.Is(err, fs.ErrNotExist) {
		if t, err = s.Of(path); !hasCheckout(path) {
			err = fmt.Errorf("there is no task in %s; `paneward task ls --all` lists them", path)
		}
	}
	return t, err
}

func repoOf(c git.Checkout) string {
	switch {
	case !c.Linked():
		return c.Root
	case strings.HasPrefix(filepath.Base(c.CommonDir), "."): // .git, or a bare repository kept in .bare
		return filepath.Dir(c.CommonDir)
	}
	return c.CommonDir
}

// recognise describes a worktree with no record, in the repository of another task. Its base is the main checkout's branch.
func (s Store) recognise(neighbour Task, w git.Worktree) (Task, error) {
	main := s.repository(neighbour)
	into, err := main.Branch()
	base := into
	if err == nil && base == "" {
		base, err = main.Commit("HEAD")
	}
	return Task{Name: cmp.Or(w.Branch, filepath.Base(w.Path)), Repo: neighbour.Repo, CommonDir: neighbour.CommonDir,
		Path: w.Path, Branch: w.Branch, Base: base, Into: into}, err
}

// repository runs git where it works whether or not a task's folder is there.
func (s Store) repository(t Task) git.Runner { return git.InGitDir(t.CommonDir, s.env) }

func (s Store) adopt(t Task) (Task, error) {
	if !t.Created.IsZero() {
		return Task{}, fmt.Errorf("task %s has just been deleted", t.Name)
	}
	base, err := s.repository(t).Commit(t.Base)
	if err := errors.Join(err, checkStorable(t.Name, t.Path, t.CommonDir)); err != nil {
		return Task{}, err
	}
	t.BaseCommit, t.Created = base, time.Now()
	return t, s.save(t)
}

func checkStorable(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("%q is not UTF-8, so paneward could not find it again; rename it", text)
		}
	}
	return nil
}

// All lists the recorded tasks, and then the other worktrees of their repositories and of those
// that some folders are in. The error says what is missing from the list.
func (s Store) All(dirs ...string) ([]Task, error) {
	tasks, problem := s.Recorded()
	neighbours := slices.Clone(tasks)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if c, err := git.Open(dir, s.env); err == nil { // most folders are in no repository
			neighbours = append(neighbours, Task{Repo: repoOf(c), CommonDir: c.CommonDir})
		}
	}
	listed := map[string]bool{}
	for _, neighbour := range neighbours {
		if listed[neighbour.CommonDir] {
			continue
		}
		listed[neighbour.CommonDir] = true
		worktrees, err := s.repository(neighbour).Worktrees()
		problem = errors.Join(problem, err)
		for _, w := range worktrees[min(1, len(worktrees)):] {
			if !hasCheckout(w.Path) || slices.ContainsFunc(tasks, func(t Task) bool { return t.Path == w.Path }) {
				continue
			}
			t, err := s.recognise(neighbour, w)
			tasks, problem = append(tasks, t), errors.Join(problem, err)
		}
	}
	return tasks, problem
}

// Find takes what the user gave for a task: its name or its folder. Of several with one name it takes
// that of the repository that dir is in. Other dirs are only places to look for worktrees.
func (s Store) Find(ref, dir string, otherDirs ...string) (Task, error) {
	tasks, problem := s.All(append(otherDirs, dir)...)
	path := ref
	if !filepath.IsAbs(ref) {
		path = filepath.Join(dir, ref)
	}
	resolved, _ := filepath.EvalSymlinks(path)
	found := slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return t.Name != ref })
	if len(found) == 0 {
		found = slices.DeleteFunc(tasks, func(t Task) bool { return t.Path != path && t.Path != resolved && filepath.Base(t.Path) != ref })
	}
	if len(found) > 1 {
		c, _ := git.Open(dir, s.env) // outside a repository, none is nearer than another
		if near := slices.DeleteFunc(slices.Clone(found), func(t Task) bool { return t.CommonDir != c.CommonDir }); len(near) == 1 {
			found = near
		}
	}
	switch len(found) {
	case 0:
		return Task{}, errors.Join(fmt.Errorf("there is no task %q; `paneward task ls --all` lists them", ref), problem)
	case 1:
		return found[0], nil
	}
	return Task{}, fmt.Errorf("%d tasks are called %q; run this in its repository, or give its folder, such as %s", len(found), ref, found[0].Path)
}

// Siblings lists the open tasks to compare one with, itself included: those
// that were made together with it, or else all of its repository.
func (s Store) Siblings(t Task) []Task {
	tasks, _ := s.All(t.Path) // one that can't be read can't be shown
	return slices.DeleteFunc(tasks, func(other Task) bool {
		return other.CommonDir != t.CommonDir || other.Archived() || t.Family != "" && other.Family != t.Family
	})
}
