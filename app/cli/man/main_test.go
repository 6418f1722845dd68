package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryPublicCommandHasAPage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "man1")
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for page, want := range map[string]string{"paneward.1": "paneward-restore", "paneward-restore.1": "dry-run"} {
		if text, err := os.ReadFile(filepath.Join(dir, page)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", page, want, err)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "paneward-keeper.1")); err == nil {
		t.Error("a hidden command has a page")
	}
}
