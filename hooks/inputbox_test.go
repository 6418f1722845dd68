package hooks

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// screenOf lays rows out on 40 columns. A visible cursor is in the row that ends in ‸.
func screenOf(text string) (s Screen) {
	text = strings.NewReplacer("─…", strings.Repeat("─", 30), "▄…", strings.Repeat("▄", 30), "▀…", strings.Repeat("▀", 30)).Replace(text)
	for y, row := range strings.Split(text, "\n") {
		row, hasCursor := strings.CutSuffix(row, "‸")
		if hasCursor {
			s.CursorY, s.CursorVisible = y, true
		}
		s.Rows = append(s.Rows, []rune(fmt.Sprintf("%-40s", row)))
	}
	return s
}

func TestTheInputBoxOfEachAgent(t *testing.T) {
	const none = "no box"
	for _, c := range []struct{ name, screen, want string }{
		{"Claude Code", "❯ an old prompt\n─…\n❯\u00a0\n─…\n  ⏸ manual mode on", ""},
		{"Claude Code, named, with a draft below an empty row", "─… cart ──\n❯\u00a0\n  half\n─…", "half"},
		{"Claude Code in shell mode", "─…\n!\u00a0\n─…", none},
		{"Claude Code's question", "❯ old\n─…\n Bash command\n Do you want to proceed?\n ❯ 1. Yes", none},
		{"Codex", "─…\n› [Pasted Content 1045 chars]‸\n─…\n  mock-model default", "[Pasted Content 1045 chars]"},
		{"Codex's menu", "  Select Model\n› 1. GPT\n  enter select", none},
		{"Gemini CLI", "─…\n Shift+Tab to accept edits\n▄…\n >   Type your message or\n @path/to/file\n▀…", ""},
		{"Gemini CLI asking", "▄…\n > old\n▀…\n╭─…╮\n│ ● 1. Allow once\n╰─…╯", none},
		{"Copilot CLI", " ▄…\n  ❯ old\n ▀…\n╻▄…\n┃ half‸\n╹▀…", "half"},
		{"Copilot CLI asking", "╭─…╮\n│ Do you want to allow this?\n│ ❯ 1. Yes\n╰─…╯", none},
		{"opencode, with its sidebar", "  ┃\n  ┃  Ask anything… \"Fix\"           files‸\n  ┃\n  ┃  Build · m\n  ╹▀…", ""},
		{"opencode, empty", "  ┃                                files\n  ┃‸\n  ┃\n  ┃  Build · m\n  ╹▀…", ""},
		{"opencode under a dialog", "   Search‸\n\n  ┃\n  ┃\n  ┃  Build · m\n  ╹▀…", none},
		{"pi, whose box has no mark", " an old prompt\n─…\nhalf\n─…\n~/project", "half"},
		{"Cline", " ❯ old\n─…\n❯ Ask anything...\n─…\n mock-model", ""},
		{"Kimi Code", " ╭─…╮\n │ > half                        │\n ╰─…╯\n mock-model", "half"},
		{"a draft that starts like a hint", "─…\n❯ Ask anything you need\n─…", "Ask anything you need"},
		{"a bare prompt", "> old\nREPLY\n> half‸", "half"},
		{"a bare question", "> old\nAllow? ‸", none},
	} {
		got, screen := none, screenOf(c.screen)
		screen.Agent = agent("opencode")
		if i := slices.IndexFunc(All(), func(a *Agent) bool { return strings.HasPrefix(c.name, a.Title) }); i >= 0 {
			screen.Agent = All()[i]
		}
		if box := screen.InputBox(); box.Shown {
			got = box.Text
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
