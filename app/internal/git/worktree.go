package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Worktree is one entry of `git worktree list`. Its folder may be gone.
type Worktree struct {
	Path   string
	Branch string // empty for a detached HEAD
}

// Worktrees lists the main checkout, and then the others.
func (r Runner) Worktrees() (all []Worktree, err error) {
	lines, err := r.list("worktree", "list", "--porcelain", "-z")
	for _, line := range lines {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			all = append(all, Worktree{Path: path})
		} else if branch, ok := strings.CutPrefix(line, "branch "+branches); ok {
			all[len(all)-1].Branch = branch
		}
	}
	return all, err
}

// CheckedOutIn returns the folder that has a branch checked out, or "".
func (r Runner) CheckedOutIn(branch string) (string, error) {
	all, err := r.Worktrees()
	for _, w := range all {
		if w.Branch == branch {
			return w.Path, nil
		}
	}
	return "", err
}

// AddWorktree checks a branch, or with a detached HEAD a commit, out in a new folder.
func (r Runner) AddWorktree(path, branchOrCommit string) error {
	return r.run("worktree", "add", "--quiet", "--", path, branchOrCommit)
}

// Pointer reads the .git file of a worktree or a submodule, and returns the folder that it names.
func Pointer(root string) (gitDir string, err error) {
	text, err := os.ReadFile(filepath.Join(root, ".git"))
	return absolute(root, strings.TrimPrefix(string(text), "gitdir: ")), err
}

// SetPointer writes that file.
func SetPointer(root, gitDir string) error {
	return os.WriteFile(filepath.Join(root, ".git"), []byte("gitdir: "+gitDir+"\n"), 0o666)
}

func absolute(from, line string) string {
	path := strings.TrimRight(line, "\r\n")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(from, path)
}

// RecordsOf lists the folders in which a repository has a worktree at root on record, whether or not that is there.
func RecordsOf(commonDir, root string) (gitDirs []string, err error) {
	entries, err := os.ReadDir(filepath.Join(commonDir, "worktrees"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		gitDir := filepath.Join(commonDir, "worktrees", entry.Name())
		if back, err := os.ReadFile(filepath.Join(gitDir, "gitdir")); err == nil && absolute(gitDir, string(back)) == filepath.Join(root, ".git") {
			gitDirs = append(gitDirs, gitDir)
		}
	}
	return gitDirs, err
}

// FillIn writes the tracked files that are missing, as after an `rm -r`.
// They come from the index, so staged changes are back too. No file is overwritten.
func (c Checkout) FillIn() error {
	missing, err := c.output("ls-files", "-z", "--deleted")
	if err != nil {
		return err
	}
	return c.feeding(missing).run("checkout-index", "--index", "-z", "--stdin")
}
