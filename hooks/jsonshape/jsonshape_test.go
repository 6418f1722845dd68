package jsonshape

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyWhatAParserWouldSeeCounts(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1)
	for text, want := range map[string]string{
		deep[1:]:                               "<nil>",
		deep:                                   "64 levels",
		`["\"` + deep + `"]`:                   "<nil>",
		`["\\", ` + deep:                       "64 levels",
		"// " + deep + "\n/* " + deep + "*/":   "<nil>",
		"// it's 5\" wide\n" + deep:            "64 levels",
		`/*/ " */` + deep:                      "64 levels",
		"[" + strings.Repeat("0,", 100):        "more than 100 values",
		"[" + strings.Repeat("[[[[0]]]],", 21): "more than 100 values",
	} {
		if got := fmt.Sprint(Check([]byte(text), 100)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
