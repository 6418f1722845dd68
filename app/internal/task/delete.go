package task

import (
	"errors"
	"fmt"
	"os"

	"github.com/paneward/paneward/app/internal/git"
)

// Delete destroys an archived task: its archives, its layout and its branch. The notice says what became of that.
func (s Store) Delete(t Task) (notice string, err error) {
	notArchived := fmt.Errorf("only an archived task can be deleted; run `paneward task archive %s` first", t.Name)
	if !t.Archived() {
		return "", notArchived
	}
	err = s.work(t, func(t *Task) (err error) {
		if !t.Archived() {
			return notArchived
		}
		if exists(t.CommonDir) {
			notice, err = s.deleteBranch(*t)
		}
		for _, w := range t.Archive.Worktrees {
			if err == nil && exists(w.CommonDir) {
				err = git.InGitDir(w.CommonDir, s.env).DeleteRefs(t.refs())
			}
		}
		if err != nil {
			return err
		}
		return os.RemoveAll(s.folder(t.Path))
	})
	return notice, err
}

// deleteBranch spares a branch that has become more than the archived task.
func (s Store) deleteBranch(t Task) (notice string, err error) {
	if t.Branch == "" {
		return "", nil
	}
	repo := s.repository(t)
	tip, tipErr := repo.Tip(t.Branch)
	elsewhere, err := repo.CheckedOutIn(t.Branch)
	switch err := errors.Join(tipErr, err); {
	case err != nil || tip == "":
		return "", err
	case elsewhere != "":
		return "the branch " + t.Branch + " stays, as it is checked out in " + elsewhere, nil
	case tip != t.Archive.Tip:
		return "the branch " + t.Branch + " stays, as it has moved since the task was archived", nil
	case t.Branch == t.Into || t.Branch == "main" || t.Branch == "master":
		return "the branch " + t.Branch + " stays, as others are merged into it", nil
	}
	return fmt.Sprintf("deleted the branch %s, which was at %.7s", t.Branch, tip), repo.DeleteBranch(t.Branch)
}
