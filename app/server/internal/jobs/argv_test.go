package jobs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestArgumentsAreTurnedBackIntoWhatWasTyped(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"bin/yarn": "#!/usr/bin/env node\n", "venv/bin/python": "ELF", "venv/bin/flask": "#!" + root + "/venv/bin/python\n"} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"PATH=" + root + "/venv/bin:" + root + "/bin", "VIRTUAL_ENV=" + root + "/venv"}
	for seen, want := range map[string]string{
		"node ROOT/bin/yarn dev":                       "yarn dev",
		"vim ROOT/bin/yarn":                            "vim ROOT/bin/yarn",
		"node server.js":                               "node server.js",
		"python manage.py runserver":                   "ROOT/venv/bin/python manage.py runserver",
		"ROOT/venv/bin/python ROOT/venv/bin/flask run": "ROOT/venv/bin/flask run",
	} {
		argv := strings.Split(seen, " ")
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "ROOT", root)
		}
		if got := strings.ReplaceAll(strings.Join(asTyped(argv, env), " "), root, "ROOT"); got != want {
			t.Errorf("%s: got %s, want %s", seen, got, want)
		}
	}
}
