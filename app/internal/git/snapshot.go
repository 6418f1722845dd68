package git

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// withIndexCopy lets git work on a copy of the index, so that what the user has staged stays as it is.
func (c Checkout) withIndexCopy(use func(Runner) error) error {
	scratch, err := os.MkdirTemp("", "paneward-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	index, copied := filepath.Join(c.GitDir, "index"), filepath.Join(scratch, "index")
	info, err := os.Stat(index)
	if errors.Is(err, fs.ErrNotExist) { // nothing has been staged here yet
		return use(c.with("GIT_INDEX_FILE=" + copied))
	}
	content, readErr := os.ReadFile(index)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	// Git tells by the index's own time which files may have changed in the moment that it was written.
	if err := errors.Join(os.WriteFile(copied, content, 0o600), os.Chtimes(copied, info.ModTime(), info.ModTime())); err != nil {
		return err
	}
	return use(c.with("GIT_INDEX_FILE=" + copied))
}

// stageAll is `git add -A`, except that it leaves out repositories and worktrees inside this one.
func (r Runner) stageAll() error {
	paths, err := r.list("ls-files", "-z", "--others", "--modified", "--exclude-standard")
	if paths = withoutRepositories(paths); err != nil || len(paths) == 0 {
		return err
	}
	return r.feeding(strings.Join(paths, "\x00")+"\x00").run("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

// Snapshot returns a tree of the files as they are now: committed, staged, edited and new, but not ignored.
func (c Checkout) Snapshot() (tree string, err error) {
	err = c.withIndexCopy(func(r Runner) error {
		if err := r.stageAll(); err != nil {
			return err
		}
		tree, err = r.line("write-tree")
		return err
	})
	return tree, err
}

// CommitAll commits all that a Snapshot has, through the user's hooks. If those refuse, nothing has changed.
func (c Checkout) CommitAll(message string) error {
	head, staged, err := c.standing()
	if err == nil {
		err = os.WriteFile(c.commitNote(), []byte(head+" "+staged), 0o600)
	}
	if err != nil {
		return err
	}
	err = c.withIndexCopy(func(r Runner) error {
		if err := r.stageAll(); err != nil {
			return err
		}
		return r.run("commit", "--quiet", "-m", message)
	})
	return errors.Join(err, c.FinishCommit())
}

// commitNote says how the checkout stood before a CommitAll that is under way, or was killed.
func (c Checkout) commitNote() string { return filepath.Join(c.GitDir, "paneward-committing") }

// standing is the commit that is checked out, and a hash of what is staged.
func (c Checkout) standing() (head, staged string, err error) {
	head, headErr := c.Commit("HEAD")
	entries, err := c.output("ls-files", "--stage", "-z")
	return head, fmt.Sprintf("%x", sha256.Sum256([]byte(entries))), errors.Join(headErr, err)
}

// FinishCommit has the real index catch up with a CommitAll. Left behind, it would stage
// the undoing of that commit. One that the user has changed since is theirs, and stays.
func (c Checkout) FinishCommit() error {
	note, err := os.ReadFile(c.commitNote())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	head, staged, standingErr := c.standing()
	if err := errors.Join(err, standingErr); err != nil {
		return err
	}
	if headBefore, stagedBefore, _ := strings.Cut(string(note), " "); head != headBefore && staged == stagedBefore {
		if err := c.run("reset", "--quiet"); err != nil {
			return err
		}
	}
	return os.Remove(c.commitNote())
}
