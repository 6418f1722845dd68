package tasking

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/hooks"
)

func TestANewTaskOffersTheInstalledAgentsFirstAndThenAllTheOthers(t *testing.T) {
	all, bin := hooks.All(), t.TempDir()
	last := all[len(all)-1]
	if err := os.WriteFile(filepath.Join(bin, last.Executable), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	got := installedFirst([]string{"PATH=" + bin})
	if len(got) != len(all) || got[0].ID != last.Name || got[1].ID != all[0].Name {
		t.Errorf("got %+v, want %s and then the rest in their order", got, last.Name)
	}
}
