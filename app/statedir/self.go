package statedir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
)

// hookScript finds its state folder from its own path, so its text is the same
// everywhere. With no binary left it swallows the payload: an agent must never
// see a hook fail.
const hookScript = `#!/bin/sh
# Agents run this to tell paneward about their sessions. paneward rewrites it.
bin=${0%/*}
export PANEWARD_STATE_DIR="${bin%/*}"
for program in "$bin/paneward" "$bin/kept/paneward"; do
	[ -x "$program" ] && exec "$program" hook "$@"
done
command -v paneward >/dev/null 2>&1 && exec paneward hook "$@"
cat >/dev/null 2>&1
exit 0
`

// executable is where this program was when first asked; it may have moved since.
var executable = sync.OnceValue(func() string {
	path, _ := os.Executable() // Self has other places to look
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
})

// HookScript returns the path that agents' hooks run. It never changes.
func (d Dir) HookScript() string { return filepath.Join(d.Path, "bin", "hook") }

func (d Dir) link() string { return filepath.Join(d.Path, "bin", "paneward") }
func (d Dir) kept() string { return filepath.Join(d.Path, "bin", "kept", "paneward") }

// Self returns a path that runs paneward now: this program's own, else the one
// launched last, else the kept copy. Ask again for each use.
func (d Dir) Self() string {
	for _, path := range []string{executable(), d.link(), d.kept()} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			return path
		}
	}
	return "paneward"
}

// Install writes the hook script and points bin/paneward at this program. When
// both are right already it only reads, so every launch can afford it.
func (d Dir) Install() error {
	if err := errors.Join(d.installScript(), d.installLink()); err != nil {
		return fmt.Errorf("install the hook script: %w", err)
	}
	return nil
}

func (d Dir) installScript() error {
	if text, _ := os.ReadFile(d.HookScript()); string(text) == hookScript {
		return nil
	}
	return replace(d.HookScript(), func(draft string) error { return os.WriteFile(draft, []byte(hookScript), 0o700) })
}

func (d Dir) installLink() error {
	if target, _ := os.Readlink(d.link()); target == executable() {
		return nil
	}
	return replace(d.link(), func(draft string) error { return os.Symlink(executable(), draft) })
}

// Keep saves this program in the folder for the day it is moved or deleted. Across
// file systems that is a copy of many megabytes, so call it in the background.
func (d Dir) Keep() error {
	source, err := os.Stat(executable())
	if err != nil {
		return fmt.Errorf("keep a copy of paneward: %w", err)
	}
	if kept, err := os.Stat(d.kept()); err == nil && kept.Size() == source.Size() && kept.ModTime().Equal(source.ModTime()) {
		return nil
	}
	// A server that was killed while copying leaves its draft behind.
	drafts, _ := os.ReadDir(filepath.Dir(d.kept()))
	for _, draft := range drafts {
		if filepath.Ext(draft.Name()) != "" {
			_ = os.Remove(filepath.Join(filepath.Dir(d.kept()), draft.Name()))
		}
	}
	err = replace(d.kept(), func(draft string) error {
		if os.Link(executable(), draft) == nil {
			return nil
		}
		if err := copyProgram(executable(), draft); err != nil {
			return err
		}
		return os.Chtimes(draft, source.ModTime(), source.ModTime())
	})
	if err != nil {
		return fmt.Errorf("keep a copy of paneward: %w", err)
	}
	return nil
}

func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// replace puts what write makes at path in one step, since a hook may run at any moment.
func replace(path string, write func(draft string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + "." + strconv.Itoa(os.Getpid())
	defer func() { _ = os.Remove(draft) }()
	if err := write(draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
