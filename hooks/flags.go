package hooks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// option is a flag with its values.
type option struct {
	name   string
	values []string
	joined bool // written --name=value
	fate   fate
}

func (o option) words() []string {
	if o.joined {
		return append([]string{o.name + "=" + o.values[0]}, o.values[1:]...)
	}
	return append([]string{o.name}, o.values...)
}

func (o option) value() string {
	if len(o.values) == 0 {
		return ""
	}
	return o.values[0]
}

type options []option

func (opts options) words() []string {
	var all []string
	for _, o := range opts {
		all = append(all, o.words()...)
	}
	return all
}

// last finds the flag that an agent would obey, among names.
func (opts options) last(names words) (option, bool) {
	for _, o := range slices.Backward(opts) {
		if names.has(o.name) {
			return o, true
		}
	}
	return option{}, false
}

func (opts options) has(names words) bool {
	_, found := opts.last(names)
	return found
}

func (opts options) value(names words) string {
	o, _ := opts.last(names)
	return o.value()
}

func (opts options) without(unwanted func(option) bool) options {
	return slices.DeleteFunc(slices.Clone(opts), unwanted)
}

func (opts options) drop(names words) options {
	return opts.without(func(o option) bool { return names.has(o.name) })
}

// set gives a flag a value. Its other names follow the one to write.
func (opts options) set(names words, value string) options {
	if opts.value(names) == value {
		return opts
	}
	return append(opts.drop(names), option{name: strings.Fields(string(names))[0], values: []string{value}})
}

// update is set for a flag that the launch had, if the value is known.
func (opts options) update(names words, value string) options {
	if value == "" || !opts.has(names) {
		return opts
	}
	return opts.set(names, value)
}

// command is a parsed command line, less the executable.
type command struct {
	options  options
	operands []string
	// subcommand is set, and batch with it, if it is one of grammar.commands.
	subcommand string
	batch      bool
	// selected is whatever names the conversation: an id, a title or nothing.
	selected string
	forked   bool
	dir      string
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func (g grammar) parse(args []string) command {
	var c command
	var literal []string
	for len(args) > 0 && c.subcommand == "" {
		switch word := args[0]; {
		case word == "--":
			literal, args = args[1:], nil
		case isFlag(word):
			var o option
			o, args = g.take(args)
			c.add(o)
		case g.commands.Has(word) && (len(c.operands) == 0 || len(c.operands) == 1 && c.operands[0] == g.lead):
			c.subcommand, c.batch = word, true
		default:
			c.operands, args = append(c.operands, word), args[1:]
		}
	}
	verb, after := g.verbIn(c.operands)
	c.operands = append(c.operands, literal...)
	switch {
	case verb != nil:
		c.selected, c.forked = cmp.Or(c.selected, option{values: after}.value()), c.forked || verb.fate == forks
	case g.operand == "folder" && len(c.operands) > len(literal):
		c.dir = c.operands[0]
	case g.operand == "batch" && len(c.operands) > 0:
		c.batch = c.batch || !c.options.has(g.interactive)
	}
	return c
}

func (c *command) add(o option) {
	c.options = append(c.options, o)
	switch o.fate {
	case batch:
		c.batch = true
	case forks:
		c.forked = true
	case selects:
		c.selected = o.value()
	case moves:
		c.dir = o.value()
	default:
	}
}

// take reads one flag and its values off the front of args.
func (g grammar) take(args []string) (option, []string) {
	name, value, joined := strings.Cut(args[0], "=")
	rest := args[1:]
	rule, known := g.find(name)
	if !known && len(name) > 2 && name[1] != '-' {
		// A short flag may run into its value (-mfoo) or into others (-cd).
		if short, ok := g.find(name[:2]); ok {
			if short.arity == none {
				return option{name: name[:2], fate: short.fate}, append([]string{"-" + args[0][2:]}, rest...)
			}
			return option{name: name[:2], values: []string{args[0][2:]}, fate: short.fate}, rest
		}
	}
	if joined {
		return option{name: name, values: []string{value}, joined: true, fate: rule.fate}, rest
	}
	n := g.count(rule.arity, rest)
	if n == 0 && rule.arity == one {
		rule.fate = forget // replayed, it would swallow the next flag
	}
	return option{name: name, values: rest[:n:n], fate: rule.fate}, rest[n:]
}

// count says how many of the words after a flag are its values.
func (g grammar) count(a arity, rest []string) int {
	bare := slices.IndexFunc(rest, isFlag)
	if bare < 0 {
		bare = len(rest)
	}
	switch a {
	case one:
		return min(1, len(rest))
	case optional:
		return min(1, bare)
	case list:
		return bare
	case guessed:
		if bare == 0 {
			return 0
		}
		prompt := bare == 1 && strings.ContainsFunc(rest[0], unicode.IsSpace)
		if prompt || g.isVerb(rest[0]) || g.commands.Has(rest[0]) {
			return 0
		}
		return 1
	default:
		return 0
	}
}

// kept returns the options worth replaying, each once, and the names of those
// that would be but for a secret.
func (c command) kept() (kept options, dropped []string) {
	for _, o := range c.options {
		wanted := o.fate == replay || o.fate == replayFile
		switch {
		case o.fate == confidential || wanted && slices.ContainsFunc(o.values, holdsSecret):
			if !slices.Contains(dropped, o.name) {
				dropped = append(dropped, o.name)
			}
		case wanted && !slices.ContainsFunc(o.words(), hasNUL):
			// A wrapper adds its own flags again at every resume.
			kept = append(slices.DeleteFunc(kept, func(k option) bool { return slices.Equal(k.words(), o.words()) }), o)
		}
	}
	return kept, dropped
}

func hasNUL(s string) bool { return strings.ContainsRune(s, 0) }
