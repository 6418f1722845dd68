package record

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var sample = Parse([]byte(`{"type":"user","meta":false,"n":7,"plain":{"content":"one"},"argv":["-a","b"],
	"message":{"content":[{"type":"text","text":"two"},{"type":"tool","text":"three","input":"{\"cmd\":\"ls\"}"}]}}`))

func TestPaths(t *testing.T) {
	for path, want := range map[string][]string{
		"type": {"user"}, "n": nil, "none.at.all": nil, "argv[]": {"-a", "b"}, "type[].a.b": nil,
		"message.content[].text": {"two", "three"}, "message.content[type=tool].text": {"three"}, "plain.content[].text": {"one"},
	} {
		if got := sample.Texts(path); !ValidPath(path) || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
	for _, path := range []string{"", "a.", "a..b", "a[", "a[0]", "[]", "a b"} {
		if ValidPath(path) {
			t.Errorf("%q is taken for a path", path)
		}
	}
	if got := sample.Input("message.content[].input"); got != "ls" {
		t.Errorf("the input is %q", got)
	}
}

func TestConditions(t *testing.T) {
	for test, want := range map[string]bool{
		"type=user": true, "type=us": false, "type=us*": true, "type=a,user": true, "type=!user": false, "type=*,!main": true,
		"meta=": true, "meta=*": false, "none=": true, "none=*,!main": false, "none=!main": true, "n=7": true, "message=*": true,
	} {
		path, values, _ := strings.Cut(test, "=")
		if sample.Is(Condition{{path, strings.Split(values, ",")}}) != want {
			t.Errorf("%s is not %v", test, want)
		}
	}
}

func TestATimeReadsTheSameInEachForm(t *testing.T) {
	want := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for _, form := range []string{`"2026-12-25T13:00:00+01:00"`, "1798200000", "1798200000000"} {
		if got := Parse([]byte(`{"at":`+form+`}`)).Time("none", "at"); !got.Equal(want) {
			t.Errorf("%s is %v", form, got)
		}
	}
}

func TestWhatIsCutOffOrEndlesslyDeepIsNotValid(t *testing.T) {
	for _, text := range []string{`{"a":"b`, `[1]`, "", `{"a":` + strings.Repeat("[", 16<<20)} {
		if r := Parse([]byte(text)); r.Valid() || r.Text("a[].b") != "" {
			t.Errorf("%.20q is taken for a record", text)
		}
	}
}
