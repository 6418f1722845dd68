//go:build compat

package compat

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// section returns the text under a heading in one of the baseline's docs.
func (b baseline) section(t *testing.T, page, heading string) string {
	t.Helper()
	_, text, found := strings.Cut(b.page(t, page), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("the baseline's %s has no section %q", page, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

func (b baseline) page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(b.source, "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// findAll returns each match with its groups. There must be one, or the caller would check nothing.
func findAll(t *testing.T, pattern, text string) [][]string {
	t.Helper()
	found := regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1)
	if found == nil {
		t.Fatalf("nothing matches %q in:\n%s", pattern, text)
	}
	return found
}

// codeBlocks returns a page's examples in one language.
func codeBlocks(t *testing.T, language, text string) (blocks []string) {
	t.Helper()
	for _, match := range findAll(t, "(?s)^```"+language+"\n(.*?)^```", text) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
