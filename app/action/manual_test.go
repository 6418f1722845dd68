package action

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/keys.md")

const (
	manualPath  = "../../docs/keys.md"
	tablesBegin = "<!-- Generated from app/action: go test ./app/action -update -->\n"
	tablesEnd   = "\n<!-- End of the generated part. -->"
)

func tables() string {
	var out strings.Builder
	group := ""
	for _, a := range All() {
		if a.Group != group {
			group = a.Group
			fmt.Fprintf(&out, "\n## %s\n\n| Key | Does | Action |\n|---|---|---|\n", group)
		}
		keys := "palette only"
		if len(a.Keys) > 0 {
			keys = "`" + strings.Join(a.Keys, "` `") + "`"
		}
		fmt.Fprintf(&out, "| %s | %s | `%s` |\n", keys, a.Title, a.Name)
	}
	return out.String()
}

func TestTheManualListsTheTable(t *testing.T) {
	manual, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(manual), tablesBegin)
	listed, after, ok := strings.Cut(rest, tablesEnd)
	switch {
	case !ok:
		t.Fatal("docs/keys.md has lost the comments around its tables")
	case *update:
		if err := os.WriteFile(manualPath, []byte(before+tablesBegin+tables()+tablesEnd+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case listed != tables():
		t.Error("docs/keys.md is stale; run: go test ./app/action -update")
	}
}
