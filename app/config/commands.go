package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/app/action"
)

// maxCommands keeps a generated file from slowing every hook, since each reads the config.
const maxCommands = 200

// Command is a [commands.NAME] table: an action that runs a program.
type Command struct {
	Title   string
	Run     []string
	In      Place
	Down    bool // of a split
	Size    int  // of a popup or a split, in per cent; 0 for the default
	Confirm bool
}

// Place is where a Command runs.
type Place string

// The places.
const (
	InPopup      Place = "popup"
	InSplit      Place = "split"
	InWorkspace  Place = "workspace"
	InBackground Place = "background"
)

// AsksInPalette reports whether a slip in the palette could do harm with it: the user has said so, or would not see it run.
func (c Command) AsksInPalette() bool { return c.Confirm || c.In == InBackground }

// commands is those tables being read, in the order of the file.
type commands []*commandDraft

type commandDraft struct {
	Command
	name  action.Name
	line  int
	split string
}

// declaredCommands finds the names first, since [keys] may bind one before its table comes.
func declaredCommands(all []entry) (commands, *Error) {
	var found commands
	for _, e := range all {
		rest, ok := strings.CutPrefix(e.key, "commands.")
		word, _, _ := strings.Cut(rest, ".")
		name := action.Name(word)
		if !ok || slices.ContainsFunc(found, func(c *commandDraft) bool { return c.name == name }) {
			continue
		}
		var problem string
		switch {
		case word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }):
			problem = "a command's name is letters, digits, - and _, so it cannot be " + quote(word)
		case word == "root" || slices.ContainsFunc(action.All(), func(a action.Action) bool { return a.Name == name }):
			problem = quote(word) + " has a meaning under [keys] already; give this command another name"
		case len(found) == maxCommands:
			problem = fmt.Sprintf("there may be %d commands at most; remove some", maxCommands)
		default:
			found = append(found, &commandDraft{Command: Command{In: InPopup}, name: name, line: e.line})
			continue
		}
		return nil, &Error{Line: e.line, Problem: problem}
	}
	return found, nil
}

func (cs commands) addSetters(to map[string]setter) {
	to["commands"] = header(unstable.Table, "[commands.NAME]")
	for _, c := range cs {
		table := "commands." + string(c.name)
		to[table] = header(unstable.Table, "["+table+"]")
		to[table+".run"] = c.setRun
		to[table+".in"] = oneOf(&c.In, string(InPopup), string(InSplit), string(InWorkspace), string(InBackground))
		to[table+".title"] = text(&c.Title)
		to[table+".split"] = oneOf(&c.split, "right", "down")
		to[table+".size"] = c.setSize
		to[table+".confirm"] = boolean(&c.Confirm)
	}
}

func (c *commandDraft) setRun(v value) error {
	if v.kind == unstable.String && strings.TrimSpace(v.text) != "" {
		c.Run = []string{"sh", "-c", v.text}
	} else if list(&c.Run)(v) != nil || len(c.Run) == 0 || c.Run[0] == "" {
		return errors.New(`must be a program and its arguments, such as ["git", "log"], or a line for sh, such as "git log | less"`)
	}
	return nil
}

func (c *commandDraft) setSize(v value) (err error) {
	if c.Size, err = strconv.Atoi(v.text); v.kind != unstable.Integer || err != nil || c.Size < 1 || c.Size > 100 {
		return errors.New("must be a percentage from 1 to 100, without quotes or a % sign")
	}
	return nil
}

func (cs commands) check() *Error {
	for _, c := range cs {
		var problem string
		switch {
		case len(c.Run) == 0:
			problem = `needs something to run, such as run = ["lazygit"]`
		case c.split != "" && c.In != InSplit:
			problem = `has a split, which needs in = "split"`
		case c.Size != 0 && c.In != InPopup && c.In != InSplit:
			problem = "has a size, which only a popup or a split can have"
		case c.Size == 100 && c.In == InSplit:
			problem = "would leave no room for the pane that it splits; give a size below 100"
		default:
			continue
		}
		return &Error{Line: c.line, Problem: "commands." + string(c.name) + " " + problem}
	}
	return nil
}

func (c *commandDraft) finished() Command {
	done := c.Command
	done.Title, done.Down = cmp.Or(c.Title, string(c.name)), c.split == "down"
	return done
}

func (cs commands) actions() (own []action.Action) {
	for _, c := range cs {
		own = append(own, action.Action{Name: c.name, Title: c.finished().Title, Group: "Your commands", Destructive: c.AsksInPalette()})
	}
	return own
}

func (cs commands) byName() map[action.Name]Command {
	if len(cs) == 0 {
		return nil
	}
	all := map[action.Name]Command{}
	for _, c := range cs {
		all[c.name] = c.finished()
	}
	return all
}
