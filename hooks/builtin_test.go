package hooks

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

var update = flag.Bool("update", false, "compile the manifests in agents/ into builtin.go")

const builtInHeader = `// Code generated from agents/*.toml by "go test ./hooks -update". DO NOT EDIT.

package hooks

import (
	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/hooks/internal/record"
)

// builtIn is the manifests as static data. Parsing one would add a tenth to the time of every hook.
var builtIn = [...]manifest.Manifest{
`

func TestTheBuiltInAgentsAreTheirManifests(t *testing.T) {
	source := builtInHeader
	for _, file := range orZero(filepath.Glob("agents/*.toml")) {
		m, mistake := manifest.Read([]byte(text(file)), manifest.New(), manifestRules(strings.TrimSuffix(filepath.Base(file), ".toml")))
		if mistake != nil {
			t.Fatalf("%s:%d: %s", file, mistake.Line, mistake.Problem)
		}
		source += literal(reflect.ValueOf(m), 0) + ",\n"
	}
	want, err := format.Source([]byte(source + "}\n"))
	must(t, err)
	if *update {
		must(t, os.WriteFile("builtin.go", want, 0o644))
	} else if text("builtin.go") != string(want) {
		t.Error("builtin.go is behind the manifests: run go test ./hooks -update")
	}
	same(t, "the default", All()[0].Name, "claude")
}

// literal writes a value as Go, without its type and its zero fields. Only the outer levels get a line for each field.
func literal(v reflect.Value, depth int) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if value.IsZero() {
				continue
			}
			kind := ""
			if k := value.Kind(); k == reflect.Struct || k == reflect.Slice || k == reflect.Array {
				kind = value.Type().String()
			}
			parts = append(parts, field.Name+": "+kind+literal(value, depth+1))
		}
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			parts = append(parts, literal(item, depth+1))
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	if v.Kind() == reflect.Struct && depth < 2 {
		return "{\n" + strings.Join(parts, ",\n") + ",\n}"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
