package mux

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/snapshot"
)

// Checkout is where a folder stands in git. It is zero outside a repository.
type Checkout struct {
	// Repository is the path of the main checkout, which all its worktrees share.
	Repository string
	Branch     string
	// Worktree is the top folder of a checkout that is not the main one. No link leads to it.
	Worktree string
}

// IsTask reports whether it is the worktree of the task with that name.
func (c Checkout) IsTask(name string) bool {
	return c.Worktree != "" && (c.Branch == name || filepath.Base(c.Worktree) == name)
}

// findCheckouts looks panes' folders up once, since only a pane that prints is ever scanned.
func (m *Mux) findCheckouts(panes []snapshot.Pane) {
	m.loop.Do(func() loop.Step {
		byDir := map[string]Checkout{}
		for _, saved := range panes {
			if _, known := byDir[saved.Dir]; !known {
				byDir[saved.Dir] = findCheckout(saved.Dir)
			}
		}
		return func() {
			for _, saved := range panes {
				if p := m.panes[saved.ID]; p != nil && p.dir == saved.Dir && p.info.checkout != byDir[p.dir] {
					p.info.checkout = byDir[p.dir]
					p.changed()
				}
			}
		}
	})
}

// findCheckout looks at dir and above it, without running git.
func findCheckout(dir string) Checkout {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		// In a worktree or a submodule, .git is a file that points to the folder.
		if target, ok := strings.CutPrefix(firstLine(git), "gitdir: "); ok {
			git = from(dir, target)
		}
		if branch := branchName(git); branch != "" {
			return Checkout{repository(dir, git), branch, worktree(dir, git)}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return Checkout{}
}

func branchName(git string) string {
	head := firstLine(filepath.Join(git, "HEAD"))
	if head == "ref: refs/heads/.invalid" { // a stand-in, for gits that know no reftable
		head = reftableHead(git)
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return branch
	}
	return head[:min(len(head), 7)]
}

// repository is the same path for a checkout and its worktrees, whichever links lead to them.
func repository(checkout, git string) string {
	if common := firstLine(filepath.Join(git, "commondir")); common != "" {
		checkout = from(git, common)
		if strings.HasPrefix(filepath.Base(checkout), ".") { // .git, or a bare repository kept in .bare
			checkout = filepath.Dir(checkout)
		}
	}
	resolved, _ := filepath.EvalSymlinks(checkout)
	return cmp.Or(resolved, checkout)
}

func worktree(checkout, git string) string {
	if firstLine(filepath.Join(git, "commondir")) == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(checkout)
	return resolved
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func firstLine(path string) string {
	line, _, _ := strings.Cut(string(readStart(path)), "\n")
	return strings.TrimSpace(line)
}

// readStart returns the first few kilobytes of a regular file.
func readStart(path string) []byte {
	const limit = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, limit))
	return start
}
