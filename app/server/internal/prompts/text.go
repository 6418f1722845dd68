package prompts

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unicode"

	"github.com/paneward/paneward/app/wire"
)

// clean makes every control but newline and tab visible, so that none can end a paste or act as a key.
func clean(text string) (string, error) {
	if len(text) > wire.LongestPrompt {
		return "", fmt.Errorf("the prompt is over %d KiB; put it in a file, and ask the agent to read that", wire.LongestPrompt>>10)
	}
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the prompt is empty")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r == '\r':
			return '\n'
		case r < ' ':
			return '␀' + r
		default:
			return unicode.ReplacementChar
		}
	}, strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\r\n")), nil
}

var (
	command = pattern(`^\s*(!|/[\w:.-]+(\s|$))`)
	// Enter would complete a last word such as @notes from a list, and after a backslash it starts a new line.
	openEnd     = pattern(`(\s[@#$/]\S*|^[@#$]\S*|\\)$`)
	foldedPaste = pattern(`^\[Paste[^\]]*\]$`)
	sequence    = pattern(`\x1b(\[[0-?]*[ -/]*[@-~]|O.)|\pC`)
)

// pattern compiles at first use, since every hook runs this package's initialisation.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// isCommand reports whether an agent would run the text itself, as with /clear or !ls.
func isCommand(text string) bool { return command().MatchString(text) }

// IsKeys reports whether text is a way to press keys, such as "y\r" or arrows, and not something said.
func IsKeys(text string) bool { return len([]rune(sequence().ReplaceAllString(text, ""))) <= 1 }

// submittable adds a space to a text with an openEnd, so that an Enter after it submits it as it is.
func submittable(text string) string {
	if openEnd().MatchString(text) && !isCommand(text) {
		return text + " "
	}
	return text
}

// holdsWhole reports whether a box has all of a text that the last server pasted.
// A server that dies takes with it whatever the PTY had no room for.
func holdsWhole(box, text string) bool {
	room := 1000
	if runtime.GOOS == "linux" {
		room = 8000
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	return box != "" && (squeeze(text) == squeeze(box) || len(text) <= room && (foldedPaste().MatchString(box) || strings.HasSuffix(squeeze(text), squeeze(box))))
}
