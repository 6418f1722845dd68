package durable

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const turn = `{"type":"user","message":{"content":"hi"}}` + "\n"

// disk is a Syncer whose syncs are noted down.
type disk struct {
	*Syncer
	t    *testing.T
	home string

	mu      sync.Mutex
	sizes   map[string]int64 // of each file at its last sync
	syncs   map[string]int
	looks   int
	failure error
}

func newDisk(t *testing.T) *disk {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	d := &disk{t: t, home: home, sizes: map[string]int64{}, syncs: map[string]int{}}
	d.do(err)
	d.Syncer = New(hooks.Host{Home: home}, func(_ journal.Key, err error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.looks, d.failure = d.looks+1, cmp.Or(err, d.failure)
	})
	d.rest = 30 * time.Millisecond
	d.sync = func(path string) error {
		info, err := os.Stat(path)
		if err == nil {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.sizes[path] = info.Size()
			d.syncs[path]++
		}
		return err
	}
	d.do(os.Mkdir(d.at(".claude"), 0o700))
	t.Cleanup(d.Close)
	return d
}

func (d *disk) at(name string) string { return filepath.Join(d.home, name) }

func (d *disk) do(errs ...error) {
	d.t.Helper()
	if err := errors.Join(errs...); err != nil {
		d.t.Fatal(err)
	}
}

func (d *disk) add(path, text string) {
	d.t.Helper()
	d.do(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	d.do(err)
	_, err = file.WriteString(text)
	d.do(err, file.Close())
}

// claude is a live session that has not told where its transcript is, and that place.
func (d *disk) claude(n int) (journal.Session, string) {
	id := fmt.Sprintf("11111111-2222-4333-8444-%012d", n)
	return live("claude", id), d.at(".claude/projects/-shop/" + id + ".jsonl")
}

func live(agent, id string) journal.Session {
	return journal.Session{Key: journal.Key{Agent: agent, ID: id}, Phase: journal.Live, Launch: journal.Launch{Dir: "/shop"}, Seated: time.Now()}
}

func (d *disk) await(what string, ok func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		d.mu.Lock()
		done := ok()
		d.mu.Unlock()
		if done {
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// awaitRest waits until no look has come for longer than one would have taken to.
func (d *disk) awaitRest() {
	d.t.Helper()
	looks, since := 0, time.Now()
	d.await("the looks to stop", func() bool {
		if d.looks != looks {
			looks, since = d.looks, time.Now()
		}
		return looks > 0 && time.Since(since) > 2*d.rest
	})
}

// write adds a turn while the Syncer is at rest, so that only a watch can bring the sync.
func (d *disk) write(path string) {
	d.t.Helper()
	d.awaitRest()
	d.add(path, turn)
	d.awaitSynced(path)
}

func (d *disk) awaitSynced(path string) {
	d.t.Helper()
	info, err := os.Stat(path)
	d.do(err)
	d.await("a sync of "+path, func() bool { return d.sizes[path] == info.Size() })
}

func TestANewTranscriptIsSyncedWithTheFoldersMadeForIt(t *testing.T) {
	d := newDisk(t)
	s, path := d.claude(1)
	d.Follow(s)
	d.write(path)
	for folder := filepath.Dir(path); folder != filepath.Dir(d.home); folder = filepath.Dir(folder) {
		d.await("a sync of "+folder, func() bool { return d.syncs[folder] > 0 })
	}
	d.write(path)
}

func TestATranscriptIsStillFollowedAfter(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(d *disk, path string) string{
		"it was replaced": func(d *disk, path string) string {
			d.add(path+".new", turn+turn)
			d.do(os.Link(path, d.at("kept")), os.Rename(path+".new", path))
			return path
		},
		"it was deleted": func(d *disk, path string) string {
			d.do(os.Remove(path))
			return path
		},
		"it moved": func(d *disk, path string) string {
			moved := strings.Replace(path, "-shop", "-store", 1)
			d.do(os.Mkdir(filepath.Dir(moved), 0o700), os.Rename(path, moved))
			return moved
		},
		"its folder moved": func(d *disk, path string) string {
			moved := strings.Replace(path, "-shop", "-store", 1)
			d.do(os.Rename(filepath.Dir(path), filepath.Dir(moved)))
			return moved
		},
		"it became a link": func(d *disk, path string) string {
			d.do(os.Rename(path, d.at("target.jsonl")), os.Symlink(d.at("target.jsonl"), path))
			return d.at("target.jsonl")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDisk(t)
			s, path := d.claude(1)
			d.add(path, turn)
			d.Follow(s)
			d.awaitRest()
			path = change(d, path)
			d.write(path)
			d.write(path)
		})
	}
}

func TestAnAgentThatNeverToldItsIdIsSyncedToo(t *testing.T) {
	d := newDisk(t)
	d.add(d.at(".gemini/settings.json"), "{}")
	d.Follow(live("gemini", journal.Placeholder("gemini", "p1", journal.Process{PID: 1}).ID))
	d.awaitRest()
	d.add(d.at(".gemini/projects.json"), `{"projects":{"/shop":"shop-1"}}`)
	d.add(d.at(".gemini/tmp/shop-1/.project_root"), "/shop")
	d.write(d.at(".gemini/tmp/shop-1/chats/session-1.jsonl"))
	d.write(d.at(".gemini/tmp/shop-1/chats/session-2.jsonl"))
	d.awaitSynced(d.at(".gemini/projects.json"))
	d.awaitSynced(d.at(".gemini/tmp/shop-1/.project_root"))
}

func TestADatabasesLogIsStillSyncedWhenOneOfItsSessionsLeaves(t *testing.T) {
	d := newDisk(t)
	database := d.at(".local/share/opencode/opencode.db")
	d.add(database, "pages")
	d.Retain([]journal.Session{live("opencode", "ses_1"), live("opencode", "ses_2")})
	d.write(database + "-wal")
	d.Retain([]journal.Session{live("opencode", "ses_2")})
	d.write(database + "-wal")
}

func TestWhatIsWrittenAsASessionEndsIsSynced(t *testing.T) {
	d := newDisk(t)
	s, path := d.claude(1)
	d.Follow(s)
	d.add(path, turn)
	d.Retain(nil)
	d.awaitSynced(path)
	d.await("the watches to go", func() bool {
		d.watcher.aiming.Lock()
		defer d.watcher.aiming.Unlock()
		return d.watcher.events != nil && len(d.watcher.events.WatchList()) == 0
	})
}

func TestTenBusyAgentsCauseFewSyncsAndIdleOnesNone(t *testing.T) {
	d := newDisk(t)
	d.rest = rest
	var paths []string
	began := time.Now()
	for n := range 10 {
		s, path := d.claude(n)
		paths = append(paths, path)
		d.Follow(s)
	}
	for range 100 {
		for _, path := range paths {
			d.add(path, turn)
		}
		time.Sleep(10 * time.Millisecond)
	}
	for _, path := range paths {
		d.awaitSynced(path)
	}
	most := 1 + int(4*time.Since(began).Seconds())
	d.awaitRest()
	for _, path := range paths {
		d.await(fmt.Sprintf("at most %d syncs of %s", most, path), func() bool { return d.syncs[path] <= most })
	}
}

func TestAnInterruptedSessionIsNotSyncedUntilItIsWritten(t *testing.T) {
	d := newDisk(t)
	s, path := d.claude(1)
	s.Phase = journal.Interrupted
	d.add(path, turn)
	d.Follow(s)
	d.awaitRest()
	d.await("no sync", func() bool { return len(d.syncs) == 0 })
	d.write(path)
}

func TestADiskThatHangsOrFailsHoldsUpNoOtherSessionAndIsNamed(t *testing.T) {
	d := newDisk(t)
	stuck, stuckPath := d.claude(1)
	other, otherPath := d.claude(2)
	piped, pipePath := d.claude(3)
	d.add(stuckPath, turn)
	d.do(syscall.Mkfifo(pipePath, 0o600))
	release, note := make(chan struct{}), d.sync
	d.sync = func(path string) error {
		if path != stuckPath {
			return note(path)
		}
		<-release
		return &os.PathError{Op: "sync", Path: path, Err: syscall.EIO}
	}
	d.Retain([]journal.Session{stuck, piped, other})
	d.write(otherPath)
	close(release)
	d.await("the failure", func() bool { return d.failure != nil && strings.Contains(d.failure.Error(), stuckPath) })
}
