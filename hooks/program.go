package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	shells       words = "sh bash dash zsh fish ksh mksh ash csh tcsh nu elvish xonsh pwsh"
	runtimes     words = "node nodejs bun python Python ruby perl"
	scriptEnding words = ".js .mjs .cjs .ts .py .sh .exe"
)

// program is what an argv runs, seen through its interpreter.
type program struct {
	path string
	args []string
	// interpreter is set if path is a script.
	interpreter string
}

func programOf(argv []string) program {
	if len(argv) == 0 {
		return program{}
	}
	direct := program{path: argv[0], args: argv[1:]}
	name := strings.TrimRight(direct.name(), "0123456789.") // python3.12
	interprets := shells.has(name) || runtimes.has(name)
	for i := 1; i < len(argv); i++ {
		switch word := argv[i]; {
		case shells.has(name) && isFlag(word) && word[1] != '-' && strings.Contains(word, "c"),
			runtimes.has(name) && words("-c -e -m --eval").has(word):
			return direct // what follows is code
		case interprets && words("-r --require --import --loader -o --rcfile").has(word):
			i++
		case isFlag(word):
		case interprets, filepath.Base(word) == "index.js" && strings.Contains(word, name+"/versions/"):
			// The second case is node started under its script's name, by `exec -a`.
			return program{path: word, args: argv[i+1:], interpreter: name}
		default:
			return direct
		}
	}
	return direct
}

// name is the program's file name, less a login shell's dash and a script's ending.
func (p program) name() string {
	name := strings.TrimPrefix(filepath.Base(p.path), "-")
	if ending := filepath.Ext(name); scriptEnding.has(ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// isShell is true of a shell at work on a script, too.
func (p program) isShell() bool { return shells.has(p.name()) || shells.has(p.interpreter) }

// isCommon reports whether it is one of the programs that are found around agents, and are none.
func (p program) isCommon() bool {
	name := p.name()
	return shells.has(name) || runtimes.has(name) || relays.has(name) || notLaunchers.has(name)
}

// IsBareShell reports whether an argv is a shell with neither a script nor code to run.
func IsBareShell(argv []string) bool {
	p := programOf(argv)
	return shells.has(p.name()) && !slices.ContainsFunc(p.args, func(arg string) bool { return !isFlag(arg) })
}

// spelling says how to start the program again: by the given name if PATH
// finds it so, which survives upgrades that move it, and else by its full path.
func (p program) spelling(name, dir string, env vars) string {
	if p.interpreter == "" && !strings.Contains(p.path, "/") {
		return p.path
	}
	path := absolute(dir, p.path)
	file, err := os.Stat(path)
	if err != nil || file.Mode()&0o111 == 0 {
		return name
	}
	for _, folder := range filepath.SplitList(env["PATH"]) {
		if strings.Contains(folder, "/_npx/") {
			continue // on PATH for this run only
		}
		onPath := filepath.Join(absolute(dir, folder), name)
		if found, err := os.Stat(onPath); err == nil {
			if os.SameFile(found, file) || p.interpreter == "" && launches(resolved(onPath), resolved(path)) {
				return name
			}
			break
		}
	}
	return path
}

const npmPackage = `^.*/node_modules/(@[^/]+/)?[^/]+`

// launches reports whether a script is the npm launcher of a binary: one in its own package, or in a
// platform's beside that. Since Node.js 22.15 Codex's becomes the binary, and so leaves no process to see.
func launches(script, binary string) bool {
	own := compiled(npmPackage).FindString(script)
	return own != "" && words("/ -linux- -darwin-").some(func(next string) bool { return strings.HasPrefix(binary, own+next) })
}
