package kept

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

const (
	// copyLimit keeps one transcript from filling the database's disk. A hard link has no limit.
	copyLimit = 1 << 30
	// sample is how much of a file is compared, at each end, to tell that another continues it.
	sample = 4 << 10
)

var errTooLarge = errors.New("it is larger than 1 GiB and can't be linked")

// keep brings a session's kept files up to date with its agent's. It removes
// one only when the same transcript is kept from a new place.
func (f Folder) keep(s journal.Session) (failure error) {
	folder := folderOf(f.Path(), s.Key)
	if folder == "" {
		return nil
	}
	for _, transcript := range f.host.Files(s).Transcripts {
		origin := resolved(transcript)
		e := entry{filepath.Join(folder, origin), origin}
		if err := f.keepFile(s.Key, e); err != nil && !e.vacant() && failure == nil {
			failure = cannotKeep(origin, err)
		}
	}
	return failure
}

// Failure is a transcript that is not kept.
type Failure struct {
	Path   string
	Cause  error
	Remedy string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s: %v; %s", f.Path, f.Cause, f.Remedy)
}

func (f *Failure) Unwrap() error { return f.Cause }

func cannotKeep(transcript string, cause error) *Failure {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err // its path is the transcript's again, or a draft's
	}
	if errors.Is(cause, errTooLarge) {
		return &Failure{transcript, cause, "put the state folder on the same file system"}
	}
	return &Failure{transcript, cause, "check that it is readable, and that the state folder is writable and has room"}
}

func (f Folder) keepFile(key journal.Key, e entry) error {
	if err := e.update(); err != nil {
		return err
	}
	for _, old := range f.entries(key) {
		if old != e && old.isFor(e.origin) {
			removeWithEmptyFolders(old.path)
		}
	}
	return nil
}

func removeWithEmptyFolders(path string) {
	for os.Remove(path) == nil { // ends at the session's folder, which has the newer file
		path = filepath.Dir(path)
	}
}

func (e entry) update() error {
	own, err := os.Stat(e.origin)
	if err != nil {
		return err
	}
	held, _ := os.Stat(e.path) // nil if it is not kept yet
	if os.SameFile(own, held) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(e.path), 0o700); err != nil {
		return err
	}
	draft := e.path + draftSuffix
	_ = os.Remove(draft) // left by a server that was killed
	if held == nil {
		return e.keepFirst(draft, own.Size())
	}
	linked := os.Link(e.origin, draft) == nil
	if !linked && own.Size() > copyLimit {
		return errTooLarge
	}
	switch {
	case !sameAt(e.path, e.origin, 0, held.Size()):
		// An agent whose transcript was deleted under it starts a new one with only the later turns.
		if err := os.Rename(e.path, e.path+replacedSuffix); err != nil {
			return err
		}
	case !linked && links(held) == 1 && sameAt(e.path, e.origin, max(0, held.Size()-sample), held.Size()):
		// The agent has only appended, so the copy needs only the new bytes. They are not synced: the agent's
		// own file is, and if a power cut spoils the copy's end, it no longer matches and is copied whole.
		return copyInto(e.path, e.origin, os.O_APPEND, held.Size())
	}
	if linked {
		return posix.Replace(e.path, draft, func(string) error { return nil })
	}
	return posix.Replace(e.path, draft, e.copyTo)
}

// keepFirst links without a draft, whose renaming would wake whoever watches the file a second time.
func (e entry) keepFirst(draft string, size int64) error {
	if err := posix.Sync(e.origin); err != nil {
		return err
	}
	if os.Link(e.origin, e.path) == nil {
		return posix.Sync(filepath.Dir(e.path))
	}
	if size > copyLimit {
		return errTooLarge
	}
	return posix.Replace(e.path, draft, e.copyTo)
}

func (e entry) copyTo(draft string) error { return copyInto(draft, e.origin, os.O_CREATE|os.O_EXCL, 0) }

// sameAt reports whether two files have the same sample of bytes from start, up to end.
func sameAt(a, b string, start, end int64) bool {
	size := min(sample, end-start)
	fromA, errA := readAt(a, start, size)
	fromB, errB := readAt(b, start, size)
	return errA == nil && errB == nil && bytes.Equal(fromA, fromB)
}

func readAt(path string, start, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	_, err = file.ReadAt(data, start)
	return data, err
}

// copyInto writes source, from an offset on, to the private file that flags open at target.
func copyInto(target, source string, flags int, from int64) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	if _, err := in.Seek(from, io.SeekStart); err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// sweep lets go of the sessions that are not wanted. It spares a last copy unless
// its session is known to be over: a journal that was lost knows of no session.
func (f Folder) sweep(wanted, over func(journal.Key) bool) {
	for _, key := range keysIn(f.Path()) {
		if !wanted(key) && (!slices.ContainsFunc(f.entries(key), entry.vacant) || over(key)) {
			_ = os.RemoveAll(folderOf(f.Path(), key)) // the next sweep tries again
		}
	}
}
