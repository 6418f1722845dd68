package git

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Pin makes a ref hold all that only this worktree holds: its HEAD and reflog, what is
// staged, and the commits of a rebase or a bisect. Once the worktree is gone, `git gc` would take them.
func (c Checkout) Pin(ref string) error {
	staged, err := c.stagedObjects()
	if err != nil {
		return err
	}
	mentioned, err := c.mentionedObjects()
	if err != nil {
		return err
	}
	// Any word that looks like an id is asked about, so some are missing.
	found, err := c.feeding(mentioned).output("cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return err
	}
	var commits []string
	for line := range strings.Lines(found) {
		switch id, kind, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "commit":
			commits = append(commits, id)
		case "tree":
			staged[id] = "040000 tree"
		}
	}
	var entries strings.Builder
	for id, kind := range staged {
		entries.WriteString(kind + " " + id + "\t" + id + "\n")
	}
	tree, err := c.feeding(entries.String()).line("mktree", "--missing") // a partial clone lacks some
	if err != nil {
		return err
	}
	pin, err := c.ownCommit(tree, "Hold the objects of an archived worktree", slices.Compact(slices.Sorted(slices.Values(commits)))...)
	if err != nil {
		return err
	}
	return c.SetRef(ref, pin)
}

// stagedObjects gives the kind of each object in the index, as mktree spells it.
func (c Checkout) stagedObjects() (map[string]string, error) {
	objects := map[string]string{}
	for _, part := range []string{"--stage", "--resolve-undo"} {
		entries, err := c.list("ls-files", "-z", part)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if fields := strings.SplitN(entry, " ", 3); fields[0] != "160000" { // a submodule's commit is in its own repository
				objects[fields[1]] = "100644 blob"
			}
		}
	}
	return objects, nil
}

// mentionedObjects lists, a line each, the ids in the worktree's own refs, its index and the other files of its GitDir.
func (c Checkout) mentionedObjects() (string, error) {
	ids := map[string]bool{"HEAD": true, "ORIG_HEAD": true}
	note := func(text string) {
		for word := range strings.FieldsSeq(text) {
			if (len(word) == 40 || len(word) == 64) && strings.Trim(word, "0123456789abcdef") == "" {
				ids[word] = true
			}
		}
	}
	for _, args := range [][]string{ // these also read a reftable
		// The index names trees too, as after a commit that a hook refused. Without them `git gc` fails.
		{"rev-list", "--single-worktree", "--indexed-objects", "--objects", "--no-object-names", "--missing=allow-any",
			"--filter=object:type=tree", "--filter-provided-objects"},
		{"rev-list", "--walk-reflogs", "--ignore-missing", "HEAD"},
		{"for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/bisect", "refs/rewritten"},
	} {
		text, err := c.output(args...)
		if err != nil {
			return "", err
		}
		note(text)
	}
	err := filepath.WalkDir(c.GitDir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(c.GitDir, "modules"): // whole repositories, with their own objects
			return fs.SkipDir
		case !entry.Type().IsRegular() || strings.Contains(entry.Name(), "index"):
			return nil
		}
		text, err := os.ReadFile(path)
		note(string(text))
		return err
	})
	return strings.Join(slices.Collect(maps.Keys(ids)), "\n") + "\n", err
}
