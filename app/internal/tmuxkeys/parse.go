package tmuxkeys

import (
	"strings"

	"github.com/paneward/paneward/pane/input"
)

// binding is one line of list-keys.
type binding struct{ table, key, command string }

func parseBindings(listing string) (all []binding) {
	for line := range strings.Lines(listing) {
		_, rest, ok := strings.Cut(line, " -T ")
		if !ok {
			continue
		}
		var b binding
		b.table, rest = cutWord(strings.TrimSpace(rest))
		b.key, b.command = cutWord(rest)
		all = append(all, b)
	}
	return all
}

// cutWord takes the first word off a line in tmux's syntax. A block in braces is one word, as a quoted command is.
func cutWord(line string) (word, rest string) {
	var text strings.Builder
	var quote byte
	depth, i := 0, 0
	for ; i < len(line) && (line[i] != ' ' || quote != 0 || depth > 0); i++ {
		c, syntax := line[i], true
		switch {
		case c == '\\' && quote != '\'' && i+1 < len(line):
			if i++; depth > 0 {
				text.WriteByte(c)
			}
			c, syntax = line[i], false
		case c == quote:
			quote = 0
		case quote != 0:
			syntax = false
		case c == '"' || c == '\'':
			quote = c
		case c == '{' && (i == 0 || depth > 0):
			if depth++; depth == 1 {
				continue
			}
		case c == '}' && depth > 0:
			depth--
		default:
			syntax = false
		}
		if !syntax || depth > 0 {
			text.WriteByte(c)
		}
	}
	return text.String(), strings.TrimLeft(line[i:], " ")
}

// command is one of tmux's. A flag with no value is in flags with an empty one.
type command struct {
	name  string
	flags map[rune]string
	args  []string
}

// aliases are the short names that turn up inside quoted commands, where tmux does not spell them out.
var aliases = map[string]string{"send": "send-keys", "selectp": "select-pane", "selectw": "select-window", "renamew": "rename-window",
	"movew": "move-window", "killp": "kill-pane", "killw": "kill-window", "display": "display-message"}

// valueFlags are those of each command that take a value, besides -t.
var valueFlags = map[string]string{
	"split-window": "celpF", "new-window": "cenF", "display-popup": "bcdehsSTwxy", "run-shell": "cd", "confirm-before": "cp",
	"command-prompt": "IpT", "select-pane": "TP", "swap-window": "s", "swap-pane": "s", "resize-pane": "xy", "choose-tree": "FfKO",
}

// parseCommands splits a line at its semicolons.
func parseCommands(line string) (all []command) {
	var words []string
	for line = strings.TrimSpace(line) + " ;"; line != ""; {
		var word string
		if word, line = cutWord(line); word != ";" {
			words = append(words, word)
		} else if len(words) > 0 {
			all, words = append(all, parseCommand(words)), nil
		}
	}
	return all
}

func parseCommand(words []string) command {
	c := command{name: words[0], flags: map[rune]string{}}
	if name, ok := aliases[c.name]; ok {
		c.name = name
	}
	for words = words[1:]; len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-'; {
		letters := words[0][1:]
		words = words[1:]
		for _, flag := range letters {
			if c.flags[flag] = ""; strings.ContainsRune("t"+valueFlags[c.name], flag) && len(words) > 0 {
				c.flags[flag], words = words[0], words[1:]
			}
		}
	}
	c.args = words
	return c
}

var keyNames = map[string]string{"BSpace": "backspace", "BTab": "shift+tab", "Escape": "esc", "PPage": "pgup", "NPage": "pgdown", "DC": "delete", "IC": "insert"}

// keyName gives a key of tmux's its name in the config. Ok is false for one that can't be bound, such as a mouse button.
func keyName(key string) (name string, ok bool) {
	for len(key) > 2 && key[1] == '-' {
		name, key = name+map[byte]string{'C': "ctrl+", 'M': "alt+", 'S': "shift+"}[key[0]], key[2:]
	}
	if known, ok := keyNames[key]; ok {
		key = known
	} else if len([]rune(key)) > 1 {
		key = strings.ToLower(key)
	}
	name, err := input.NormalizeKey(name + key)
	return name, err == nil
}
