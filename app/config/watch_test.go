package config

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// watch returns a function that waits until a change to path leads to a config
// with the given history.
func watch(t *testing.T, path string) func(history int) {
	t.Helper()
	loaded := make(chan int, 100)
	must(t, Watch(t.Context(), path, func() {
		c, _ := Load(path)
		loaded <- c.History
	}))
	return func(history int) {
		t.Helper()
		for deadline := time.After(20 * time.Second); ; {
			select {
			case got := <-loaded:
				if got == history {
					return
				}
			case <-deadline:
				t.Fatalf("never saw history = %d", history)
			}
		}
	}
}

func TestWatchFollowsAFileThroughItsLife(t *testing.T) {
	base := filepath.Join(t.TempDir(), ".config")
	path := filepath.Join(base, "paneward", "config.toml")
	await := watch(t, path)

	write(t, path, "history = 1")
	await(1)
	write(t, path, "history = 2")
	await(2)
	write(t, path+".new", "history = 3")
	must(t, os.Rename(path+".new", path))
	await(3)
	must(t, os.RemoveAll(base))
	await(defaults().History)
	write(t, path, "history = 4")
	await(4)
}

func TestWatchFollowsLinksIntoDotfiles(t *testing.T) {
	home := t.TempDir()
	in := func(name string) string { return filepath.Join(home, name) }
	write(t, in("dotfiles/one.toml"), "")
	write(t, in("elsewhere/two.toml"), "history = 2")
	must(t, os.Mkdir(in("stowed"), 0o700))
	must(t, os.Symlink("stowed", in("paneward")))
	must(t, os.Symlink("../dotfiles/one.toml", in("stowed/config.toml")))
	await := watch(t, in("paneward/config.toml"))

	write(t, in("dotfiles/one.toml"), "history = 1")
	await(1)
	must(t, os.Remove(in("stowed/config.toml")))
	must(t, os.Symlink(in("elsewhere/two.toml"), in("stowed/config.toml")))
	await(2)
	write(t, in("elsewhere/two.toml"), "history = 3")
	await(3)
}

func TestALoopOfLinksIsAnErrorAndNoHang(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.Symlink(path, path))
	must(t, Watch(t.Context(), path, func() {}))
	if _, err := Load(path); err == nil {
		t.Error("no error")
	}
}
