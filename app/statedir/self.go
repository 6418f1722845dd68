package statedir

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/paneward/paneward/pane/posix"
)

// The two scripts in bin try the program that was launched last, then the kept copy.
const (
	// With no program left the hook swallows its payload: an agent must never see it fail.
	hookScript = `#!/bin/sh
# Agents run this to tell paneward about their sessions. paneward rewrites it.
export PANEWARD_STATE_DIR="${0%%/*/*}"
for program in %s; do
	[ -x "$program" ] && exec "$program" hook "$@"
done
program=$(command -v paneward) && [ "$program" != "${0%%/*}/paneward" ] && exec "$program" hook "$@"
cat >/dev/null 2>&1
exit 0
`
	selfScript = `#!/bin/sh
# This makes paneward work in its own panes, even if it is not installed. paneward rewrites it.
for program in %s; do
	[ -x "$program" ] && exec "$program" "$@"
done
echo "paneward: the program has been removed; install it again" >&2
exit 1
`
)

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

func (d Dir) selfScript() string { return filepath.Join(d.Path, "bin", "paneward") }

// kept is in the cache: at many megabytes, it should not compete with the database for room.
func (d Dir) kept() string { return filepath.Join(cmp.Or(d.cache, d.Path), "kept", "paneward") }

// Self returns a path that runs paneward now: this program's own, or else the
// script that knows where to look. Ask again for each use.
func (d Dir) Self() string {
	for _, path := range []string{executable(), d.selfScript()} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			return path
		}
	}
	return "paneward"
}

// Install points the scripts in bin at this program. When they are right
// already it only reads, so every launch can afford it.
func (d Dir) Install() error {
	// After an upgrade removed this server's binary, keep the scripts that the newer one wrote.
	if _, err := os.Stat(executable()); err != nil {
		return nil //nolint:nilerr // the scripts fall back to the kept copy
	}
	return d.install(executable())
}

func (d Dir) install(program string) error {
	programs := posix.QuoteSh(program) + " " + posix.QuoteSh(d.kept())
	// Side by side they share their waits for the disk, which hold up a first launch.
	other := make(chan error, 1)
	go func() { other <- writeScript(d.selfScript(), fmt.Appendf(nil, selfScript, programs)) }()
	if err := cmp.Or(writeScript(d.HookScript(), fmt.Appendf(nil, hookScript, programs)), <-other); err != nil {
		return fmt.Errorf("install the hook script: %w", err)
	}
	return nil
}

func writeScript(path string, script []byte) error {
	if old, _ := os.ReadFile(path); bytes.Equal(old, script) {
		return nil
	}
	return replace(path, func(draft string) error { return os.WriteFile(draft, script, 0o700) })
}

// Keep saves this program for the day it is moved or deleted. Across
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
	return posix.Replace(path, path+"."+rand.Text(), write)
}
