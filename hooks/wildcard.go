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
