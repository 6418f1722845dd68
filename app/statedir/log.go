package statedir

import (
	"log/slog"
	"os"
	"path/filepath"
)

const (
	logName  = "paneward.log"
	logLimit = 1 << 20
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
	return slog.New(slog.NewTextHandler(boundedLog{file}, nil)).With("pid", os.Getpid())
}

func (d Dir) openLog() (*os.File, error) {
	return inEither(d, func(folder string) (*os.File, error) {
		return os.OpenFile(filepath.Join(folder, logName), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	})
}

// boundedLog copies and truncates instead of renaming, because other processes
// have the same file open as their stderr.
type boundedLog struct{ file *os.File }

func (l boundedLog) Write(line []byte) (int, error) {
	if info, err := l.file.Stat(); err == nil && info.Size() > logLimit {
		if old, err := os.ReadFile(l.file.Name()); err == nil {
			_ = os.WriteFile(l.file.Name()+".1", old, 0o600) // the bound matters more than old lines
		}
		_ = l.file.Truncate(0)
	}
	return l.file.Write(line)
}
