package hooks

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/pane/posix"
)

// words is a set written as a space-separated list. Unlike a map it costs
// nothing to set up, and a hook looks into only a few.
type words string

func (w words) has(word string) bool { return w.some(func(s string) bool { return s == word }) }

func (w words) some(match func(string) bool) bool {
	for s := range strings.FieldsSeq(string(w)) {
		if match(s) {
			return true
		}
	}
	return false
}

// listed is a manifest's list of flags, as words.
func listed(l manifest.List) words { return words(strings.Join(l, " ")) }

// vars is an environment.
type vars map[string]string

func parseVars(env []string) vars {
	v := make(vars, len(env))
	for _, entry := range env {
		if name, value, ok := strings.Cut(entry, "="); ok {
			v[name] = value
		}
	}
	return v
}

func varName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

func withVar(env []string, name, value string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(e string) bool { return strings.HasPrefix(e, name+"=") })
	return append(env, name+"="+value)
}

// withDefault sets a variable unless the user has, even to nothing.
func withDefault(env []string, name, value string) []string {
	if _, set := parseVars(env)[name]; set {
		return env
	}
	return withVar(env, name, value)
}

func isAlnum(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// spelledWith reports whether s is 1 to limit ASCII letters, digits and extras.
func spelledWith(s string, limit int, extras string) bool {
	return s != "" && len(s) <= limit &&
		!strings.ContainsFunc(s, func(r rune) bool { return !isAlnum(r) && !strings.ContainsRune(extras, r) })
}

// shellQuote must never change its spelling: an installed hook is recognised by its command.
func shellQuote(s string) string {
	if spelledWith(s, len(s), "/._-") {
		return s
	}
	return posix.QuoteSh(s)
}

// oneLine fits text of any length on a row of a list.
func oneLine(text string) string {
	const limit = 400
	text = strings.TrimSpace(text)
	if len(text) > limit {
		cut := limit
		for cut > 0 && !utf8.RuneStart(text[cut]) {
			cut--
		}
		text = text[:cut] + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// absolute resolves path as a process in dir would.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
