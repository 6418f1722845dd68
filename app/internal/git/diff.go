package git

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Diff is the patch from one commit or tree to another. The user's settings for `git diff` have no say in its form.
func (r Runner) Diff(from, to string) (string, error) {
	return r.output("diff-tree", "-r", "--patch", "--find-renames", from, to)
}

// Stat counts changed lines.
type Stat struct{ Added, Removed int }

// Stat compares the files with a commit. Unlike a Snapshot it writes nothing, so it can run after every edit.
func (c Checkout) Stat(commit string) (stat Stat, err error) {
	counts, err := c.output("diff-index", "--numstat", "--find-renames", commit, "--")
	if err != nil {
		return Stat{}, err
	}
	for line := range strings.Lines(counts) {
		fields := strings.SplitN(line, "\t", 3)
		added, _ := strconv.Atoi(fields[0]) // a binary file has "-" for both
		removed, _ := strconv.Atoi(fields[1])
		stat.Added, stat.Removed = stat.Added+added, stat.Removed+removed
	}
	untracked, err := c.list("ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range withoutRepositories(untracked) {
		stat.Added += countLines(filepath.Join(c.Root, path))
	}
	return stat, err
}

// countLines counts as git would. A file that is binary, huge or gone again has none.
func countLines(path string) int {
	const probed = 8000 // bytes, in which git looks for a NUL
	info, err := os.Lstat(path)
	switch {
	case err != nil || info.Size() == 0 || info.Size() > longestOutput:
		return 0
	case !info.Mode().IsRegular(): // a symlink's target is one line
		return 1
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	lines, last, block := 0, byte('\n'), make([]byte, min(info.Size(), 64<<10))
	for first := true; ; first = false {
		n, _ := io.ReadFull(file, block)
		if first && bytes.IndexByte(block[:min(n, probed)], 0) >= 0 {
			return 0
		}
		if n == 0 {
			break
		}
		lines, last = lines+bytes.Count(block[:n], []byte{'\n'}), block[n-1]
	}
	if last != '\n' {
		lines++
	}
	return lines
}
