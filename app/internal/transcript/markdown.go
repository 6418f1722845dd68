package transcript

import (
	"strings"

	"github.com/paneward/paneward/hooks"
)

// Markdown writes messages under a heading for each change of speaker. agent is its title. The text is not yet safe to print.
func Markdown(messages []hooks.Message, agent string) string {
	var parts []string
	heading := ""
	for _, m := range messages {
		speaker := agent
		if m.Role == hooks.RoleUser {
			speaker = "User"
		}
		if speaker != heading {
			heading, parts = speaker, append(parts, "## "+speaker)
		}
		if text := strings.TrimSpace(m.Text); m.Role == hooks.RoleTool {
			parts = append(parts, call(m.Tool, text))
		} else {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func call(tool, input string) string {
	switch {
	case input == "":
		return "- " + tool
	case strings.ContainsAny(input, "\n`"):
		return "- " + tool + ":\n\n" + Fenced("", input)
	}
	return "- " + tool + ": `" + input + "`"
}

// Fenced makes text a block of code that no backticks inside it can end.
func Fenced(language, text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
