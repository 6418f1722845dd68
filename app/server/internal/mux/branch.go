package mux

import (
	"os"
	"path/filepath"
	"strings"
)

// gitBranch names what is checked out at or above dir, without running git.
func gitBranch(dir string) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		// In a worktree or a submodule, .git is a file that points to the folder.
		if target, ok := strings.CutPrefix(firstLine(git), "gitdir: "); ok {
			git = target
			if !filepath.IsAbs(git) {
				git = filepath.Join(dir, git)
			}
		}
		if head := firstLine(filepath.Join(git, "HEAD")); head != "" {
			if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
				return branch
			}
			return head[:min(len(head), 7)]
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

func firstLine(path string) string {
	const limit = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSpace(line)
}
