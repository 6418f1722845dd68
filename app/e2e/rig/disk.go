package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// NoDisk says why a machine can't have a disk of its own here, or is nil if it can.
var NoDisk = sync.OnceValue(func() error {
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		return errors.New("a power cut needs Linux and root")
	}
	dir, err := os.MkdirTemp(scratchRoot, "pw-disk")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	d := disk{image: filepath.Join(dir, "image"), folder: filepath.Join(dir, "home")}
	err = os.Mkdir(d.folder, 0o700)
	if err == nil {
		err = d.create()
	}
	if err != nil {
		return fmt.Errorf("a power cut needs mkfs.ext4 and a loop device: %w", err)
	}
	return d.unmount()
})

// NeedDisk skips the test if there can be no disk, and in CI fails it.
func NeedDisk(t testing.TB) {
	t.Helper()
	switch err := NoDisk(); {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
}

// UseDisk moves the home folder onto an ext4 image, so that CutPower can lose
// what was not synced. Call it before anything starts. Caches stay off the disk,
// as they would only make its copies slow.
func (m *Machine) UseDisk() {
	m.t.Helper()
	NeedDisk(m.t)
	m.Setenv("XDG_CACHE_HOME", m.Mkdir(filepath.Join(m.root, "cache")))
	d := &disk{image: filepath.Join(m.root, "image"), folder: m.Home}
	check(m.t, d.create())
	m.disk = d
}

// SyncDisk writes everything out, as the kernel would have within a minute.
func (m *Machine) SyncDisk() {
	m.t.Helper()
	check(m.t, runTool("sync", "--file-system", m.Home))
}

// CutPower is Crash, and also loses every write that had not reached the disk.
func (m *Machine) CutPower() {
	m.t.Helper()
	m.Crash()
	check(m.t, m.disk.cut())
}

// disk is an image file, mounted on a folder.
type disk struct{ image, folder string }

// create makes an image with what the folder holds.
func (d *disk) create() error {
	err := runTool("mkfs.ext4", "-q", "-d", d.folder, "-J", "size=16", "-E", "lazy_itable_init=1,lazy_journal_init=1", d.image, "2G")
	if err != nil {
		return err
	}
	return d.mount()
}

func (d *disk) mount() error {
	return runTool("mount", "-t", "ext4", "-o", "loop,noinit_itable", d.image, d.folder)
}

// unmount is lazy, because a child that a parallel test is starting holds our open files for a moment.
func (d *disk) unmount() error { return runTool("umount", "--lazy", d.folder) }

// cut copies the image before unmounting can write anything out, and mounts the copy.
func (d *disk) cut() error {
	copied := d.image + ".copy"
	// The kernel may commit its journal meanwhile, and the copy must be of one moment.
	for steady := false; !steady; {
		before, err := os.Stat(d.image)
		if err != nil {
			return err
		}
		if err := runTool("cp", "--sparse=always", d.image, copied); err != nil {
			return err
		}
		after, err := os.Stat(d.image)
		if err != nil {
			return err
		}
		steady = after.ModTime().Equal(before.ModTime())
	}
	if err := d.unmount(); err != nil {
		return err
	}
	if err := os.Rename(copied, d.image); err != nil {
		return err
	}
	return d.mount()
}

func runTool(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, out)
	}
	return nil
}
