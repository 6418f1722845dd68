package statedir

import (
	"log/slog"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const (
	logName  = "paneward.log"
	logLimit = 1 << 20
	logFlags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
)

// LogPath returns where the server and the keeper log, panics included.
func (d Dir) LogPath() string {
	if spare, err := d.existingSpare(); err == nil {
		if _, err := os.Stat(filepath.Join(spare, logName)); err == nil {
			return filepath.Join(spare, logName)
		}
	}
	return filepath.Join(d.Path, logName)
}

// Logger logs to LogPath, which stays near 1 MiB; one older file is kept beside
// it. Where no log can be written, lines are dropped.
func (d Dir) Logger() *slog.Logger {
	file, err := d.openLog()
	if err != nil {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(&boundedLog{file}, nil)).With("pid", os.Getpid())
}

func (d Dir) openLog() (*os.File, error) {
	return inEither(d, func(folder string) (*os.File, error) {
		return os.OpenFile(filepath.Join(folder, logName), logFlags, 0o600)
	})
}

// boundedLog copies and truncates instead of renaming, because other processes
// have the same file open as their stderr.
type boundedLog struct{ file *os.File }

// reopen follows the removal of the log. A daemon's stderr moves along, so that a panic can still be read.
func (l *boundedLog) reopen() {
	file, err := os.OpenFile(l.file.Name(), logFlags, 0o600)
	if err != nil {
		return
	}
	old, oldErr := l.file.Stat()
	stderr, stderrErr := os.Stderr.Stat()
	if oldErr == nil && stderrErr == nil && os.SameFile(old, stderr) {
		_ = unix.Dup2(int(file.Fd()), unix.Stderr) // or else it stays as it was
	}
	_ = l.file.Close()
	l.file = file
}

func (l *boundedLog) Write(line []byte) (int, error) {
	if !isAt(l.file, l.file.Name()) {
		l.reopen()
	}
	if info, err := l.file.Stat(); err == nil && info.Size() > logLimit {
		if old, err := os.ReadFile(l.file.Name()); err == nil {
			_ = os.WriteFile(l.file.Name()+".1", old, 0o600) // the bound matters more than old lines
		}
		_ = l.file.Truncate(0)
	}
	return l.file.Write(line)
}
