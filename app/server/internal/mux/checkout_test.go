package mux

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The folders under testdata/reftable were written by git 2.56.
func TestTheBranchOfAReftableRepositoryIsReadFromItsTables(t *testing.T) {
	for sample, want := range map[string]string{
		"unborn":          "main",
		"switched":        "fix/tax", // an older table says main
		"worktree":        "feature/" + strings.Repeat("x", 130),
		"detached-sha256": "ad18173",
		"missing":         "",
	} {
		git := filepath.Join(t.TempDir(), ".git")
		tables, err := filepath.Abs(filepath.Join("testdata", "reftable", sample))
		err = errors.Join(err, os.Mkdir(git, 0o700), os.Symlink(tables, filepath.Join(git, "reftable")),
			os.WriteFile(filepath.Join(git, "HEAD"), []byte("ref: refs/heads/.invalid\n"), 0o600))
		if got := findCheckout(filepath.Dir(git)).Branch; err != nil || got != want {
			t.Errorf("%s is on %q (%v), want %q", sample, got, err, want)
		}
	}
}

// FuzzReftable checks that a damaged table gives a head or none, and no panic.
func FuzzReftable(f *testing.F) {
	tables, _ := filepath.Glob("testdata/reftable/*/*.ref")
	for _, path := range tables {
		table := readStart(path)
		for _, size := range []int{5, 26, 33, 40, len(table)} {
			f.Add(table[:size])
		}
	}
	f.Fuzz(func(t *testing.T, table []byte) {
		if head := headInTable(table); len(head) > 2*len(table) {
			t.Errorf("%q is more than the table holds", head)
		}
	})
}
