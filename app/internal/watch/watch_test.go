package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/paneward/paneward/hooks"
)

func id(n int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", n) }

func storeIn(t *testing.T, home, name string) hooks.Store {
	agent, err := hooks.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Store(home, nil)
}

func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return err
}

func none(hooks.Transcript) bool { return false }

func TestAListingIsWhatAWalkWouldFind(t *testing.T) {
	folders := []string{".claude", ".claude/projects", ".claude/projects/a", ".claude/projects/b", "away", "away/a", ".copilot/session-state/" + id(1),
		".gemini/tmp/a", ".gemini/tmp/a/chats", ".cache/.gemini"}
	files := []string{"away/file", "away/a/" + id(3) + ".jsonl", ".copilot/session-state/" + id(1) + "/events.jsonl",
		".gemini/tmp/a/chats/session-1.jsonl", ".cache/.gemini/tmp/a/chats/session-2.jsonl"}
	for n := range 4 {
		files = append(files, fmt.Sprintf(".claude/projects/%c/%s.jsonl", 'a'+n%2, id(n)))
	}
	rapid.Check(t, func(r *rapid.T) {
		home := t.TempDir()
		var watched Listings
		defer watched.Close()
		pick := func(names []string) string { return filepath.Join(home, rapid.SampledFrom(names).Draw(r, "path")) }
		alike := func() []string { return rapid.SampledFrom([][]string{folders, files}).Draw(r, "kind") }
		writes, revisions, last := 0, map[string]int{}, map[string][]hooks.Transcript{}
		write := func(*rapid.T) {
			writes++
			_ = appendTo(pick(files), `{"sessionId":"`+id(writes)+`"}`+"\n")
		}
		// Many of these fail, as when there is nothing to move, which is one more way to change nothing.
		r.Repeat(map[string]func(*rapid.T){
			"write": write, "write again": write, "write more": write,
			"empty":  func(*rapid.T) { _ = os.Truncate(pick(files), 0) },
			"date":   func(*rapid.T) { _ = os.Chtimes(pick(files), time.Time{}, time.Unix(int64(writes), 0)) },
			"remove": func(*rapid.T) { _ = os.RemoveAll(pick(alike())) },
			"move":   func(*rapid.T) { names := alike(); _ = os.Rename(pick(names), pick(names)) },
			"link":   func(*rapid.T) { names := alike(); _ = os.Symlink(pick(names), pick(names)) },
			"": func(*rapid.T) {
				for _, name := range []string{"claude", "copilot", "gemini"} {
					store := storeIn(t, home, name)
					want, wantErr := store.Transcripts()
					got, err := watched.TranscriptsExcept(store, none)
					if revision := watched.Revision(store); revision != 0 && revision == revisions[name] && !cmp.Equal(want, last[name]) {
						r.Fatalf("%s has changed within revision %d", name, revision)
					} else {
						revisions[name], last[name] = revision, want
					}
					if diff := cmp.Diff(want, got); diff != "" || (err == nil) != (wantErr == nil) {
						r.Fatalf("%s: the error is %v, want %v\n%s", name, err, wantErr, diff)
					}
				}
			},
		})
	})
}

func TestAWriteToATranscriptCostsNoWalkUntilTheQueueOverflows(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux watches")
	}
	home := t.TempDir()
	store := storeIn(t, home, "claude")
	var watched Listings
	defer watched.Close()
	write := func(n int) {
		if err := appendTo(filepath.Join(home, ".claude/projects/a", id(n)+".jsonl"), "\n"); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(walked bool, want ...int64) {
		t.Helper()
		l := watched.listingOf(store)
		before := l.made
		found, err := watched.TranscriptsExcept(store, none)
		if l.blind {
			t.Skip("the temporary folder can't be watched")
		}
		var sizes []int64
		for _, transcript := range found {
			sizes = append(sizes, transcript.Size)
		}
		if err != nil || !slices.Equal(sizes, want) || l.made.Equal(before) == walked {
			t.Fatalf("the sizes are %v, %v, want %v; a walk was wanted: %v", sizes, err, want, walked)
		}
	}
	write(1)
	write(2)
	write(3)
	expect(true, 1, 1, 1)
	write(2)
	expect(false, 1, 2, 1)

	var room int64
	if text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events"); err != nil {
		t.Fatal(err)
	} else if _, err := fmt.Sscan(string(text), &room); err != nil {
		t.Fatal(err)
	}
	for range room/2 + 1 { // the kernel merges a run of writes to one file
		write(1)
		write(2)
	}
	write(3)
	expect(true, room/2+2, room/2+3, 2)
}

func TestAListingIsNotTrustedForEver(t *testing.T) {
	home := t.TempDir()
	store, path, link := storeIn(t, home, "claude"), filepath.Join(home, ".claude/projects/a", id(1)+".jsonl"), filepath.Join(home, "link")
	var watched Listings
	defer watched.Close()
	for _, step := range []func() error{
		func() error { return appendTo(path, "a") },
		func() error { return os.Link(path, link) },
		func() error { _, err := watched.TranscriptsExcept(store, none); return err },
		func() error { return appendTo(link, "b") },
	} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
	}
	watched.listingOf(store).made = time.Now().Add(-trustedFor - time.Second)
	if found, err := watched.TranscriptsExcept(store, none); err != nil || len(found) != 1 || found[0].Size != 2 {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestAWriteShowsInEachLinkOfAConversation(t *testing.T) {
	home := t.TempDir()
	store := storeIn(t, home, "claude")
	var watched Listings
	defer watched.Close()
	a, b := filepath.Join(home, ".claude/projects/a", id(1)+".jsonl"), filepath.Join(home, ".claude/projects/b", id(1)+".jsonl")
	if err := errors.Join(appendTo(a, "a"), os.Mkdir(filepath.Dir(b), 0o700), os.Link(a, b)); err != nil {
		t.Fatal(err)
	}
	for _, size := range []int64{1, 2} {
		if found, err := watched.TranscriptsExcept(store, none); err != nil || len(found) != 2 || found[0].Size != size || found[1].Size != size {
			t.Errorf("found %+v, %v, want two of %d bytes", found, err, size)
		}
		if err := appendTo(a, "a"); err != nil {
			t.Fatal(err)
		}
	}
}
