package jobs

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// worthOffering is false of a shell inside the shell, and of our own commands, such as `restore` and `wait`.
func worthOffering(argv []string) bool {
	return len(argv) > 0 && !hooks.IsBareShell(argv) && filepath.Base(argv[0]) != "paneward"
}

// isTitle reports whether a program has written a title over its arguments.
func isTitle(argv []string) bool {
	return argv[len(argv)-1] == "" || len(argv) == 1 && !filepath.IsAbs(argv[0]) && strings.Contains(argv[0], " ")
}

// fromTitle returns the command that a title stands for, or nil: most, like "puma 6.4 (tcp://…)", are none.
// npm's is its arguments less its own flags, so any flag in it came after a "--".
func fromTitle(title string) []string {
	words := strings.Fields(title)
	if len(words) < 2 || words[0] != "npm" {
		return nil
	}
	if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }); at >= 0 {
		return slices.Insert(words, at, "--")
	}
	return words
}

// asTyped turns `node /usr/bin/yarn dev` back into `yarn dev`. A program in a
// virtual environment gets its full path, as the next shell will not have activated that.
func asTyped(argv, env []string) []string {
	argv = slices.Clone(argv)
	if len(argv) > 1 {
		if path, _ := posix.LookPath(filepath.Base(argv[1]), env); path != "" && path == argv[1] && interprets(argv[0], path) {
			argv = argv[1:]
			argv[0] = filepath.Base(path)
		}
	}
	path, _ := posix.LookPath(argv[0], env)
	for _, name := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if prefix := posix.Getenv(env, name); prefix != "" && strings.HasPrefix(path, prefix+"/") {
			argv[0] = path
		}
	}
	return argv
}

// interprets reports whether a script's #! line ends in the program, which tells `python3 ~/bin/deploy` from `vim ~/bin/deploy`.
func interprets(program, script string) bool {
	const longestLine = 256
	file, err := os.Open(script)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestLine))
	line, _, _ := strings.Cut(string(start), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	return isScript && len(words) > 0 && words[len(words)-1] == program
}
