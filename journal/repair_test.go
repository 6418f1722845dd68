package journal

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// crashImage copies an open store's folder: what a power cut would leave.
func crashImage(t *testing.T, s *Store) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range filesIn(t, s.dir) {
		mustDo(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// withBackup has one session in the backup, one more in the main file, and one only in the log.
func withBackup(t *testing.T) *Store {
	t.Helper()
	s, _ := openStore(t, t.TempDir())
	mustDo(t, errors.Join(
		s.Commit(stored("backed-up", Live, 1)), s.Backup(),
		s.Commit(stored("checkpointed", Live, 2)), s.checkpoint(),
		s.Commit(stored("logged", Live, 3))))
	return s
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) []byte {
	t.Helper()
	content := change(valueOf(os.ReadFile(path)))
	mustDo(t, os.WriteFile(path, content, 0o600))
	return content
}

func noise(b []byte) []byte {
	_, _ = rand.NewChaCha8([32]byte{1}).Read(b)
	return b
}

func halved(b []byte) []byte { return b[:len(b)/2] }

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}

func TestACrashLosesNoCommit(t *testing.T) {
	s, notice := openStore(t, crashImage(t, withBackup(t)))
	wantSame(t, notice, "")
	wantSame(t, idsOf(s.Sessions()), "logged checkpointed backed-up")
}

func TestACrashDuringACheckpointIsNotDamage(t *testing.T) {
	s := withBackup(t)
	mustDo(t, s.Commit(manyStored("more", 100, Ended)...))
	dir := crashImage(t, s)
	mustDo(t, s.checkpoint())
	// The first page, written first, already counts pages that are still only in the log.
	rewrite(t, filepath.Join(dir, fileName), func(b []byte) []byte {
		copy(b, valueOf(os.ReadFile(s.path()))[:4096])
		return b
	})
	s, notice := openStore(t, dir)
	wantSame(t, notice, "")
	wantSame(t, len(valueOf(s.Sessions())), 103)
}

func TestADamagedFileIsSetAsideForTheBackup(t *testing.T) {
	const formatAt = 60 // where the header has user_version
	damages := map[string]func([]byte) []byte{
		"cut in half":      halved,
		"emptied":          func([]byte) []byte { return []byte{} },
		"cut to one byte":  func(b []byte) []byte { return b[:1] },
		"zeroed":           func(b []byte) []byte { return make([]byte, len(b)) },
		"noise":            noise,
		"format zeroed":    func(b []byte) []byte { clear(b[formatAt : formatAt+4]); return b },
		"format negative":  func(b []byte) []byte { b[formatAt] |= 0x80; return b },
		"noise at the end": func(b []byte) []byte { noise(b[len(b)-8192:]); return b },
	}
	for name, damage := range damages {
		for _, end := range []string{"crash", "quit"} {
			t.Run(name+" after a "+end, func(t *testing.T) {
				s := withBackup(t)
				if end == "quit" {
					mustDo(t, s.Close())
				}
				dir := crashImage(t, s)
				damaged := rewrite(t, filepath.Join(dir, fileName), damage)
				log := filesIn(t, dir)[fileName+logSuffix]

				s, notice := openStore(t, dir)
				wantText(t, notice, "was damaged", "paneward.damaged-1.db", "Continuing from the backup")
				wantSame(t, idsOf(s.Sessions()), "backed-up")
				mustDo(t, errors.Join(s.Commit(stored("next", Live, 4)), s.Check()))
				if files := filesIn(t, dir); files["paneward.damaged-1.db"] != string(damaged) || files["paneward.damaged-1.db-wal"] != log {
					t.Error("the damaged file and its log were not kept as they were")
				}
			})
		}
	}
}

func TestALargeFileCutInHalfIsNoticedOnOpening(t *testing.T) {
	s := withBackup(t)
	mustDo(t, errors.Join(s.Commit(manyStored("past", 2500, Ended)...), s.checkpoint(), s.Commit(manyStored("late", 100, Live)...)))
	if sizeOf(s.path()) <= scanLimit {
		t.Fatal("the file is not large")
	}
	crashed := crashImage(t, s)
	mustDo(t, s.Close())
	for _, dir := range []string{crashed, s.dir} {
		rewrite(t, filepath.Join(dir, fileName), func(b []byte) []byte { return b[:len(b)/2/4096*4096] })
		_, notice := openStore(t, dir)
		wantText(t, notice, "was damaged")
	}
}

func TestAWrongLogIsTakenAwayAndTheMainFileKept(t *testing.T) {
	faults := map[string]func(t *testing.T, log string){
		"was missing":    func(t *testing.T, log string) { mustDo(t, os.Remove(log)) },
		"was unreadable": func(t *testing.T, log string) { rewrite(t, log, noise) },
		"did not belong": func(t *testing.T, log string) {
			rewrite(t, log, func([]byte) []byte { return valueOf(os.ReadFile(withBackup(t).path() + logSuffix)) })
		},
	}
	for fault, cause := range faults {
		t.Run(fault, func(t *testing.T) {
			dir := crashImage(t, withBackup(t))
			cause(t, filepath.Join(dir, fileName+logSuffix))
			log := filesIn(t, dir)[fileName+logSuffix]

			s, notice := openStore(t, dir)
			wantText(t, notice, fault, "may be lost")
			wantSame(t, idsOf(s.Sessions()), "checkpointed backed-up")
			wantSame(t, filesIn(t, dir)["paneward.damaged-1.db-wal"] == log, true)
		})
	}
}

func TestAnOldLogDoesNotUndoLaterWrites(t *testing.T) {
	s := withBackup(t)
	old := valueOf(os.ReadFile(s.path() + logSuffix))
	mustDo(t, errors.Join(s.Commit(stored("later", Live, 4)), s.Close(), os.WriteFile(s.path()+logSuffix, old, 0o600)))
	s, notice := openStore(t, s.dir)
	wantText(t, notice, "did not belong")
	wantSame(t, idsOf(s.Sessions()), "later logged checkpointed backed-up")
}

func TestAMissingFileComesBackFromTheBackup(t *testing.T) {
	dir := crashImage(t, withBackup(t))
	mustDo(t, os.Remove(filepath.Join(dir, fileName)))
	s, notice := openStore(t, dir)
	wantText(t, notice, "was missing", "Continuing from the backup")
	wantSame(t, idsOf(s.Sessions()), "backed-up")
}

func TestWithADamagedBackupBothAreKeptAndTheStoreStartsEmpty(t *testing.T) {
	s := withBackup(t)
	mustDo(t, s.Close())
	file, backup := rewrite(t, s.path(), noise), rewrite(t, s.backupPath(), halved)
	s, notice := openStore(t, s.dir)
	wantText(t, notice, "no usable backup")
	wantSame(t, idsOf(s.Sessions()), "")
	files := filesIn(t, s.dir)
	wantSame(t, files["paneward.damaged-1.db"] == string(file) && files["paneward.damaged-2.db"] == string(backup), true)
}

func TestTheNoticeOfARepairWaitsForALaunch(t *testing.T) {
	s := withBackup(t)
	mustDo(t, s.Close())
	rewrite(t, s.path(), halved)
	_, err := OpenReadOnly(s.dir)
	wantError(t, err, ErrDamaged)

	hook, first := openStore(t, s.dir)
	mustDo(t, hook.Close())
	server, second := openStore(t, s.dir)
	mustDo(t, errors.Join(server.NoteStart(minute(9)), server.Close()))
	_, third := openStore(t, s.dir)
	wantText(t, first, "was damaged")
	wantSame(t, []string{second, third}, []string{first, ""})
}

func TestDamageWhileRunningSparesTheBackupAndIsRepaired(t *testing.T) {
	damages := map[string]func(t *testing.T, path string){
		"noise":   func(t *testing.T, path string) { rewrite(t, path, noise) },
		"deleted": func(t *testing.T, path string) { mustDo(t, os.Remove(path)) },
		"inside a record": func(t *testing.T, path string) {
			rewrite(t, path, func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`"phase":`), []byte("xxxxxxxx")) })
		},
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := withBackup(t)
			mustDo(t, s.checkpoint())
			good := valueOf(os.ReadFile(s.backupPath()))
			damage(t, s.path())
			wantError(t, s.Check(), ErrDamaged)
			wantError(t, s.Backup(), ErrDamaged)
			wantSame(t, bytes.Equal(valueOf(os.ReadFile(s.backupPath())), good), true)

			notice, sessions := "Continuing from the backup", "in-memory backed-up"
			if name == "deleted" { // the open file is still whole
				notice, sessions = "written back", "in-memory logged checkpointed backed-up"
			}
			wantText(t, valueOf(s.Repair()), notice)
			mustDo(t, s.Commit(Change{Put: stored("in-memory", Live, 5).Put}))
			wantSame(t, idsOf(s.Sessions()), sessions)
			mustDo(t, s.Backup())
		})
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	s := withBackup(t)
	mustDo(t, s.exec(`DROP TABLE store; PRAGMA user_version = 99`))
	crashed := crashImage(t, s)
	mustDo(t, s.Close())
	for _, dir := range []string{crashed, s.dir} {
		before := filesIn(t, dir)
		_, _, err := Open(dir)
		wantError(t, err, ErrNewer)
		wantText(t, err.Error(), "format 99", "upgrade paneward")
		_, err = OpenReadOnly(dir)
		wantError(t, err, ErrNewer)
		after := filesIn(t, dir)
		for _, name := range []string{fileName, fileName + logSuffix, backupName} {
			if after[name] != before[name] {
				t.Errorf("%s changed", name)
			}
		}
	}
}

func TestWritingBackAfterARepairBringsClosesAndDropsToo(t *testing.T) {
	s, _ := openStore(t, t.TempDir())
	mustDo(t, s.Commit(stored("forgotten since", Live, 1), Change{Event: Event{Kind: PaneClosed, Pane: "p1"}}))
	memory := NewState(stored("new", Live, 2).Put, []string{"p1", "p2"})
	mustDo(t, s.Commit(memory.Shortfall(valueOf(s.Load()))...))
	wantSame(t, idsOf(s.Sessions()), "new")
	wantSame(t, valueOf(s.ClosedPanes()), []string{"p1", "p2"})
}
