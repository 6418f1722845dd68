package kept

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
)

// Mend ends a session's transcript at its last whole line, if a power cut has left
// half a line or NUL bytes after it: an agent may join its next line to those, and
// so lose it. The original is kept. A file that an agent has open is left alone.
func (f Folder) Mend(s journal.Session) error {
	path, originals := f.torn(s), folderOf(f.DamagedPath(), s.Key)
	if path == "" || originals == "" {
		return nil
	}
	if err := mend(path, originals); err != nil {
		return fmt.Errorf("the transcript could not be mended: %w; if the resume goes wrong, remove the last line of %s", err, path)
	}
	return nil
}

// torn returns the session's transcript if Mend has work to do on it.
func (f Folder) torn(s journal.Session) string {
	present := f.host.Files(s).Transcripts
	if len(present) == 0 || filepath.Ext(present[0]) != ".jsonl" {
		return ""
	}
	path := resolved(present[0])
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if last, err := readAt(path, info.Size()-1, 1); err != nil || last[0] == '\n' || openInAnAgent(path) {
		return ""
	}
	return path
}

// mend works in place, so that links and permissions stay. It gives way to an
// agent that writes the file meanwhile.
func mend(path, originals string) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	end, unended, err := lastWholeLine(path, before.Size())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(originals, 0o700); err != nil {
		return err
	}
	original := filepath.Join(originals, time.Now().UTC().Format("2006-01-02T15-04-05.000")+".jsonl")
	err = posix.Replace(original, original+draftSuffix, func(draft string) error { return copyInto(draft, path, os.O_CREATE|os.O_EXCL, 0) })
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if now, err := file.Stat(); err != nil || !os.SameFile(before, now) || now.Size() != before.Size() {
		return err
	}
	err = file.Truncate(end)
	if err == nil && unended {
		_, err = file.WriteString("\n")
	}
	return errors.Join(err, file.Sync())
}

// openInAnAgent passes over other programs: the server itself opens the file to sync it, just as the resume claims it.
func openInAnAgent(path string) bool {
	return slices.ContainsFunc(proc.All(), func(p proc.Info) bool {
		if argv, _ := proc.Argv(p.ID.PID); hooks.Namesake(argv) == nil {
			return false
		}
		files, _ := proc.OpenFiles(p.ID.PID) // fails for another user's agent
		return slices.Contains(files, path)
	})
}

// lastWholeLine finds where it ends. unended means that it lacks only its newline.
func lastWholeLine(path string, size int64) (end int64, unended bool, err error) {
	const longest = 64 << 20 // a longer line is taken for broken, rather than read
	end, err = afterLast(path, size, func(b byte) bool { return b != 0 })
	if err != nil {
		return 0, false, err
	}
	start, err := afterLast(path, end, func(b byte) bool { return b == '\n' })
	if err != nil || end-start > longest {
		return start, false, err
	}
	line, err := readAt(path, start, end-start)
	if bytes.HasPrefix(line, []byte("{")) && json.Valid(line) {
		return end, true, err
	}
	return start, false, err
}

// afterLast is the offset just past the last byte before end that matches, or 0.
func afterLast(path string, end int64, matches func(byte) bool) (int64, error) {
	const chunk = 256 << 10
	for end > 0 {
		start := max(0, end-chunk)
		data, err := readAt(path, start, end-start)
		if err != nil {
			return 0, err
		}
		for i, b := range slices.Backward(data) {
			if matches(b) {
				return start + int64(i) + 1, nil
			}
		}
		end = start
	}
	return 0, nil
}
