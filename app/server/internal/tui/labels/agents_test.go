package labels

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/hooks"
)

func TestTheInstalledAgentsAreOfferedFirstAndThenAllTheOthers(t *testing.T) {
	all, bin := hooks.All(), t.TempDir()
	last := all[len(all)-1]
	if err := os.WriteFile(filepath.Join(bin, last.Executable), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	got := InstalledFirst([]string{"PATH=" + bin})
	if len(got) != len(all) || got[0].ID != last.Name || got[1].ID != all[0].Name {
		t.Errorf("got %+v, want %s and then the rest in their order", got, last.Name)
	}
	if got[0].Detail != "" || got[1].Detail != "not on PATH" {
		t.Errorf("got %+v, want a remark only on those that are not installed", got[:2])
	}
}
