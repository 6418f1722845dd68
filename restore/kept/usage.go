package kept

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"github.com/paneward/paneward/journal"
)

// Usage is what a Folder holds.
type Usage struct {
	// Sessions have kept transcripts. Deleted counts those of which the agent lacks one.
	Sessions, Deleted int
	// Bytes is the size of the kept files. Extra is the part that takes space of
	// its own, which a link to an agent's file does not.
	Bytes, Extra int64
	// Originals counts the files from before a mend, and OriginalBytes is their size.
	Originals     int
	OriginalBytes int64
}

// Usage measures the folder.
func (f Folder) Usage() (u Usage) {
	for _, key := range keysIn(f.Path()) {
		entries := f.entries(key)
		if len(entries) > 0 {
			u.Sessions++
		}
		if slices.ContainsFunc(entries, entry.vacant) {
			u.Deleted++
		}
		for _, path := range filesIn(folderOf(f.Path(), key)) {
			if info, err := os.Stat(path); err == nil {
				u.Bytes += info.Size()
				if links(info) == 1 {
					u.Extra += info.Size()
				}
			}
		}
	}
	for _, path := range filesIn(f.DamagedPath()) {
		if info, err := os.Stat(path); err == nil {
			u.Originals++
			u.OriginalBytes += info.Size()
		}
	}
	return u
}

func links(info os.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Nlink) //nolint:unconvert // its width differs between systems
	}
	return 1
}

// Check names a transcript of the session that is not kept, and says why as far as that shows.
func (f Folder) Check(s journal.Session) *Failure {
	entries := f.entries(s.Key)
	for _, transcript := range f.host.Files(s).Transcripts {
		info, err := os.Stat(transcript)
		if err != nil {
			continue // deleted this moment
		}
		var held os.FileInfo
		if at := slices.IndexFunc(entries, func(e entry) bool { return e.isFor(transcript) }); at >= 0 {
			held, _ = os.Stat(entries[at].path)
		}
		if os.SameFile(info, held) {
			continue
		}
		switch _, err := readAt(transcript, 0, 1); {
		case err != nil:
			return cannotKeep(transcript, err)
		case info.Size() > copyLimit:
			return cannotKeep(transcript, errTooLarge)
		case held == nil:
			return &Failure{transcript, errors.New("no server has linked or copied it"), "run `paneward`; if it is running, its log says why"}
		}
	}
	return nil
}
