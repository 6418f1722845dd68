package mux

import (
	"io"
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
			if head == "ref: refs/heads/.invalid" { // a stand-in, for gits that know no reftable
				head = reftableHead(git)
			}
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
