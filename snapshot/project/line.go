package project

import (
	"slices"
	"strings"
	"unicode"

	"github.com/paneward/paneward/pane/posix"
)

// Argv is the command that a run or setup line stands for, or nil for an empty one. A line is
// in the language of sh whatever the user's shell is, as a file is shared among people.
// Plain words need no shell, and so an agent among them is known at once.
func Argv(line string) []string {
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	switch {
	case len(words) == 0:
		return nil
	case strings.Contains(words[0], "="), slices.Contains(builtins, words[0]), slices.ContainsFunc(words, needsShell):
		return []string{"sh", "-c", line}
	}
	return words
}

// lineOf is the reverse of Argv.
func lineOf(argv []string) string {
	if len(argv) == 3 && argv[0] == "sh" && argv[1] == "-c" {
		return argv[2]
	}
	words := slices.Clone(argv)
	for i, word := range words {
		if needsShell(word) || i == 0 && strings.Contains(word, "=") {
			words[i] = posix.QuoteSh(word)
		}
	}
	return strings.Join(words, " ")
}

// builtins are those that make sense as a whole line and have no program of their name.
var builtins = []string{".", ":", "cd", "command", "eval", "exec", "exit", "export", "set"}

func needsShell(word string) bool {
	return word == "" || strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@%+,", r)
	})
}
