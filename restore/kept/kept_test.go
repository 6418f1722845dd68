package kept

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
)

const (
	id       = "11111111-2222-4333-8444-555555555555"
	parentID = "66666666-7777-4888-9999-000000000000"
)

func says(text string) string { return `{"type":"user","message":{"content":"` + text + `"}}` + "\n" }

// desk is a home folder with one interrupted Claude Code session, and a state folder.
type desk struct {
	Folder
	t       *testing.T
	session journal.Session
	path    string // of the transcript
}

func newDesk(t *testing.T, state string) *desk {
	home := resolved(t.TempDir())
	d := &desk{Folder: In(hooks.Host{Home: home, StateDir: state}), t: t, path: filepath.Join(home, ".claude/projects/-shop", id+".jsonl")}
	d.session = journal.Session{Key: journal.Key{Agent: "claude", ID: id}, Phase: journal.Interrupted, Resumable: true, Transcript: d.path}
	d.add(d.path, says("first"))
	return d
}

// otherFileSystem is a state folder that no hard link from a home folder can reach.
func otherFileSystem(t *testing.T) string {
	state, err := os.MkdirTemp("/dev/shm", "paneward-test")
	if err != nil {
		t.Skip("needs a second file system at /dev/shm")
	}
	t.Cleanup(func() { _ = os.RemoveAll(state) })
	probe := filepath.Join(t.TempDir(), "probe")
	if err := os.WriteFile(probe, nil, 0o600); err != nil || os.Link(probe, filepath.Join(state, "probe")) == nil {
		t.Skip("/dev/shm is on the same file system as the temporary folder")
	}
	return state
}

// bothWays runs a test with hard links, and again with copies.
func bothWays(t *testing.T, test func(*testing.T, *desk)) {
	t.Run("linked", func(t *testing.T) { test(t, newDesk(t, t.TempDir())) })
	t.Run("copied", func(t *testing.T) { test(t, newDesk(t, otherFileSystem(t))) })
}

func (d *desk) do(errs ...error) {
	d.t.Helper()
	if err := errors.Join(errs...); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) add(path, text string) {
	d.t.Helper()
	d.do(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	d.do(err)
	_, err = file.WriteString(text)
	d.do(err, file.Close())
}

func (d *desk) wantText(path, want string) {
	d.t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || err != nil {
		d.t.Errorf("%s has %.200q (%v), want %.200q", path, got, err, want)
	}
}

func (d *desk) wantPresence(want hooks.Presence) {
	d.t.Helper()
	agent, err := hooks.Lookup(d.session.Agent)
	d.do(err)
	if path, got := d.Find(agent, d.session); got != want {
		d.t.Errorf("%s has presence %v, want %v", path, got, want)
	}
}

func (d *desk) wantKept(sessions int) {
	d.t.Helper()
	if got := d.Usage(); got.Sessions != sessions {
		d.t.Errorf("the folder holds %+v, want %d sessions", got, sessions)
	}
}

func TestADeletedTranscriptGoesBackWithItsLatestTurns(t *testing.T) {
	bothWays(t, func(t *testing.T, d *desk) {
		long := says(strings.Repeat("x", 3*sample))
		for _, turn := range []string{long, says("last")} {
			d.do(d.keep(d.session))
			d.add(d.path, turn)
		}
		d.do(d.keep(d.session), os.RemoveAll(filepath.Join(d.host.Home, ".claude")), d.keep(d.session))
		d.wantPresence(hooks.Present)
		d.wantText(d.Readable(d.session).Transcript, says("first")+long+says("last"))
		if notices := d.Notices(d.session); len(notices) != 1 || !strings.Contains(notices[0], d.path) {
			t.Errorf("the notices are %q", notices)
		}
		d.do(d.PutBack(d.session))
		d.wantText(d.path, says("first")+long+says("last"))
		if beside := filesIn(filepath.Dir(d.path)); len(beside) != 1 {
			t.Errorf("the agent's folder has %q", beside)
		}
	})
}

func TestALinkTakesNoSpaceUntilTheAgentDeletesItsOwn(t *testing.T) {
	d := newDesk(t, t.TempDir())
	size := int64(len(says("first")))
	d.do(d.keep(d.session))
	if got, want := d.Usage(), (Usage{Sessions: 1, Bytes: size}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	d.do(os.Remove(d.path))
	if got, want := d.Usage(), (Usage{Sessions: 1, Deleted: 1, Bytes: size, Extra: size}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMovedTranscriptIsKeptOnceAndGoesBackToItsNewPlace(t *testing.T) {
	bothWays(t, func(t *testing.T, d *desk) {
		moved := strings.Replace(d.path, "-shop", "-store", 1)
		d.do(d.keep(d.session), os.Rename(filepath.Dir(d.path), filepath.Dir(moved)), d.PutBack(d.session))
		d.add(moved, says("later"))
		d.do(d.keep(d.session), os.Remove(moved), d.PutBack(d.session))
		d.wantText(moved, says("first")+says("later"))
		if own, held := filesIn(d.host.Home), filesIn(d.Path()); len(own) != 1 || len(held) != 1 {
			t.Errorf("the agent has %q, and paneward %q", own, held)
		}
	})
}

func TestARewrittenTranscriptIsKeptAsItIsNow(t *testing.T) {
	bothWays(t, func(_ *testing.T, d *desk) {
		long := says(strings.Repeat("x", sample))
		d.add(d.path, long+says("regretted"))
		d.add(d.path+".new", says("first")+long+says("said in its place"))
		d.do(d.keep(d.session), os.Rename(d.path+".new", d.path), d.keep(d.session), os.Remove(d.path), d.PutBack(d.session))
		d.wantText(d.path, says("first")+long+says("said in its place"))
	})
}

func TestAFileThatStartsAfreshDoesNotDestroyTheKeptHistory(t *testing.T) {
	bothWays(t, func(_ *testing.T, d *desk) {
		d.do(d.keep(d.session), os.Remove(d.path))
		d.add(d.path, says("only the later turns"))
		d.do(d.keep(d.session), d.PutBack(d.session))
		d.wantText(d.path, says("only the later turns"))
		d.wantText(d.entries(d.session.Key)[0].path+replacedSuffix, says("first"))
	})
}

func TestNothingIsPutBackOverAFileEvenAnEmptyOne(t *testing.T) {
	bothWays(t, func(_ *testing.T, d *desk) {
		d.do(d.keep(d.session), os.Remove(d.path))
		d.add(d.path, "")
		d.do(d.keep(d.session), d.PutBack(d.session))
		d.wantText(d.path, "")
		d.wantPresence(hooks.Missing)

		e := d.entries(d.session.Key)[0]
		if err := e.putBack(); !errors.Is(err, os.ErrExist) { // as when the file appears at the last moment
			d.t.Errorf("got %v", err)
		}
		d.wantText(d.path, "")
		d.wantText(e.path, says("first"))
	})
}

func TestALinkThatWasEmptiedWithTheAgentsFileIsMissing(t *testing.T) {
	d := newDesk(t, t.TempDir())
	d.do(d.keep(d.session), os.Truncate(d.path, 0), os.Remove(d.path))
	d.wantPresence(hooks.Missing)
}

func TestASymlinkedTranscriptIsKeptByItsTarget(t *testing.T) {
	bothWays(t, func(_ *testing.T, d *desk) {
		target := filepath.Join(d.host.Home, "synced.jsonl")
		d.do(os.Rename(d.path, target), os.Symlink(target, d.path), d.keep(d.session), os.Remove(target), d.PutBack(d.session))
		d.wantText(d.path, says("first"))
		d.wantText(target, says("first"))
	})
}

func TestACodexForksParentIsKeptAndPutBackWithIt(t *testing.T) {
	d := newDesk(t, t.TempDir())
	day := filepath.Join(d.host.Home, ".codex/sessions/2026/12/25")
	parent, turn := filepath.Join(day, "rollout-1-"+parentID+".jsonl"), `{"payload":{"type":"user_message"}}`+"\n"
	d.session.Agent, d.session.Transcript = "codex", ""
	d.add(parent, turn)
	d.add(filepath.Join(day, "rollout-2-"+id+".jsonl"), `{"payload":{"history_base":{"thread_id":"`+parentID+`"}}}`+"\n")
	d.do(d.keep(d.session))
	for _, lost := range []string{parent, day} {
		d.do(os.RemoveAll(lost), d.keep(d.session))
		d.wantPresence(hooks.Present)
		if read := d.Readable(d.session).Transcript; strings.Contains(read, parentID) {
			t.Errorf("the fork is read from %s", read)
		}
		d.do(d.PutBack(d.session))
		d.wantText(parent, turn)
	}
}

func TestAHugeTranscriptIsLinkedButNamedWhereItWouldBeCopied(t *testing.T) {
	bothWays(t, func(t *testing.T, d *desk) {
		d.do(os.Truncate(d.path, copyLimit+1))
		err, checked := d.keep(d.session), d.Check(d.session)
		if strings.HasSuffix(t.Name(), "linked") {
			if err != nil || checked != nil {
				t.Errorf("got %v and %v", err, checked)
			}
		} else if err == nil || checked == nil || err.Error() != checked.Error() || checked.Path != d.path || len(filesIn(d.Path())) > 0 {
			t.Errorf("got %v and %v, and the files %q", err, checked, filesIn(d.Path()))
		}
	})
}

func TestATranscriptThatCannotBeKeptIsNamed(t *testing.T) {
	d := newDesk(t, t.TempDir())
	d.add(d.Path(), "a file in the folder's place")
	if err := d.keep(d.session); err == nil || !strings.Contains(err.Error(), d.path) {
		t.Errorf("got %v", err)
	}
	if failure := d.Check(d.session); failure == nil || failure.Path != d.path {
		t.Errorf("got %v", failure)
	}
}

func TestAnUnreadableTranscriptIsNamedAndLeftToItsAgent(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() == 0 && syscall.Seteuid(nobody) != nil {
		t.Skip("root reads any file")
	}
	t.Cleanup(func() { _ = syscall.Seteuid(os.Getuid()) })
	bothWays(t, func(t *testing.T, d *desk) {
		d.do(os.Chmod(d.path, 0))
		d.wantPresence(hooks.Present)
		err, checked := d.keep(d.session), d.Check(d.session)
		if err == nil || checked == nil || err.Error() != checked.Error() || checked.Path != d.path {
			t.Errorf("got %v and %v", err, checked)
		}
	})
}

func TestAPipeInATranscriptsPlaceBlocksNothingAndCostsNoKeptTurn(t *testing.T) {
	bothWays(t, func(_ *testing.T, d *desk) {
		d.do(d.keep(d.session), os.Remove(d.path), syscall.Mkfifo(d.path, 0o600))
		d.do(d.keep(d.session), d.PutBack(d.session), d.Mend(d.session))
		d.wantPresence(hooks.Missing)
		d.do(os.Remove(d.path), d.PutBack(d.session))
		d.wantText(d.path, says("first"))
	})
}

func TestForgettingRemovesOnlyPanewardsFiles(t *testing.T) {
	d := newDesk(t, t.TempDir())
	d.add(d.path, "half")
	d.do(d.keep(d.session), d.Mend(d.session))
	for _, step := range []struct {
		id   string
		held bool
	}{{"", false}, {"..", false}, {id, true}, {id, false}} {
		if held, err := d.Forget(journal.Key{Agent: "claude", ID: step.id}); held != step.held || err != nil {
			t.Errorf("forgetting %q gave %v, %v", step.id, held, err)
		}
	}
	if left := filesIn(d.host.StateDir); len(left) > 0 {
		t.Errorf("left %q", left)
	}
	d.wantText(d.path, says("first"))
}

func TestMendingEndsATranscriptAtItsLastWholeLineAndKeepsTheOriginal(t *testing.T) {
	whole, zeros := strings.TrimSpace(says("whole")), strings.Repeat("\x00", 300<<10)
	for name, c := range map[string]struct{ tail, want string }{
		"half a line":           {whole[:20], ""},
		"half a character":      {`{"text":"é`[:10], ""},
		"NUL bytes":             {zeros, ""},
		"half a line and NULs":  {whole[:20] + zeros, ""},
		"NULs and a line's end": {zeros + whole[20:], ""},
		"no newline":            {whole, whole + "\n"},
		"no newline, and NULs":  {whole + zeros, whole + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, t.TempDir())
			d.add(d.path, c.tail)
			if notices := d.Notices(d.session); len(notices) != 1 || !strings.Contains(notices[0], d.DamagedPath()) {
				t.Errorf("the notices are %q", notices)
			}
			d.do(d.Mend(d.session), d.Mend(d.session))
			d.wantText(d.path, says("first")+c.want)
			originals := filesIn(d.DamagedPath())
			if len(originals) != 1 {
				t.Fatalf("the originals are %q", originals)
			}
			d.wantText(originals[0], says("first")+c.tail)
		})
	}
}

func TestOnlyAnAgentThatHasATranscriptOpenKeepsItFromBeingMended(t *testing.T) {
	for name, want := range map[string]string{"codex": says("first") + "half", "paneward": says("first")} {
		d := newDesk(t, t.TempDir())
		d.add(d.path, "half")
		file, err := os.Open(d.path)
		holder := exec.Command("sleep", "60")
		holder.Args[0], holder.Stdin = name, file
		d.do(err, holder.Start(), file.Close())
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if argv, _ := proc.Argv(holder.Process.Pid); slices.Equal(argv, holder.Args) { // its exec is over
				break
			}
		}
		d.do(d.Mend(d.session), holder.Process.Kill())
		_ = holder.Wait() // it was killed
		d.wantText(d.path, want)
	}
}

func TestATranscriptIsNotMendedWithNowhereForTheOriginal(t *testing.T) {
	d := newDesk(t, t.TempDir())
	d.add(d.path, "half")
	d.add(d.DamagedPath(), "a file in the folder's place")
	if err := d.Mend(d.session); err == nil || !strings.Contains(err.Error(), d.path) {
		t.Errorf("got %v", err)
	}
	d.wantText(d.path, says("first")+"half")
}

func (d *desk) start() *Worker {
	w := d.Start(func(_ journal.Key, err error) {
		if err != nil {
			d.t.Error(err)
		}
	})
	d.t.Cleanup(w.Close)
	w.Keep(d.session)
	synctest.Wait()
	d.wantKept(1)
	return w
}

func TestASessionIsLetGoButItsLastCopyOnlyIfItIsKnownToBeOver(t *testing.T) {
	for name, c := range map[string]struct {
		wanted, deleted, over bool
		left                  int
	}{
		"wanted":                 {wanted: true, over: true, left: 1},
		"unknown":                {},
		"unknown, the last copy": {deleted: true, left: 1},
		"over, the last copy":    {deleted: true, over: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				d := newDesk(t, t.TempDir())
				w := d.start()
				if c.deleted {
					d.do(os.Remove(d.path))
				}
				var wanted []journal.Session
				if c.wanted {
					wanted = append(wanted, d.session)
				}
				w.Retain(wanted, func(journal.Key) bool { return c.over })
				synctest.Wait()
				w.Refresh(d.session.Key) // the last sync comes after the end
				synctest.Wait()
				d.wantKept(c.left)
			})
		})
	}
}

func TestWhatIsDeletedUnderALiveAgentGoesBackUnlessTheAgentLeaves(t *testing.T) {
	for _, then := range []journal.Phase{journal.Live, journal.Interrupted} {
		synctest.Test(t, func(t *testing.T) {
			d := newDesk(t, t.TempDir())
			d.session.Phase = journal.Live
			w := d.start()
			d.do(os.Remove(d.path))
			w.Refresh(d.session.Key)
			time.Sleep(grace - time.Second)
			d.session.Phase = then
			w.Keep(d.session)
			time.Sleep(2 * time.Second)
			if _, err := os.Stat(d.path); (err == nil) != (then == journal.Live) {
				t.Errorf("with the session %s: %v", then, err)
			}
		})
	}
}

func TestAFailureIsTriedAgainAtALaterWriteAndNotAtEach(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDesk(t, t.TempDir())
		d.add(d.Path(), "a file in the folder's place")
		reports := make(chan error, 3)
		w := d.Start(func(_ journal.Key, err error) { reports <- err })
		defer w.Close()
		w.Keep(d.session)
		if err := <-reports; err == nil {
			t.Fatal("no failure was reported")
		}
		d.do(os.Remove(d.Path()))
		for kept, pause := range []time.Duration{retryAfter - time.Second, time.Second} {
			time.Sleep(pause)
			w.Refresh(d.session.Key)
			synctest.Wait()
			d.wantKept(kept)
		}
		d.do(<-reports)
	})
}

func TestAFolderThatKeepsVanishingIsAFailureOnlyIfThatLasts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc, where a new folder fails as it does in one that was just removed")
	}
	for lasts, want := range map[time.Duration]error{time.Second: nil, time.Minute: os.ErrNotExist} {
		synctest.Test(t, func(t *testing.T) {
			d := newDesk(t, t.TempDir())
			d.do(os.Symlink("/proc", d.Path()))
			reports := make(chan error, 100)
			w := d.Start(func(_ journal.Key, err error) { reports <- err })
			defer w.Close()
			w.Keep(d.session)
			time.Sleep(lasts)
			synctest.Wait()
			d.do(os.Remove(d.Path()))
			if err := <-reports; !errors.Is(err, want) {
				t.Errorf("after %v the first report is %v, want %v", lasts, err, want)
			}
		})
	}
}
