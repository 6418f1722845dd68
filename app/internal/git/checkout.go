package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is a repository's main checkout or one of its worktrees. Git runs in its Root.
type Checkout struct {
	Runner
	// Root is the top folder. GitDir holds what is this checkout's own, such as
	// HEAD and the index, and CommonDir what all share. No symlink leads to any.
	Root, GitDir, CommonDir string
}

// Open finds the checkout that a folder is in.
func Open(dir string, env []string) (Checkout, error) { return In(dir, env).open() }

func (r Runner) open() (Checkout, error) {
	text, err := r.line("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	paths := strings.Split(text, "\n")
	switch {
	case errors.As(err, new(failure)):
		return Checkout{}, fmt.Errorf("%s is not in a git repository that can be used; go to one, or run `git init` (%w)", r.dir, err)
	case err != nil:
		return Checkout{}, err
	case len(paths) != 3:
		return Checkout{}, fmt.Errorf("cannot tell where the repository of %q is; it takes git 2.31 or later, and a path with no line break", r.dir)
	}
	return Checkout{r.at(paths[0]), paths[0], paths[1], paths[2]}, nil
}

// Linked reports whether it is a worktree, and not the main checkout.
func (c Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// Unfinished names an operation that has stopped halfway here, such as "rebase", or is "".
func (c Checkout) Unfinished() (string, error) {
	for _, dir := range []string{"rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(c.GitDir, dir)); !errors.Is(err, fs.ErrNotExist) {
			return "rebase", err
		}
	}
	for ref, operation := range map[string]string{"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"} {
		if id, err := c.Resolve(ref); id != "" || err != nil {
			return operation, err
		}
	}
	unmerged, err := c.list("ls-files", "-z", "--unmerged") // as after `git stash pop`
	if len(unmerged) > 0 {
		return "conflict", err
	}
	return "", err
}

// Ignored lists the files and, with a slash at the end, the whole folders that an ignore rule names.
func (c Checkout) Ignored() (paths []string, err error) {
	entries, err := c.list("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=normal", "--ignore-submodules=all")
	for _, entry := range entries {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Untracked lists the untracked files, ignored or not, that match a pattern or a
// line of the file patternFile, if that is given. Both are written as in .gitignore.
func (c Checkout) Untracked(patterns []string, patternFile string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored"}
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	if patternFile != "" {
		args = append(args, "--exclude-from="+patternFile)
	}
	paths, err := c.list(args...)
	return withoutRepositories(paths), err
}

// withoutRepositories drops what ls-files gives as "folder/": another repository or worktree inside this one.
func withoutRepositories(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") })
}
