package task

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/paneward/paneward/app/internal/git"
)

// includeFile names untracked files for every new worktree, as .gitignore would. Other tools read it too.
const includeFile = ".worktreeinclude"

// seed is the untracked files, such as .env, that a new worktree gets from the checkout that it was asked for in.
type seed struct {
	From string   `json:"from"`
	Copy []string `json:"copy,omitempty"`
}

// copyTo overwrites nothing.
func (s seed) copyTo(worktree string, env []string) error {
	var patterns []string
	for _, name := range s.Copy {
		patterns = append(patterns, "/"+path.Clean(name)) // or .env would match in every folder
	}
	patternFile := filepath.Join(s.From, includeFile)
	if !exists(patternFile) {
		patternFile = ""
	}
	if s.From == "" || !hasCheckout(s.From) || len(patterns) == 0 && patternFile == "" {
		return nil
	}
	from, err := git.Open(s.From, env)
	if err != nil {
		return err
	}
	names, err := from.Untracked(patterns, patternFile)
	if err != nil {
		return err
	}
	to, err := os.OpenRoot(worktree) // a symlink on the task's branch must not lead a secret elsewhere
	if err != nil {
		return err
	}
	defer to.Close()
	for _, name := range names {
		if _, err := to.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			if err := copyFile(filepath.Join(s.From, name), to, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyFile copies what a symlink leads to, as a relative one would lead nowhere from the worktree.
func copyFile(source string, to *os.Root, name string) error {
	if err := to.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	info, err := os.Stat(source)
	if err != nil || !info.Mode().IsRegular() { // a link to a folder, or to nothing
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return to.Symlink(target, name)
	}
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	draft := name + ".paneward-draft" // after a kill, half a file must not pass for the whole
	out, err := to.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err := errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, to.Remove(draft))
	}
	return to.Rename(draft, name)
}
