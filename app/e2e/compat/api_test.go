//go:build compat

package compat

import (
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func (b baseline) goNamesRemain(t *testing.T) {
	for _, change := range apidiff.ModuleChanges(importable(t, b.source), importable(t, repository)).Changes {
		// The baseline's docs say that each migration raises Format.
		if !change.Compatible && !strings.HasPrefix(change.Message, "./journal.Format: value changed") {
			t.Error(change.Message)
		}
	}
}

// importable loads the packages that another module could import from the one in dir.
func importable(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: dir, BuildFlags: []string{"-tags=agents"}}, "./...")
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the packages in %s: %v", dir, err)
	}
	module := &apidiff.Module{Path: "github.com/paneward/paneward"}
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") {
			module.Packages = append(module.Packages, p.Types)
		}
	}
	return module
}
