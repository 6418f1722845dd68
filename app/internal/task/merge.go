package task

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/paneward/paneward/app/internal/git"
)

// Uncommitted says what a merge does with a task's uncommitted work.
type Uncommitted int

// With Refuse, there being any is ErrUncommitted.
const (
	Refuse Uncommitted = iota
	Commit
	Leave
)

// ErrUncommitted means that the user has to choose between Commit and Leave.
var ErrUncommitted = errors.New("it has uncommitted work")

// Merge says how to merge.
type Merge struct {
	Squash      bool
	Uncommitted Uncommitted
	// Message, if given, is for every commit that the merge makes.
	Message string
}

// Conflict is the error for a merge that needs a person, or an agent.
type Conflict struct {
	Task  Task
	Files []string
}

func (c Conflict) Error() string {
	return fmt.Sprintf("%s conflicts with %s in %s; nothing was changed", c.Task.Name, c.Task.Into, some(c.Files))
}

// Prompt hands the conflict to the task's agent.
func (c Conflict) Prompt() string {
	return fmt.Sprintf("This branch conflicts with %s in %s. Commit your work, merge %[1]s into this branch, "+
		"resolve the conflicts so that both sides' changes work, and commit. Do not push, and do not change %[1]s.", c.Task.Into, some(c.Files))
}

func some(files []string) string {
	const most = 10
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(files[:most], ", "), len(files)-most)
	}
	return strings.Join(files, ", ")
}

// Merge brings a task's work into its Into branch, and says what it did. The whole merge is worked out beside
// the files first, and the branch then moves in one fast-forward: no checkout is ever left in the middle of a merge.
func (s Store) Merge(t Task, how Merge) (done string, err error) {
	err = s.work(t, func(t *Task) error {
		m, err := s.planMerge(*t, how)
		if err != nil {
			return err
		}
		done, err = m.carryOut()
		return err
	})
	return done, err
}

// merger is a merge that has been tried.
type merger struct {
	Merge
	task Task
	from git.Checkout
	// target has the Into branch checked out. It is nil if no checkout has.
	target *git.Checkout
	// into and head are the two commits, and tree what merging them gives.
	into, head, tree string
	commitFirst      bool
}

func (s Store) planMerge(t Task, how Merge) (*merger, error) {
	from, err := s.Checkout(t)
	if err != nil {
		return nil, err
	}
	if err := from.FinishCommit(); err != nil { // the last merge may have been killed
		return nil, err
	}
	m := &merger{Merge: how, task: t, from: from}
	if err := refuseUnfinished(from); err != nil {
		return nil, err
	}
	if m.into, err = from.Tip(t.Into); err != nil || m.into == "" {
		return nil, cmp.Or(err, fmt.Errorf("task %s has no branch to be merged into, as %q is none; merge it with git", t.Name, cmp.Or(t.Into, t.Base)))
	}
	switch folder, err := from.CheckedOutIn(t.Into); {
	case err != nil:
		return nil, err
	case folder == t.Path:
		return nil, fmt.Errorf("task %s has %s itself checked out, so there is nothing to merge", t.Name, t.Into)
	case folder != "":
		target, err := git.Open(folder, s.env)
		if m.target = &target; err != nil {
			return nil, err
		}
		if err := refuseUnfinished(target); err != nil {
			return nil, err
		}
	}
	return m, m.try()
}

func refuseUnfinished(c git.Checkout) error {
	operation, err := c.Unfinished()
	if err == nil && operation != "" {
		err = fmt.Errorf("%s is in the middle of a %s; finish or abort that, and merge again", c.Root, operation)
	}
	return err
}

// try works the merge out, and refuses one that conflicts or would overwrite anything.
func (m *merger) try() (err error) {
	if m.head, err = m.from.Commit("HEAD"); err != nil {
		return err
	}
	committed, err := m.from.Resolve(m.head + "^{tree}")
	files := committed
	if err == nil && m.Uncommitted != Leave {
		files, err = m.from.Snapshot()
	}
	if m.commitFirst = files != committed; err != nil {
		return err
	}
	var conflicts []string
	switch m.tree, conflicts, err = m.from.TryMerge(m.into, m.head, files); {
	case err != nil:
		return err
	case len(conflicts) > 0:
		return Conflict{m.task, conflicts}
	}
	if m.target != nil {
		switch inTheWay, err := m.target.InTheWay(m.tree); {
		case err != nil:
			return fmt.Errorf("cannot merge into %s, and nothing was changed: %w", m.target.Root, err)
		case len(inTheWay) > 0:
			return fmt.Errorf("the merge would overwrite uncommitted work in %s: %s; commit it or move it away. Nothing was changed", m.target.Root, some(inTheWay))
		}
	}
	if m.commitFirst && m.Uncommitted == Refuse {
		return fmt.Errorf("task %s was not merged: %w", m.task.Name, ErrUncommitted)
	}
	return nil
}

func (m *merger) carryOut() (done string, err error) {
	if m.commitFirst {
		if err := m.from.CommitAll(cmp.Or(m.Message, m.task.Name)); err != nil {
			return "", fmt.Errorf("task %s was not merged: %w", m.task.Name, err)
		}
		m.Uncommitted = Leave
		if err := m.try(); err != nil { // a hook may have changed what was committed
			return "", err
		}
	}
	result, err := m.result()
	switch {
	case err != nil:
	case result == m.into:
		return fmt.Sprintf("%s has all of %s already", m.task.Into, m.task.Name), nil
	case m.target != nil:
		err = m.target.FastForward(result)
	default:
		err = m.from.Advance(m.task.Into, result)
	}
	if err != nil {
		return "", fmt.Errorf("task %s was not merged: %w", m.task.Name, err)
	}
	return fmt.Sprintf("Merged %s into %s, which is now at %.7s", m.task.Name, m.task.Into, result), nil
}

// result is the commit that the Into branch moves to.
func (m *merger) result() (string, error) {
	fork, forkErr := m.from.MergeBase(m.into, m.head)
	before, err := m.from.Resolve(m.into + "^{tree}")
	switch err := errors.Join(forkErr, err); {
	case err != nil || fork == m.head || m.Squash && m.tree == before:
		return m.into, err
	case m.Squash:
		subjects, err := m.from.Subjects(m.into, m.head)
		if err != nil {
			return "", err
		}
		return m.from.NewCommit(m.tree, cmp.Or(m.Message, squashMessage(m.task.Name, subjects)), m.into)
	case fork == m.into:
		return m.head, nil
	}
	return m.from.NewCommit(m.tree, cmp.Or(m.Message, "Merge "+m.task.Name), m.into, m.head)
}

func squashMessage(name string, subjects []string) string {
	if len(subjects) == 1 {
		return subjects[0]
	}
	return strings.Join(append([]string{name + "\n"}, subjects...), "\n- ")
}
