package hooks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// A manifest's paths may have * for any part of a name, and {id} for a conversation's id.

const idMark = "{id}"

func isWild(step string) bool { return strings.Contains(step, "*") || strings.Contains(step, idMark) }

// splitWild cuts a path before its first step with a wildcard.
func splitWild(path string) (fixed, wild string) {
	steps := strings.Split(path, "/")
	at := slices.IndexFunc(steps, isWild)
	if at < 0 {
		return path, ""
	}
	return strings.Join(append(steps[:at:at], "."), "/"), strings.Join(steps[at:], "/")
}

// wildPattern is a regular expression for a path, whose first group is the id if it has one.
func (a *Agent) wildPattern(path string) string {
	return strings.NewReplacer(`\*`, `[^/]*?`, regexp.QuoteMeta(idMark), manifest.IDPattern(a.spec.ID)).Replace(regexp.QuoteMeta(path)) + "$"
}

// idInPath is the id in a path that ends as pattern does, or "".
func (a *Agent) idInPath(pattern, path string) string {
	if groups := compiled("(?:^|/)" + a.wildPattern(strings.TrimLeft(pattern, "~/"))).FindStringSubmatch(path); groups != nil {
		return groups[1]
	}
	return ""
}

// match reports whether a name fits one step of a path. It returns the id in the name, or else the given one.
func (a *Agent) match(step, name, id string) (string, bool) {
	before, after, hasID := strings.Cut(step, idMark)
	if !hasID {
		return id, fits(step, name)
	}
	// A regular expression would take longer than the disk does.
	if a.spec.ID == "uuid" {
		for at := 0; at+uuidLength <= len(name); at++ {
			if id := name[at : at+uuidLength]; isUUID(id) && fits(before, name[:at]) && fits(after, name[at+uuidLength:]) {
				return id, true
			}
		}
		return "", false
	}
	groups := compiled("^" + a.wildPattern(step)).FindStringSubmatch(name)
	if groups == nil {
		return "", false
	}
	return groups[1], a.ValidID(groups[1])
}

// fits reports whether a name fits a pattern in which * stands for any text.
func fits(pattern, name string) bool {
	start, pattern, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, start)
	for ok && wild {
		var part string
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return ok && name == ""
}
