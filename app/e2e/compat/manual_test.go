//go:build compat

package compat

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

var (
	subcommandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]|^  ([a-z]+) [A-Z][a-z]+ `)
	flagInHelp       = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \w+)?  `)
)

func (b baseline) commandsAndFlagsRemain(t *testing.T) {
	m := rig.New(t)
	checked := b.checkCommand(t, m, nil)
	for _, want := range []string{"snapshots restore --workspace=7", "import -L=7", "hooks install --json", "completion powershell"} {
		if !slices.Contains(checked, want) {
			t.Errorf("the baseline's help was misread: %q is not among %q", want, checked)
		}
	}
}

// checkCommand tries a command, each of its flags and all below it, and returns those lines.
// With --help at its end, a line is parsed and not run.
func (b baseline) checkCommand(t *testing.T, m *rig.Machine, path []string) (checked []string) {
	help := m.Exec(rig.Command{Argv: slices.Concat([]string{b.binary}, path, []string{"--help"})}).Stdout
	lines := [][]string{path}
	for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
		for _, name := range flag[1:3] {
			if name == "" || flag[2] == "--help" {
				continue
			}
			if flag[3] != "" {
				name += "=7" // a text, a number and a duration, but no switch
			}
			lines = append(lines, append(slices.Clone(path), name))
		}
	}
	usage := strings.Join(append([]string{"Usage:\n  paneward"}, path...), " ")
	for _, line := range lines {
		checked = append(checked, strings.Join(line, " "))
		if r := m.Try(append(line, "--help")...); r.Code != 0 || !strings.Contains(r.Stdout, usage) {
			t.Errorf("paneward %s is no longer understood: %+v", strings.Join(line, " "), r)
		}
	}
	for _, sub := range subcommandInHelp.FindAllStringSubmatch(help, -1) {
		if name := sub[1] + sub[2]; name != "paneward" {
			checked = append(checked, b.checkCommand(t, m, append(slices.Clone(path), name))...)
		}
	}
	return checked
}

// slowAgent wraps paneward so that the documented scripts can run against the stand-in.
// The stand-in answers at once, so its turn is held until the script has seen it working.
// It writes its transcript, ends the turn, and only then prints the reply. So a capture
// fails if the transcript has no reply yet, and otherwise waits for the reply to show.
const slowAgent = `paneward() {
	case "$1" in
	send) pane=$2 text=$3; shift 3; command paneward send "$pane" "$text MARK-a HOLD-script" "$@" ;;
	capture) grep -rq REPLY "$HOME/.claude/projects"
		command paneward wait "$2" --match REPLY --timeout 30 >/dev/null
		command paneward "$@" ;;
	*) command paneward "$@" ;;
	esac
	case "$*" in *"--status working"*) touch "$RELEASE" ;; esac
}
`

func (b baseline) scriptsRun(t *testing.T) {
	for _, c := range []struct{ page, prints string }{
		{"commands.md", script.Reply("a")},
		{"recovery.md", `\Ap\d+\np\d+\z`},
	} {
		m := rig.New(t)
		m.Setenv("RELEASE", m.Path(script.ReleaseFile(m.Home, "script")))
		m.NewWorkspace() // or stopping an agent would close the last pane
		for _, block := range codeBlocks(t, "sh", b.page(t, c.page)) {
			findAll(t, c.prints, m.Sh("set -e\n"+slowAgent+block))
		}
	}
}

func (b baseline) configKeysRemain(t *testing.T) {
	configs := append(codeBlocks(t, "toml", b.page(t, "config.md")), `shell = "sh"`)
	for _, row := range findAll(t, "^\\| `([\\w.]+)` \\| (`[^$].*)", b.section(t, "config.md", "Settings")) {
		for _, value := range findAll(t, "`([^`]+)`", row[2]) { // the default, and each choice
			configs = append(configs, row[1]+" = "+value[1])
		}
	}
	unbound := "[keys]\n"
	for _, row := range b.actions(t) {
		unbound += row[2] + " = []\n"
	}
	m := rig.New(t)
	for _, config := range append(configs, unbound) {
		m.Config(config)
		if health := m.Doctor(); health.Code != 0 {
			t.Errorf("doctor refuses\n%s\n%+v", config, health)
		}
	}
	m.Config("no_such_key = 1")
	if m.Doctor().Code == 0 {
		t.Error("doctor passes an unknown key, so the above shows nothing")
	}
}

// actions returns the rows of the baseline's keys.md: the whole row, its keys and its action.
func (b baseline) actions(t *testing.T) [][]string {
	return findAll(t, "^\\| (`.+`|palette only) \\| [^|]+ \\| `([\\w-]+)` \\|$", b.page(t, "keys.md"))
}

func (b baseline) defaultKeysRemain(t *testing.T) {
	keymap := action.NewKeymap(action.DefaultPrefix, nil)
	for _, row := range b.actions(t) {
		if row[1] == "palette only" {
			continue
		}
		for _, key := range findAll(t, "`([^`]+)`", row[1]) {
			if now, _ := keymap.Lookup(key[1]); string(now.Name) != row[2] {
				t.Errorf("%s was %s and is %q", key[1], row[2], now.Name)
			}
		}
	}
}

func (b baseline) paneVariablesRemain(t *testing.T) {
	m := rig.New(t)
	m.NewWorkspace("--", "sh", "-c", "env >variables; echo written; cat").Expect("written")
	variables := "\n" + m.ReadFile("project/variables")
	_, table, _ := strings.Cut(b.section(t, "commands.md", "Environment"), "| A pane gets |")
	for _, row := range findAll(t, "^\\| (`[^|]+) \\|", table) {
		for _, name := range findAll(t, `\w+`, row[1]) {
			if !strings.Contains(variables, "\n"+name[0]+"=") {
				t.Errorf("a pane no longer gets %s", name[0])
			}
		}
	}
}
