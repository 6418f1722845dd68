package git

import (
	"fmt"
	"strings"
)

const branches = "refs/heads/"

// Resolve returns the id of the object that a revision names, or "" if there is none.
func (r Runner) Resolve(revision string) (string, error) {
	id, err := r.line("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if saidNo(err) {
		return "", nil
	}
	return id, err
}

// Commit is Resolve for a commit.
func (r Runner) Commit(revision string) (string, error) { return r.Resolve(revision + "^{commit}") }

// Tip returns a branch's commit, or "" if there is no such branch.
func (r Runner) Tip(branch string) (string, error) { return r.Resolve(branches + branch) }

// Branch returns the branch that is checked out, or "" for a detached HEAD.
func (r Runner) Branch() (string, error) {
	ref, err := r.line("symbolic-ref", "--quiet", "HEAD")
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimPrefix(ref, branches), err
}

// Head is Branch and the Commit of HEAD, in one call of git. Before the first commit both are "".
func (r Runner) Head() (branch, commit string, err error) {
	text, err := r.line("rev-parse", "--revs-only", "HEAD", "--symbolic-full-name", "HEAD")
	commit, ref, _ := strings.Cut(text, "\n")
	if branch, attached := strings.CutPrefix(ref, branches); attached {
		return branch, commit, err
	}
	return "", commit, err
}

// CheckBranchName says why a branch can't have that name.
func (r Runner) CheckBranchName(name string) error {
	err := r.run("check-ref-format", branches+name)
	if saidNo(err) || strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" {
		return fmt.Errorf("git allows no branch called %q; use a name such as fix-rounding, with no spaces, `..` or ~^:?*[\\ and no dash in front", name)
	}
	return err
}

// NewBranch fails if the branch exists.
func (r Runner) NewBranch(name, commit string) error {
	return r.run("branch", "--no-track", "--", name, commit)
}

// DeleteBranch fails if the branch is checked out anywhere.
func (r Runner) DeleteBranch(name string) error { return r.run("branch", "-D", "--", name) }

// SetRef points a ref at an object, which `git gc` then keeps.
func (r Runner) SetRef(ref, id string) error { return r.run("update-ref", ref, id) }

// DeleteRefs deletes every ref below a prefix that ends in a slash.
func (r Runner) DeleteRefs(prefix string) error {
	orders, err := r.output("for-each-ref", "--format=delete %(refname)", prefix)
	if err != nil {
		return err
	}
	return r.feeding(orders).run("update-ref", "--stdin")
}

// Detach points HEAD at a commit, and leaves the files, the index and the branch alone.
func (r Runner) Detach(commit string) error { return r.run("update-ref", "--no-deref", "HEAD", commit) }

// MergeBase returns the commit at which two histories part.
func (r Runner) MergeBase(a, b string) (string, error) {
	id, err := r.line("merge-base", "--end-of-options", a, b)
	if saidNo(err) {
		return "", fmt.Errorf("%s and %s have no commit in common", a, b)
	}
	return id, err
}

// ownCommit makes a commit that is paneward's own, and so needs neither the user's name nor their key.
func (r Runner) ownCommit(tree, message string, parents ...string) (string, error) {
	nobody := r.with("GIT_AUTHOR_NAME=paneward", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=paneward", "GIT_COMMITTER_EMAIL=")
	return nobody.commitTree(tree, message, "--no-gpg-sign", parents)
}

func (r Runner) commitTree(tree, message, signing string, parents []string) (string, error) {
	args := []string{"commit-tree", signing, "-m", message}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.line(append(args, tree)...)
}
