package manifest

import (
	"os"
	"path/filepath"
	"strings"
)

// Place is a path, or several of which the first counts whose $VARIABLES are all set.
// It may start with ~. Otherwise a relative one is relative to the agent's home.
type Place []string

// Choose returns the alternative that counts in an environment, as it is written, or "".
func (p Place) Choose(env map[string]string) string {
	for _, path := range p {
		if !(Place{path}).Variables().Some(func(name string) bool { return env[name] == "" }) {
			return path
		}
	}
	return ""
}

// In is the path that counts in an environment, or "". A relative one is joined to base.
func (p Place) In(env map[string]string, userHome, base string) string {
	path := p.Choose(env)
	if path == "" {
		return ""
	}
	rest, tilde := strings.CutPrefix(path, "~")
	path = os.Expand(rest, func(name string) string { return env[name] })
	switch {
	case tilde:
		return filepath.Join(userHome, path)
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	default:
		return filepath.Join(base, path)
	}
}

// Variables lists those that it names.
func (p Place) Variables() (names List) {
	for _, path := range p {
		os.Expand(path, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	return names
}
