package journal

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// delegated runs the calling test again in a process of its own, and without
// root's privileges, so that it can change limits. It reports false in that process.
func delegated(t *testing.T) bool {
	t.Helper()
	const marker = "PANEWARD_TEST_OWN_PROCESS"
	if os.Getenv(marker) == "" {
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = []string{marker + "=1", "GORACE=atexit_sleep_ms=0"}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return true
	}
	const nobody = 65534
	if os.Geteuid() == 0 && syscall.Seteuid(nobody) != nil {
		t.Skip("root ignores file modes, and there is no other user to become")
	}
	t.Cleanup(func() { _ = syscall.Seteuid(os.Getuid()) })
	return false
}

// fillDisk makes every write to a file fail until free is called.
func fillDisk(t *testing.T) (free func()) {
	t.Helper()
	var limit syscall.Rlimit
	mustDo(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	mustDo(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Max: limit.Max}))
	return func() { mustDo(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }
}

func setModes(t *testing.T, dir string, folder, file os.FileMode) {
	t.Helper()
	for _, entry := range valueOf(os.ReadDir(dir)) {
		mustDo(t, os.Chmod(filepath.Join(dir, entry.Name()), file))
	}
	mustDo(t, os.Chmod(dir, folder))
}

func TestWritesResumeWhenAFullDiskHasRoomAgain(t *testing.T) {
	if delegated(t) {
		return
	}
	s := withBackup(t)
	free := fillDisk(t)
	wantError(t, s.Commit(stored("late", Live, 4)), ErrFull)
	wantError(t, s.Backup(), ErrFull)
	wantError(t, Spool(s.dir, Event{Kind: Active}), ErrFull)
	wantSame(t, idsOf(s.Sessions()), "logged checkpointed backed-up")
	free()
	mustDo(t, errors.Join(s.Commit(stored("late", Live, 4)), s.Backup()))
	wantSame(t, idsOf(s.Sessions()), "late logged checkpointed backed-up")
}

func TestOpeningOnAnUnwritableDiskReadsWhatIsThereAndWritesLater(t *testing.T) {
	if delegated(t) {
		return
	}
	obstacles := map[error]func(dir string) (lift func()){
		ErrFull: func(string) func() { return fillDisk(t) },
		ErrReadOnly: func(dir string) func() {
			setModes(t, dir, 0o500, 0o400)
			return func() { setModes(t, dir, 0o700, 0o600) }
		},
	}
	for failure, obstruct := range obstacles {
		s := withBackup(t)
		crashed, unindexed := crashImage(t, s), crashImage(t, s)
		mustDo(t, errors.Join(os.Remove(filepath.Join(unindexed, fileName+indexSuffix)), s.Close()))
		damaged := crashImage(t, s)
		rewrite(t, filepath.Join(damaged, fileName), halved)

		const all = " logged checkpointed backed-up"
		for dir, ids := range map[string]string{s.dir: all, crashed: all, unindexed: all, damaged: " backed-up", t.TempDir(): ""} {
			t.Log(failure, dir)
			lift := obstruct(dir)
			if dir != damaged {
				viewer := openViewer(t, dir)
				wantSame(t, len(valueOf(viewer.Sessions())) > 0, ids != "")
				mustDo(t, errors.Join(viewer.Check(), viewer.Close()))
			}
			s, _ := openStore(t, dir)
			wantError(t, s.Commit(stored("late", Live, 4)), failure)
			wantSame(t, idsOf(s.Sessions()), ids[min(1, len(ids)):])
			lift()
			mustDo(t, s.Commit(stored("late", Live, 4)))
			wantSame(t, idsOf(s.Sessions()), "late"+ids)
		}
	}
}
