package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/tarball"
)

// archive is a tarball of the task's folder and of what git knows of each worktree in that.
type archive struct {
	// File is its name in the task's folder of the store.
	File string `json:"file"`
	// Worktrees begins with the task's own.
	Worktrees []worktree `json:"worktrees"`
	Omitted   []string   `json:"omitted,omitempty"`
	// Tip is where the task's branch was, which need not have been checked out.
	Tip string `json:"tip,omitempty"`
	// Leftover is the folder's name while it is being removed.
	Leftover string `json:"leftover"`
}

type worktree struct {
	Path      string `json:"path"`
	GitDir    string `json:"git_dir"`
	CommonDir string `json:"common_dir"`
	Head      string `json:"head,omitempty"`
	Branch    string `json:"branch,omitempty"`
}

// folders says what goes by which name in the tarball, given where the task's files are.
func (a archive) folders(files string) []tarball.Folder {
	folders := []tarball.Folder{{Name: "files", Path: files, Omit: a.Omitted}}
	for i, w := range a.Worktrees {
		folders = append(folders, tarball.Folder{Name: "git-" + strconv.Itoa(i), Path: w.GitDir})
	}
	return folders
}

func (s Store) tarball(t Task) string { return filepath.Join(s.folder(t.Path), t.Archive.File) }

// Archive saves a task's folder, checks the copy, and then removes the folder. Stop is called first, once
// nothing is known to stand in the way, and has to end what works there. The Bulky folders named in omit are not kept.
func (s Store) Archive(t Task, omit []string, stop func() error) (notices []string, err error) {
	err = s.work(t, func(t *Task) error {
		if t.Archived() {
			return fmt.Errorf("task %s is archived already; `paneward task restore %[1]s` brings it back", t.Name)
		}
		store, err := filepath.EvalSymlinks(s.dir)
		if err != nil || t.Holds(t.CommonDir) || t.Holds(store) {
			return errors.Join(fmt.Errorf("%s holds the repository or paneward's own data, so it is never removed", t.Path), err)
		}
		mended, err := s.mend(t)
		if err != nil {
			return err
		}
		if _, err := s.Bulky(*t); err != nil { // so that a git that fails costs no pane
			return err
		}
		if err := stop(); err != nil {
			return err
		}
		if err := s.putAway(t, omit); err != nil {
			return err
		}
		notices = append(notices, mended)
		if exists(t.Archive.Leftover) {
			notices = append(notices, "something wrote to the folder after it was saved; those files are in "+t.Archive.Leftover)
		}
		return nil
	})
	return slices.DeleteFunc(notices, isEmpty), err
}

func isEmpty(text string) bool { return text == "" }

func (s Store) putAway(t *Task, omit []string) error {
	saved, err := s.saveFolder(*t, omit)
	// A program may take a moment to finish what it was writing.
	for try := 1; errors.As(err, new(tarball.Changed)) && try < 3; try++ {
		saved, err = s.saveFolder(*t, omit)
	}
	if errors.As(err, new(tarball.Changed)) {
		err = fmt.Errorf("%w; stop the program that writes there, and archive again", err)
	}
	if err != nil {
		return fmt.Errorf("task %s was not archived, and no file was removed: %w", t.Name, err)
	}
	if err := syncDisk(t.CommonDir); err != nil { // git does not sync the objects that are now the only copy of what was staged
		return err
	}
	t.Archive = saved
	if err := s.setStep(t, archiving); err != nil {
		return err
	}
	return errors.Join(os.Rename(t.Path, saved.Leftover), s.settle(t))
}

// saveFolder makes a new archive. Earlier ones stay, since each may have a file that is now gone.
func (s Store) saveFolder(t Task, omit []string) (archive, error) {
	name := unused("archive", func(name string) bool { return exists(filepath.Join(s.folder(t.Path), name+".tar.gz")) })
	t.Archive = archive{File: name + ".tar.gz", Leftover: leftoverOf(t.Path)}
	bulky, err := s.Bulky(t)
	if err != nil {
		return archive{}, err
	}
	for _, folder := range bulky {
		if slices.Contains(omit, folder.Path) {
			t.Archive.Omitted = append(t.Archive.Omitted, folder.Path)
		}
	}
	if t.Archive.Tip, err = s.repository(t).Tip(t.Branch); err != nil {
		return archive{}, err
	}
	checkouts, err := s.worktreesIn(t)
	if err != nil {
		return archive{}, err
	}
	for i, c := range checkouts {
		head, headErr := c.Commit("HEAD")
		branch, branchErr := c.Branch()
		if err := errors.Join(headErr, branchErr, checkStorable(c.Root, c.GitDir, branch), c.Pin(fmt.Sprintf("%s%s/%d", t.refs(), name, i))); err != nil {
			return archive{}, err
		}
		t.Archive.Worktrees = append(t.Archive.Worktrees, worktree{c.Root, c.GitDir, c.CommonDir, head, branch})
	}
	return t.Archive, tarball.Save(s.tarball(t), t.Archive.folders(t.Path))
}

// worktreesIn lists a task's worktree, and then those inside it whose index and HEAD are kept outside it.
func (s Store) worktreesIn(t Task) (checkouts []git.Checkout, err error) {
	err = eachPointer(t.Path, t.Archive.Omitted, func(root, gitDir string) error {
		// A submodule is on no such list, and the copy of a worktree points to what is still the original's.
		listed, err := git.RecordsOf(filepath.Dir(filepath.Dir(gitDir)), root)
		if err != nil || !slices.Contains(listed, gitDir) || t.Holds(gitDir) {
			return err
		}
		c, err := git.Open(root, s.env)
		checkouts = append(checkouts, c)
		return err
	})
	sort.SliceStable(checkouts, func(i, j int) bool { return checkouts[i].Root < checkouts[j].Root })
	if err == nil && (len(checkouts) == 0 || checkouts[0].Root != t.Path) {
		err = fmt.Errorf("git does not know %s as a worktree; if it has been moved, run `git worktree repair` there", t.Path)
	}
	return checkouts, err
}

// eachPointer visits the worktrees and submodules in a folder: those that have a file called .git.
func eachPointer(folder string, omit []string, visit func(root, gitDir string) error) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || slices.Contains(omit, strings.TrimPrefix(path, folder+"/"))):
			return fs.SkipDir
		case entry.Name() != ".git" || !entry.Type().IsRegular():
			return nil
		}
		gitDir, err := git.Pointer(filepath.Dir(path))
		if err != nil {
			return err
		}
		return visit(filepath.Dir(path), gitDir)
	})
}

// sweep removes the renamed folder, and git's record of its worktrees.
func (s Store) sweep(t Task) error {
	return tarball.Remove(s.tarball(t), t.Archive.folders(t.Archive.Leftover))
}
