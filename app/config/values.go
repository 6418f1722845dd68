package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/ui/theme"
)

// A setter checks a value and stores it. Its error follows the key's name,
// as in `ui.theme cannot be "x"`.
type setter func(value) error

func boolean(to *bool) setter {
	return func(v value) error {
		if v.kind != unstable.Bool {
			return errors.New("must be true or false, without quotes")
		}
		*to = v.text == "true"
		return nil
	}
}

// negated is boolean for a setting that is stored as its opposite.
func negated(to *bool) setter {
	return func(v value) error {
		err := boolean(to)(v)
		*to = !*to
		return err
	}
}

func number(to *int, most int) setter {
	return func(v value) error {
		n, err := strconv.ParseInt(v.text, 0, 0)
		if v.kind != unstable.Integer || err != nil || n < 0 || int(n) > most {
			return fmt.Errorf("must be a whole number from 0 to %d, without quotes", most)
		}
		*to = int(n)
		return nil
	}
}

func seconds(to **time.Duration) setter {
	const day = 24 * 60 * 60
	return func(v value) error {
		var n int
		err := number(&n, day)(v)
		*to = new(time.Duration(n) * time.Second)
		return err
	}
}

func text(to *string) setter {
	return func(v value) error {
		if v.kind != unstable.String {
			return errors.New("must be text in quotes")
		}
		*to = v.text
		return nil
	}
}

func oneOf[S ~string](to *S, choices ...string) setter {
	return func(v value) error {
		if v.kind == unstable.String && slices.Contains(choices, v.text) {
			*to = S(v.text)
			return nil
		}
		all := strings.Join(choices, ", ")
		if v.kind != unstable.String {
			return fmt.Errorf("must be one of %s, in quotes", all)
		}
		return fmt.Errorf("cannot be %s; did you mean %q? (one of %s)", quote(v.text), nearest(v.text, choices), all)
	}
}

func list(to *[]string) setter {
	return func(v value) error {
		if v.kind != unstable.Array || slices.ContainsFunc(v.items, func(item value) bool { return item.kind != unstable.String }) {
			return errors.New(`must be a list of text, such as ["one", "two"]`)
		}
		for _, item := range v.items {
			*to = append(*to, item.text)
		}
		return nil
	}
}

// command takes a program and its arguments, or an empty list for none.
func command(to *[]string) setter {
	return func(v value) error {
		if list(to)(v) != nil || len(*to) > 0 && (*to)[0] == "" {
			return errors.New(`must be a list of a program and its arguments, such as ["ntfy", "publish", "mytopic"]`)
		}
		return nil
	}
}

// nearest picks the choice most like word. The part after the last dot counts
// most, so that a top-level "sidebar" is matched with "ui.sidebar".
func nearest(word string, choices []string) string {
	word = strings.ToLower(strings.Trim(theme.Truncate(word, longestQuote), ". "))
	leaf := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	distance := func(choice string) int {
		d := 3*levenshtein.ComputeDistance(leaf(word), leaf(choice)) + levenshtein.ComputeDistance(word, choice)
		if strings.HasPrefix(leaf(word), leaf(choice)) || strings.HasPrefix(leaf(choice), leaf(word)) {
			d /= 3 // "history_limit" is nearer to "history" than its letters say
		}
		return d
	}
	return slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
}

const longestQuote = 60

func quote(s string) string { return strconv.Quote(theme.Truncate(s, longestQuote)) }
