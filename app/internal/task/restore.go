package task

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/tarball"
)

// Restore gives a task its worktree again: from its archive, which stays, or if another tool removed the folder, from git.
func (s Store) Restore(t Task) (restored Task, notices []string, err error) {
	err = s.work(t, func(t *Task) (err error) {
		if t.Archived() {
			notices, err = s.bringBack(t)
		} else {
			notices = []string{""}
			notices[0], err = s.mend(t)
		}
		restored = *t
		return err
	})
	return restored, slices.DeleteFunc(notices, isEmpty), err
}

// bringBack readies everything under other names, and then renames it into place.
func (s Store) bringBack(t *Task) (notices []string, err error) {
	switch {
	case hasCheckout(t.Path):
		return nil, fmt.Errorf("another checkout is in %s now; move it away, a worktree with `git worktree move`, and restore again", t.Path)
	case !exists(t.CommonDir):
		return nil, fmt.Errorf("the repository of task %s is no longer in %s; move it back, or take the files from %s", t.Name, t.Repo, s.tarball(*t))
	}
	drafts := t.Archive.folders(filepath.Join(filepath.Dir(t.Path), ".restoring-"+id(t.Path)))
	for i, w := range t.Archive.Worktrees { // as deep as the real one, so that git can work in it, but where nothing prunes it
		drafts[i+1].Path = filepath.Join(w.CommonDir, "paneward", id(t.Path)+"-"+strconv.Itoa(i))
	}
	for _, draft := range drafts {
		if err := errors.Join(tarball.RemoveAll(draft.Path), os.MkdirAll(filepath.Dir(draft.Path), 0o777)); err != nil {
			return nil, err
		}
		defer func() { _ = tarball.RemoveAll(draft.Path) }() // it is only there if this fails
	}
	if err := tarball.Extract(s.tarball(*t), drafts); err != nil {
		return nil, fmt.Errorf("task %s is still archived: %w", t.Name, err)
	}
	moves := map[string]string{}
	for i, w := range t.Archive.Worktrees {
		notice, err := s.ready(w, drafts[i+1].Path)
		gitDir := unused(w.GitDir, exists) // a newer worktree may have the name
		if err == nil && gitDir != w.GitDir {
			err = repoint(drafts[0].Path, w.GitDir, gitDir)
		}
		if err != nil {
			return nil, err
		}
		notices, moves[drafts[i+1].Path] = append(notices, notice), gitDir
	}
	if err := errors.Join(syncDisk(drafts[0].Path), syncDisk(t.CommonDir)); err != nil {
		return nil, err
	}
	notice, err := setAside(t.Path)
	if err := errors.Join(err, s.setStep(t, restoring)); err != nil {
		return nil, err
	}
	for draft, gitDir := range moves {
		if err := errors.Join(os.MkdirAll(filepath.Dir(gitDir), 0o777), os.Rename(draft, gitDir)); err != nil {
			return nil, err
		}
	}
	if len(t.Archive.Omitted) > 0 {
		notices = append(notices, "not kept, so run the project's set-up again: "+strings.Join(t.Archive.Omitted, ", "))
	}
	return append(notices, notice), errors.Join(os.Rename(drafts[0].Path, t.Path), s.settle(t))
}

// ready fits the draft of a worktree's git folder to the repository as it is now. The files and the
// index belong to the commit of then: on a branch that has moved, they would undo its new commits.
func (s Store) ready(w worktree, draft string) (notice string, err error) {
	if err := dropCutShort(w, draft); err != nil || w.Branch == "" || w.Head == "" {
		return "", err
	}
	repo := git.InGitDir(w.CommonDir, s.env)
	tip, tipErr := repo.Tip(w.Branch)
	elsewhere, err := repo.CheckedOutIn(w.Branch)
	switch err := errors.Join(tipErr, err); {
	case err != nil:
		return "", err
	case tip == "":
		return "", repo.NewBranch(w.Branch, w.Head)
	case tip != w.Head:
		notice = "has moved since the task was archived"
	case elsewhere != "":
		notice = "is checked out in " + elsewhere
	default:
		return "", nil
	}
	return fmt.Sprintf("the branch %s %s, so the task is back on a detached HEAD at %.7s", w.Branch, notice, w.Head), git.InGitDir(draft, s.env).Detach(w.Head)
}

// dropCutShort removes the git folder that a killed restore has put in place, which has the draft's times.
// Any other holds the index and the HEAD of a checkout that was made at the same path since.
func dropCutShort(w worktree, draft string) error {
	ours, statErr := os.Stat(filepath.Join(draft, "gitdir"))
	gitDirs, err := git.RecordsOf(w.CommonDir, w.Path)
	if err := errors.Join(statErr, err); err != nil {
		return err
	}
	for _, gitDir := range gitDirs {
		if found, err := os.Stat(filepath.Join(gitDir, "gitdir")); err != nil || !found.ModTime().Equal(ours.ModTime()) {
			return fmt.Errorf("git has another worktree on record in %s; run `git worktree repair` where that is now or, if it is gone, `git worktree prune`, and restore again", w.Path)
		}
		if err := os.RemoveAll(gitDir); err != nil {
			return err
		}
	}
	return nil
}

// repoint follows a git folder's new name in the worktree that it belongs to, and in that one's submodules.
func repoint(files, from, to string) error {
	return eachPointer(files, nil, func(root, gitDir string) error {
		if !within(from, gitDir) {
			return nil
		}
		return git.SetPointer(root, to+strings.TrimPrefix(gitDir, from))
	})
}
