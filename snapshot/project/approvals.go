package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/snapshot/tomlfile"
)

// Approvals are the project files that the user has seen and allowed. One holds for
// that very content at that place in that repository, in any of its worktrees.
// Each is an empty file, so a command and the server can both add one without a lock.
type Approvals struct{ folder string }

// ApprovalsIn returns those of a state folder.
func ApprovalsIn(stateDir string) Approvals { return Approvals{filepath.Join(stateDir, "approved")} }

// Has reports whether the project's commands may run. It reads the disk.
func (a Approvals) Has(p Project) bool {
	if len(p.Effects()) == 0 {
		return true
	}
	info, err := os.Stat(filepath.Join(a.folder, p.digest))
	return err == nil && info.Mode().IsRegular()
}

// Add approves the content that p was loaded with, whatever the file holds by now.
func (a Approvals) Add(p Project) error {
	err := os.MkdirAll(a.folder, 0o700)
	if err == nil {
		err = errors.Join(os.WriteFile(filepath.Join(a.folder, p.digest), nil, 0o600), posix.Sync(a.folder))
	}
	if err != nil {
		return fmt.Errorf("cannot record the approval: %w", err)
	}
	return nil
}

func digest(dir string, content []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\x00%s", place(dir), content)))
}

// place is the same for a folder and its twin in any other worktree, whichever links lead there.
func place(dir string) string {
	dir = resolve(".", dir)
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			inside, _ := filepath.Rel(top, dir)
			return filepath.Join(commonGitDir(top), inside)
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}

// commonGitDir believes a worktree only if its repository names it too.
// Otherwise an unpacked archive could claim to belong to an approved repository.
func commonGitDir(top string) string {
	link := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readLine(link), "gitdir: "); ok {
		own := resolve(top, target)
		if filepath.Base(filepath.Dir(own)) == "worktrees" && resolve(own, readLine(filepath.Join(own, "gitdir"))) == link {
			return filepath.Dir(filepath.Dir(own))
		}
	}
	return link
}

// resolve makes a path that may be relative to dir absolute, and free of links if it exists.
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func readLine(path string) string {
	data, _ := tomlfile.Read(path)
	return strings.TrimRight(string(data), "\r\n")
}
