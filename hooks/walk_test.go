package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnlyAStarIsWildInAName(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"", "", true}, {"", "a", false}, {"a", "a", true}, {"a", "ab", false},
		{"*", "", true}, {"*-", "rollout-1-", true}, {"*-", "rollout-1", false},
		{"session-*.json*", "session-1.json", true}, {"session-*.json*", "session-1.jsonl", true}, {"session-*.json*", "session-1.txt", false},
		{"a*a", "a", false}, {"*ab*b", "ab", false}, {"*.json", "a.json.json", true},
		{"[a]?*", "[a]?b", true}, {"[a]?*", "ab", false},
	} {
		if got := fits(c.pattern, c.name); got != c.want {
			t.Errorf("fits(%q, %q) is %v", c.pattern, c.name, got)
		}
	}
}

func TestAStoreOfManyFoldersIsListedInOrderWithWhatCouldNotBeRead(t *testing.T) {
	w := newWorld(t)
	var want []string
	for n := range 200 {
		want = append(want, w.write(fmt.Sprintf(".claude/projects/p%02d/%08d%s.jsonl", n/10, n, idA[8:]), claudeSays("hello")))
	}
	circle := filepath.Join(w.Home, ".claude/projects/circle")
	must(t, os.Symlink(circle, circle))

	found, err := w.store("claude").Transcripts()
	var got []string
	for _, transcript := range found {
		got = append(got, transcript.Path)
	}
	same(t, "the paths", got, want)
	if !errors.Is(err, syscall.ELOOP) {
		t.Errorf("the error is %v, want that of the link to itself", err)
	}
}
