package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/hooks/internal/record"
	"github.com/paneward/paneward/snapshot/tomlfile"
)

// check says what is wrong with a word, if anything.
type check func(d *decoder, word string) error

func text(to *string, valid check) setter {
	return value(func(d *decoder, v tomlfile.Value) error {
		if v.Kind != unstable.String {
			return errors.New("must be text in quotes")
		}
		*to = v.Text
		return valid(d, v.Text)
	})
}

func boolean(to *bool) setter {
	return value(func(_ *decoder, v tomlfile.Value) error {
		if v.Kind != unstable.Bool {
			return errors.New("must be true or false")
		}
		*to = v.Text == "true"
		return nil
	})
}

func number(to *int) setter {
	return value(func(_ *decoder, v tomlfile.Value) (err error) {
		if *to, err = strconv.Atoi(v.Text); err != nil || v.Kind != unstable.Integer || *to < 0 {
			return errors.New("must be a whole number")
		}
		return nil
	})
}

// items is a list's values, or a lone value as a list of one.
func items(v tomlfile.Value) []tomlfile.Value {
	if v.Kind == unstable.Array {
		return v.Items
	}
	return []tomlfile.Value{v}
}

func list[L ~[]string](to *L, valid check) setter {
	return value(func(d *decoder, v tomlfile.Value) error {
		*to = make(L, 0, len(v.Items))
		for _, item := range items(v) {
			if item.Kind != unstable.String {
				return errors.New(`must be text in quotes, or a list such as ["a", "b"]`)
			}
			if err := valid(d, item.Text); err != nil {
				return err
			}
			*to = append(*to, item.Text)
		}
		return nil
	})
}

// arguments takes a command line that has one of the placeholders, and no other.
func arguments(to *List, placeholders ...string) setter {
	return func(d *decoder, rest string, v tomlfile.Value) error {
		if err := list(to, isLine)(d, rest, v); err != nil {
			return err
		}
		line := strings.Join(*to, " ")
		known := List(placeholders).Some(func(p string) bool { return strings.Contains(line, p) })
		if v.Kind != unstable.Array || len(*to) > 0 && !known {
			return fmt.Errorf(`must be a list of arguments with %s among them, such as ["--resume", "{id}"]`, strings.Join(placeholders, " or "))
		}
		return nil
	}
}

// condition takes a table whose keys are paths.
func condition(to *record.Condition) setter {
	return func(_ *decoder, path string, v tomlfile.Value) error {
		switch {
		case v.Kind == unstable.Table:
			return nil
		case path == "":
			return errors.New(`must be a table of paths and their values, such as { type = "user" }`)
		case !record.ValidPath(path):
			return isPath(nil, path)
		}
		test := record.Test{Path: path}
		for _, item := range items(v) {
			if item.Kind == unstable.Bool && item.Text == "false" {
				item.Text = ""
			}
			test.Values = append(test.Values, item.Text)
		}
		*to = append(*to, test)
		return nil
	}
}

// events takes conditions, or the names of events alone.
func events(to *[]record.Condition) setter {
	return func(d *decoder, rest string, v tomlfile.Value) error {
		var names List
		if rest == "" && list(&names, isLine)(d, rest, v) == nil && len(names) > 0 {
			*to = []record.Condition{{{Path: EventPath, Values: names}}}
			return nil
		}
		return conditions(to)(d, rest, v)
	}
}

func demand(ok bool, word, problem string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("has %.60q, which %s", word, problem)
}

func isLine(_ *decoder, word string) error {
	return demand(word != "" && !strings.ContainsFunc(word, unicode.IsControl), word, "is not a line of text")
}

func spelled(word, alphabet string) bool { return word != "" && strings.Trim(word, alphabet) == "" }

const lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"

// ValidName reports whether an agent may be called so. Its name goes into paths, and into the command of its hooks.
func ValidName(name string) bool {
	return spelled(name, lowerAndDigits+"-_") && name[0] != '-' && len(name) <= 64
}

func isName(_ *decoder, word string) error {
	return demand(ValidName(word), word, "is not lower-case letters, digits, - and _")
}

func isCommand(d *decoder, word string) error {
	if err := isLine(d, word); err != nil {
		return err
	}
	if !strings.HasPrefix(word, "/") && strings.ContainsAny(word, " /") || word[0] == '-' {
		return demand(false, word, "is not a program's name or full path; its arguments go in resume")
	}
	return demand(!d.Reserved(word), word, "runs other programs too; make a script that starts the agent, and name that")
}

func isCode(d *decoder, word string) error { return isOneOf(d.Codes...)(d, word) }

func isOneOf(choices ...string) check {
	return func(_ *decoder, word string) error {
		return demand(slices.Contains(choices, word), word, "is not one of "+strings.Join(choices, ", "))
	}
}

func isVariable(_ *decoder, word string) error {
	return demand(spelled(strings.ToLower(word), lowerAndDigits+"_"), word, "is not the name of a variable")
}

func isAssignment(d *decoder, word string) error {
	name, _, assigned := strings.Cut(word, "=")
	return demand(assigned && isVariable(d, name) == nil && isLine(d, word) == nil, word, "is not NAME=value")
}

func isFlag(_ *decoder, word string) error {
	return demand(len(word) > 1 && word[0] == '-' && !strings.ContainsFunc(word, unicode.IsSpace), word, "is not a flag")
}

func isSetting(d *decoder, word string) error {
	_, value, _ := strings.Cut(word, "=")
	return demand(isFlag(d, word) == nil && value != "", word, "is not --flag=value")
}

func isPath(_ *decoder, word string) error {
	return demand(record.ValidPath(word), word, "is not a path such as message.parts[].text")
}

func isPattern(_ *decoder, word string) error {
	if _, err := regexp.Compile(word); err != nil {
		return fmt.Errorf("is not a regular expression: %.100s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return nil
}

// isIDPattern is for a pattern that will be a part of others.
func isIDPattern(d *decoder, word string) error {
	return cmp.Or(isPattern(d, word), isPattern(d, IDPattern(word)))
}

// IDPattern is a manifest's id as one group with no anchors.
func IDPattern(id string) string {
	if id == "uuid" {
		id = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`
	}
	return "(" + cmp.Or(strings.TrimSuffix(strings.TrimPrefix(id, "^"), "$"), `[\w.-]+`) + ")"
}

func holds(placeholder string) check {
	return func(_ *decoder, word string) error {
		return demand(strings.Contains(word, placeholder), word, "lacks "+placeholder)
	}
}

func isEntry(_ *decoder, word string) error {
	filled := strings.Replace(word, "{command}", `""`, 1)
	return demand(filled != word && json.Valid([]byte(filled)), word, "is not JSON with {command} as a value")
}
