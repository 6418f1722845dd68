package survey

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLookPathTakesOnlyExecutableFilesInAbsoluteFolders(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	for path, mode := range map[string]os.FileMode{first + "/tool": 0o600, second + "/tool": 0o700, first + "/local": 0o700} {
		if err := os.WriteFile(path, nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(first)
	if got, _ := LookPath("tool", []string{"PATH=/overridden", "PATH=" + first + ":" + second}); got != filepath.Join(second, "tool") {
		t.Errorf("found %q, want the one in %s", got, second)
	}
	if got, found := LookPath("local", []string{"PATH=.::" + second}); found {
		t.Errorf("found %q through a relative folder", got)
	}
}

func TestJoinPathsAddsOnlyWhatIsMissing(t *testing.T) {
	if got := JoinPaths("/a:/b", "/b:/c:/a"); got != "/a:/b:/c" {
		t.Errorf("got %q", got)
	}
}
