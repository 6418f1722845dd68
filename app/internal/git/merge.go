package git

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// TryMerge merges a tree, as if committed on top of head, into another commit. It
// touches no file and no ref, and returns the resulting tree or else the files in conflict.
func (r Runner) TryMerge(into, head, tree string) (merged string, conflicts []string, err error) {
	trial, err := r.ownCommit(tree, "Trial merge", head)
	if err != nil {
		return "", nil, err
	}
	lines, err := r.list("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", into, trial)
	switch {
	case saidNo(err) && len(lines) > 1:
		return "", lines[1:], nil
	case err != nil:
		return "", nil, fmt.Errorf("cannot try the merge, which takes git 2.38 or later: %w", err)
	}
	return lines[0], nil, nil
}

// NewCommit makes a commit in the user's name, signed if they sign theirs. No ref moves.
func (r Runner) NewCommit(tree, message string, parents ...string) (string, error) {
	signs, err := r.line("config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if signs == "true" {
		return r.commitTree(tree, message, "--gpg-sign", parents)
	}
	return r.commitTree(tree, message, "--no-gpg-sign", parents)
}

// Subjects lists the first lines of the commits that head has and into lacks, the oldest first.
func (r Runner) Subjects(into, head string) ([]string, error) {
	return r.list("log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%s", into+".."+head, "--")
}

// InTheWay lists the uncommitted work that checking out a tree would overwrite.
// That includes ignored files, which git overwrites without a word.
func (c Checkout) InTheWay(tree string) (paths []string, err error) {
	changes, err := c.list("diff-tree", "-r", "-z", "--name-status", "HEAD", tree)
	if err != nil {
		return nil, err
	}
	uncommitted, err := c.list("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	edited, deleted := map[string]bool{}, map[string]bool{}
	for _, entry := range uncommitted {
		edited[entry[len("XY "):]] = true
	}
	for change := range slices.Chunk(changes, 2) {
		if change[0] == "D" {
			deleted[strings.ToLower(change[1])] = true // on macOS, a file whose name only changes case is there under both
		}
	}
	for change := range slices.Chunk(changes, 2) {
		if edited[change[1]] || change[0] == "A" && c.occupied(change[1], deleted) {
			paths = append(paths, change[1])
		}
	}
	if len(paths) > 0 {
		return paths, nil
	}
	// Git's own dry run also sees edits to assume-unchanged files, and what is in a folder that is to become a file.
	return nil, c.withIndexCopy(func(r Runner) error {
		if err := r.run("update-index", "-q", "--refresh"); err != nil {
			return err
		}
		return r.run("read-tree", "--dry-run", "-m", "-u", "HEAD", tree)
	})
}

// occupied reports whether a file that is not about to be deleted is at a path, below it, or where one of its folders has to go.
func (c Checkout) occupied(name string, deleted map[string]bool) bool {
	stays := func(name string) bool { return !deleted[strings.ToLower(name)] }
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if info, err := os.Lstat(filepath.Join(c.Root, above)); err == nil && !info.IsDir() {
			return stays(above)
		}
	}
	found := false
	_ = filepath.WalkDir(filepath.Join(c.Root, name), func(file string, entry fs.DirEntry, err error) error {
		if found = err == nil && !entry.IsDir() && stays(strings.TrimPrefix(file, c.Root+"/")); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// FastForward moves the checked-out branch and its files on to a later commit, or changes nothing.
func (c Checkout) FastForward(commit string) error {
	// --no-squash and --commit are against the user's branch.NAME.mergeOptions.
	return c.run("merge", "--quiet", "--ff-only", "--no-squash", "--commit", "--no-autostash", "--no-overwrite-ignore", commit)
}

// Advance is FastForward for a branch that is not checked out. A fetch from the
// repository itself refuses to drop a commit, and to move a branch that is being rebased.
func (r Runner) Advance(branch, commit string) error {
	return r.run("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", ".", commit+":"+branches+branch)
}
