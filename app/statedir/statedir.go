// Package statedir is the state folder and what lives in it besides the
// database: locks, sockets, the log, and a stable way back to this program.
package statedir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// EnvVar names the state folder to every process that paneward starts.
const EnvVar = "PANEWARD_STATE_DIR"

// Dir is a state folder. Its locks and sockets keep working when the folder is
// full or read-only, by moving to a private folder under /tmp; reporting that
// nothing can be saved is left to whoever opens the database.
type Dir struct {
	Path  string // absolute
	cache string // empty if the environment names none
	host  host   // zero on a local disk

	withKeeper bool
}

// Resolve names the state folder from the environment, and changes nothing.
func Resolve(getenv func(string) string) (Dir, error) {
	var path string
	switch {
	case getenv(EnvVar) != "":
		path = getenv(EnvVar)
	case filepath.IsAbs(getenv("XDG_STATE_HOME")):
		path = filepath.Join(getenv("XDG_STATE_HOME"), "paneward")
	case getenv("HOME") != "":
		path = filepath.Join(getenv("HOME"), ".local", "state", "paneward")
	default:
		return Dir{}, errors.New("no state folder, because HOME is not set; set HOME or " + EnvVar)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return Dir{}, fmt.Errorf("find the state folder: %w; set %s to an absolute path", err, EnvVar)
	}
	d := Dir{Path: path, cache: cacheFolder(getenv)}
	if onNetworkDisk(path) {
		d = d.on(thisHost())
	}
	return d, nil
}

func cacheFolder(getenv func(string) string) string {
	for _, base := range []string{getenv("XDG_CACHE_HOME"), filepath.Join(getenv("HOME"), ".cache")} {
		if filepath.IsAbs(base) {
			return filepath.Join(base, "paneward")
		}
	}
	return ""
}

// Create makes the folder, private to its owner. A disk that takes no writes is not an error.
func (d Dir) Create() error {
	if err := os.MkdirAll(d.Path, 0o700); err != nil && !unwritable(err) {
		return fmt.Errorf("create the state folder: %w; set %s to a folder of your own", err, EnvVar)
	}
	// A sticky folder, such as /tmp itself, is shared on purpose.
	if info, err := os.Stat(d.Path); err == nil && info.Mode()&0o077 != 0 && info.Mode()&fs.ModeSticky == 0 {
		_ = os.Chmod(d.Path, info.Mode().Perm()&0o700) // the files inside are private in any case
	}
	if !d.Shared() {
		return nil
	}
	if err := d.host.mark(d.Path); err != nil && !unwritable(err) {
		return fmt.Errorf("mark the state folder as this host's: %w", err)
	}
	return nil
}

// Database returns the path of the SQLite file.
func (d Dir) Database() string { return filepath.Join(d.Path, "paneward.db") }

// SearchIndex returns the path of the search index: in the cache, in a folder that is this state folder's alone.
func (d Dir) SearchIndex() string {
	sum := sha256.Sum256([]byte(d.Path))
	return filepath.Join(cmp.Or(d.cache, d.Path), "search", hex.EncodeToString(sum[:8]), "index.db")
}

// TryWriting reports whether the folder takes a file now. One that does not exist yet passes.
func (d Dir) TryWriting() error {
	file, err := os.CreateTemp(d.Path, "probe")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString("probe")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func unwritable(err error) bool {
	return errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOSPC) ||
		errors.Is(err, syscall.EDQUOT) || errors.Is(err, fs.ErrPermission)
}

// sparePath ignores TMPDIR and the like: a hook must find the server whatever
// environment its agent hands it.
func (d Dir) sparePath() string {
	sum := sha256.Sum256([]byte(d.Path))
	return fmt.Sprintf("/tmp/paneward-%d-%x", os.Getuid(), sum[:8])
}

// spare creates the stand-in for a state folder that takes no writes.
func (d Dir) spare() (string, error) {
	if err := os.Mkdir(d.sparePath(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return d.existingSpare()
}

// existingSpare trusts the spare folder only if nobody else could have planted it.
func (d Dir) existingSpare() (string, error) {
	path := d.sparePath()
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	st, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(st.Uid) != os.Getuid() || !info.IsDir() || info.Mode()&0o077 != 0 {
		return "", fmt.Errorf("%s is not a private folder of yours; remove it", path)
	}
	return path, nil
}

// inEither tries the state folder and then the spare one. If both fail, the
// first error is the one that explains why.
func inEither[T any](d Dir, try func(folder string) (T, error)) (T, error) {
	result, err := try(d.Path)
	if err == nil {
		return result, nil
	}
	if spare, spareErr := d.spare(); spareErr == nil {
		if result, spareErr := try(spare); spareErr == nil {
			return result, nil
		}
	}
	return result, err
}
