//go:build agents

package agents

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/hooks"
)

var (
	// flagLine matches "-c, --config <key=value>" at the start of a line of help.
	flagLine    = regexp.MustCompile(`(?m)^ {2,6}(--?[\w-]+(?:, --?[\w-]+)*)( [<\[]\S+)?`)
	typeNote    = regexp.MustCompile(`\[(boolean|string|number|array)\]`)
	commandList = regexp.MustCompile(`(?s)Commands:\n(.*?)(\n\n|$)`)
	commandLine = regexp.MustCompile(`(?m)^  (?:gemini |opencode |qwen |kilo |pi )?([a-z][\w|-]*)`)
)

// helpedFlags says for each flag in an agent's help how many of two following words are its values.
func helpedFlags(agent, help string) map[string]int {
	takes := map[string]int{}
	for _, at := range flagLine.FindAllStringSubmatchIndex(help, -1) {
		n := 0
		if at[4] >= 0 {
			n = 1 + strings.Count(help[at[4]:at[5]], "...")
		} else if note := typeNote.FindStringSubmatch(help[at[1]:]); note != nil { // yargs says it after the description
			n = map[string]int{"string": 1, "number": 1, "array": 2}[note[1]]
		}
		if agent == Gemini.Name { // its lists take one word each, whatever its help says
			n = min(n, 1)
		}
		for name := range strings.SplitSeq(help[at[2]:at[3]], ", ") {
			takes[name] = n
		}
	}
	return takes
}

func TestTheFlagTablesAgreeWithEachAgentsHelp(t *testing.T) {
	t.Parallel()
	m := Bare(t)
	for _, argv := range [][]string{{"claude"}, {"codex"}, {"codex", "resume"}, {"gemini"}, {"copilot"}, {"opencode"},
		{"qwen"}, {"grok"}, {"kilo"}, {"pi"}, {"kimi"}, {"cline"}} {
		r := m.Exec(rig.Command{Argv: append(argv, "--help")})
		help, name := r.Stdout+r.Stderr, argv[0]
		agent, _ := hooks.Lookup(name)
		kept := func(args ...string) ([]string, bool) {
			launch, _, session := agent.Sanitize(append([]string{name}, args...), "/", nil)
			return launch.Argv[1:], session
		}

		flags := helpedFlags(name, help)
		if len(flags) < 12 {
			t.Errorf("only %v were found in:\n%s", flags, help)
		}
		for flag, n := range flags {
			// A flag that the table lacks takes "word", and leaves a lone "a phrase".
			for _, values := range [][]string{{"word", "more"}, {"a phrase"}} {
				want := append([]string{flag}, values[:min(n, len(values))]...)
				if got, _ := kept(append([]string{flag}, values...)...); len(got) > 0 && !slices.Equal(got, want) {
					t.Errorf("%s keeps %q, want %q", name, got, want)
				}
			}
		}

		if list := commandList.FindStringSubmatch(help); list != nil {
			for _, line := range commandLine.FindAllStringSubmatch(list[1], -1) {
				for command := range strings.SplitSeq(line[1], "|") {
					if _, session := kept(command); session && !slices.Contains([]string{name, "resume", "fork"}, command) {
						t.Errorf("%s %s is taken for a session", name, command)
					}
				}
			}
		}
	}
}
