package posix

import (
	"errors"
	"os"
	"os/exec"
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

func TestGetenvTakesTheLastEntryOfThatVeryName(t *testing.T) {
	env := []string{"A=1", "A=2=3", "AB=4", "C"}
	for name, want := range map[string]string{"A": "2=3", "B": "", "C": ""} {
		if got := Getenv(env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestShellsReadAQuotedWordBackUnchanged(t *testing.T) {
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell, "is not installed")
			}
			line, want := "printf '[%s]'", ""
			for _, word := range []string{"", "two words", "it's", `\`, `a\\b\'`, "$HOME `id` (id) *;\n~"} {
				line, want = line+" "+Quote(word), want+"["+word+"]"
				if shell != "fish" {
					line, want = line+" "+QuoteSh(word), want+"["+word+"]"
				}
			}
			cmd := exec.Command(shell, "-c", line)
			cmd.Env = []string{"HOME=" + t.TempDir()}
			if got, err := cmd.Output(); string(got) != want {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestReplaceKeepsTheOldFileOnFailureAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path, full := filepath.Join(dir, "file"), errors.New("the disk is full")
	for _, step := range []struct {
		name string
		fill func(draft string) error
		err  error
	}{
		{"a new file", func(draft string) error { return os.WriteFile(draft, []byte("whole"), 0o600) }, nil},
		{"a failed write", func(draft string) error { return errors.Join(os.WriteFile(draft, []byte("ha"), 0o600), full) }, full},
		{"a link to the same file", func(draft string) error { return os.Link(path, draft) }, nil},
	} {
		err := Replace(path, path+".draft", step.fill)
		text, _ := os.ReadFile(path)
		if left, _ := os.ReadDir(dir); !errors.Is(err, step.err) || string(text) != "whole" || len(left) != 1 {
			t.Errorf("after %s: error %v, text %q, files %v", step.name, err, text, left)
		}
	}
}

func TestANameLeadsNowhereElse(t *testing.T) {
	for name, want := range map[string]bool{"latest": true, "_x": true, "a.b": true, "": false, ".": false, "..": false, "a/b": false, "a/": false, "/": false} {
		if IsName(name) != want {
			t.Errorf("IsName(%q) is %v", name, !want)
		}
	}
}
