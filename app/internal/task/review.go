package task

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/internal/git"
)

// Checkout opens a task's worktree. If that is gone it does not take a repository above it for the task's.
func (s Store) Checkout(t Task) (git.Checkout, error) {
	switch {
	case t.Archived():
		return git.Checkout{}, fmt.Errorf("task %s is archived; `paneward task restore %[1]s` brings it back", t.Name)
	case !hasCheckout(t.Path):
		return git.Checkout{}, fmt.Errorf("the folder of task %s is gone; `paneward task restore %[1]s` makes it again from its branch", t.Name)
	}
	c, err := git.Open(t.Path, s.env)
	if err == nil && c.Root != t.Path {
		err = fmt.Errorf("git does not know %s as a worktree; run `git worktree repair` there", t.Path)
	}
	return c, err
}

// fork is the commit that a task is compared with: where it left its base, so that the base's later work does not show as undone.
func fork(c git.Checkout, t Task) (string, error) {
	base, err := c.Commit(t.Base)
	if base = cmp.Or(base, t.BaseCommit); err != nil || base == "" {
		return "", cmp.Or(err, fmt.Errorf("there is no commit %s to compare %s with; make a first one with `git commit`", t.Base, t.Name))
	}
	return c.MergeBase(base, "HEAD")
}

// Stat counts the lines that a task has changed, committed or not.
func (t Task) Stat(c git.Checkout) (git.Stat, error) {
	from, err := fork(c, t)
	if err != nil {
		return git.Stat{}, err
	}
	return c.Stat(from)
}

// Diff is a task's changes at one moment.
type Diff struct {
	Patch string
	// Tree is the task's files at that moment, for MarkReviewed.
	Tree string
}

// Diff compares a task's files, new and uncommitted ones too, with its base or, if asked and there was one, with the last review.
func (s Store) Diff(t Task, sinceReview bool) (Diff, error) {
	c, err := s.Checkout(t)
	if err != nil {
		return Diff{}, err
	}
	var from string
	found := make(chan error, 1)
	go func() {
		var err error
		if sinceReview {
			from, err = c.Resolve(t.reviewed())
		}
		if from == "" && err == nil {
			from, err = fork(c, t)
		}
		found <- err
	}()
	tree, err := c.Snapshot()
	if err := errors.Join(err, <-found); err != nil {
		return Diff{}, err
	}
	patch, err := c.Diff(from, tree)
	return Diff{patch, tree}, err
}

func (t Task) reviewed() string { return t.refs() + "reviewed" }

// MarkReviewed notes the files that the user has seen.
func (s Store) MarkReviewed(t Task, tree string) error {
	return s.repository(t).SetRef(t.reviewed(), tree)
}
