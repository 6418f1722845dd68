package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func removing(patterns ...string) func(*testing.T, *Store) {
	return func(t *testing.T, s *Store) {
		for _, pattern := range patterns {
			for _, path := range valueOf(filepath.Glob(filepath.Join(s.dir, pattern))) {
				mustDo(t, os.RemoveAll(path))
			}
		}
	}
}

func TestRemovedFilesAreWrittenBackWithTheirWholeHistory(t *testing.T) {
	for name, remove := range map[string]func(*testing.T, *Store){
		"the folder":    removing(""),
		"every file":    removing("paneward*.db*"),
		"the main file": removing(fileName),
		"the log":       removing(fileName + logSuffix),
		"the index":     removing(fileName + indexSuffix),
	} {
		t.Run(name, func(t *testing.T) {
			s := withBackup(t)
			mustDo(t, errors.Join(s.Commit(stored("over", Ended, 4)), s.InPlace()))
			remove(t, s)
			wantError(t, s.InPlace(), ErrDamaged)
			wantError(t, s.Commit(stored("refused", Live, 5)), ErrDamaged)

			wantText(t, valueOf(s.Repair()), "was missing", "written back")
			mustDo(t, errors.Join(s.Commit(stored("next", Live, 6)), s.InPlace(), s.Check()))
			after, _ := openStore(t, crashImage(t, s))
			wantSame(t, idsOf(after.Sessions()), "next over logged checkpointed backed-up")
			wantSame(t, SetAside(s.dir), nil)
		})
	}
}

func TestAFileThatTookTheDatabasesPlaceIsKept(t *testing.T) {
	s := withBackup(t)
	other := filesIn(t, s.dir)[backupName]
	mustDo(t, os.Rename(s.backupPath(), s.path()))
	wantError(t, s.InPlace(), ErrDamaged)

	wantText(t, valueOf(s.Repair()), "was replaced", "paneward.damaged-1.db")
	wantSame(t, idsOf(s.Sessions()), "logged checkpointed backed-up")
	wantSame(t, filesIn(t, s.dir)["paneward.damaged-1.db"] == other, true)
}

func TestAnOlderCopyPouredIntoTheFileIsNoticed(t *testing.T) {
	for _, name := range []string{fileName, backupName} {
		s := withBackup(t)
		older := filesIn(t, s.dir)[name]
		mustDo(t, errors.Join(s.checkpoint(), s.InPlace(), s.Commit(stored("later", Live, 4))))
		mustDo(t, os.WriteFile(s.path(), []byte(older), 0o600))
		wantError(t, s.InPlace(), ErrDamaged)
	}
}

func TestAHoleInTheLogIsToldAndWhatCameBeforeItStays(t *testing.T) {
	s := withBackup(t)
	hole := sizeOf(s.path()+logSuffix) + 100
	mustDo(t, errors.Join(s.Commit(stored("in-the-hole", Live, 4)), s.Commit(stored("beyond", Live, 5))))
	dir := crashImage(t, s)
	damaged := rewrite(t, filepath.Join(dir, fileName+logSuffix), func(b []byte) []byte { b[hole]++; return b })

	s, notice := openStore(t, dir)
	wantText(t, notice, "log was damaged", "paneward.damaged-1.db-wal")
	wantSame(t, idsOf(s.Sessions()), "logged checkpointed backed-up")
	wantSame(t, filesIn(t, dir)["paneward.damaged-1.db-wal"] == string(damaged), true)

	mustDo(t, s.NoteStart(minute(6)))
	_, notice = openStore(t, crashImage(t, s))
	wantSame(t, notice, "")
}

func TestALastTransactionThatAPowerCutToreIsNoDamage(t *testing.T) {
	s := withBackup(t)
	first := sizeOf(s.path() + logSuffix)
	mustDo(t, s.Commit(stored("torn", Live, 4)))
	const frame = frameHeaderSize + 4096
	for at := first; at < sizeOf(s.path()+logSuffix); at += frame {
		dir := crashImage(t, s)
		rewrite(t, filepath.Join(dir, fileName+logSuffix), func(b []byte) []byte { clear(b[at : at+frame]); return b })
		after, notice := openStore(t, dir)
		wantSame(t, notice, "")
		wantSame(t, idsOf(after.Sessions()), "logged checkpointed backed-up")
	}
}
