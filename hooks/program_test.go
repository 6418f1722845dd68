package hooks

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestABinaryThatItsNpmLauncherBecameIsStartedAgainByName(t *testing.T) {
	for binary, byName := range map[string]bool{
		"@openai/codex/node_modules/@openai/codex-linux-x64/vendor/codex":      true,
		"@openai/codex-darwin-arm64/vendor/codex":                              true,
		"@openai/codex-beta/node_modules/@openai/codex-linux-x64/vendor/codex": false,
		"../built/codex": false,
	} {
		root := t.TempDir()
		script, path := filepath.Join(root, "node_modules/@openai/codex/bin/codex.js"), filepath.Join(root, "node_modules", binary)
		err := os.Symlink(script, filepath.Join(root, "codex"))
		for _, file := range []string{script, path} {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o700))
		}
		want := map[bool]string{true: "codex", false: path}[byName]
		if got := (program{path: path}).spelling("codex", root, vars{"PATH": root}); got != want || err != nil {
			t.Errorf("%s is started again as %q (%v), want %q", binary, got, err, want)
		}
	}
}
