// Package record reads the JSON that agents write, by the paths and conditions that their manifests give.
//
// A path is keys joined by dots. A key may end in [] for each item of a list, or in
// [key=value] for some of them: message.content[type=text].text.
package record

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Record is one JSON value: a hook's payload, a line of a transcript, or a part of one.
type Record struct {
	value gjson.Result
	// members spare each path a scan of the whole line, most of which is a tool's output.
	members []member
}

type member struct {
	key   string
	value gjson.Result
}

// usualMembers spares most records the growing of their list.
const usualMembers = 8

// Parse copies data and checks nothing, so a line that was cut off reads as far as it goes. See Valid.
func Parse(data []byte) Record { return of(gjson.ParseBytes(data)) }

func of(value gjson.Result) Record {
	r := Record{value: value}
	if value.IsObject() {
		r.members = make([]member, 0, usualMembers)
		value.ForEach(func(key, value gjson.Result) bool {
			r.members = append(r.members, member{key.Str, value})
			return true
		})
	}
	return r
}

// Valid reports whether it is a whole JSON object. That takes several times as long as Parse.
func (r Record) Valid() bool { return r.value.IsObject() && json.Valid([]byte(r.value.Raw)) }

// JSON is the record as it was written.
func (r Record) JSON() []byte { return []byte(r.value.Raw) }

// visit calls found with each value at path. Agents write a lone text as a string
// and several as a list of parts, so a string stands in for the list that a path expects.
func (r Record) visit(path string, found func(gjson.Result)) {
	key, filter, isList, rest := firstStep(path)
	for _, m := range r.members {
		if m.key == key {
			enter(m.value, filter, isList, rest, found)
		}
	}
}

// enter goes on from the value that a step's key has.
func enter(value gjson.Result, filter string, isList bool, rest string, found func(gjson.Result)) {
	switch {
	case !isList, value.Type == gjson.String:
		descend(value, rest, isList, found)
	case value.IsArray():
		field, wanted, filtered := strings.Cut(filter, "=")
		for _, item := range value.Array() {
			if !filtered || of(item).Text(field) == wanted {
				descend(item, rest, true, found)
			}
		}
	}
}

func descend(value gjson.Result, path string, inList bool, found func(gjson.Result)) {
	if path == "" || inList && value.Type == gjson.String && !strings.Contains(path, ".") {
		found(value)
	} else if value.IsObject() { // it is read for this one path, so its members are not listed
		key, filter, isList, rest := firstStep(path)
		value.ForEach(func(name, value gjson.Result) bool {
			if name.Str == key {
				enter(value, filter, isList, rest, found)
			}
			return true
		})
	}
}

// firstStep splits a[filter].rest.
func firstStep(path string) (key, filter string, isList bool, rest string) {
	end := strings.IndexAny(path, ".[")
	if end < 0 {
		return path, "", false, ""
	}
	if path[end] == '.' {
		return path[:end], "", false, path[end+1:]
	}
	filter, rest, _ = strings.Cut(path[end+1:], "]")
	return path[:end], filter, true, strings.TrimPrefix(rest, ".")
}

// LastKey is the key at which a path ends.
func LastKey(path string) (key string) {
	for path != "" {
		key, _, _, path = firstStep(path)
	}
	return key
}

// ValidPath reports whether path is written as the package's comment says.
func ValidPath(path string) bool {
	for {
		key, filter, isList, rest := firstStep(path)
		if key == "" || strings.ContainsAny(key, "] ") || isList && !strings.Contains(path, "]") || filter != "" && !strings.Contains(filter, "=") {
			return false
		}
		if rest == "" {
			return !strings.HasSuffix(path, ".")
		}
		path = rest
	}
}

// Each returns the objects at the first of the paths that has any.
func (r Record) Each(paths ...string) (found []Record) {
	for i := 0; i < len(paths) && found == nil; i++ {
		r.visit(paths[i], func(value gjson.Result) {
			if value.IsObject() {
				found = append(found, of(value))
			}
		})
	}
	return found
}

// Texts returns the strings at the first of the paths that has one that is not empty.
func (r Record) Texts(paths ...string) (found []string) {
	for i := 0; i < len(paths) && found == nil; i++ {
		r.visit(paths[i], func(value gjson.Result) {
			if value.Str != "" {
				found = append(found, strings.Clone(value.Str)) // or it would hold on to the whole line
			}
		})
	}
	return found
}

// Text is Texts, as paragraphs.
func (r Record) Text(paths ...string) string { return strings.Join(r.Texts(paths...), "\n\n") }

// First is the first of Texts, or "".
func (r Record) First(paths ...string) string {
	for _, text := range r.Texts(paths...) {
		return text
	}
	return ""
}

// Number is the number at the first of the paths that has one, or 0.
func (r Record) Number(paths ...string) (n int64) {
	for i := 0; i < len(paths) && n == 0; i++ {
		r.visit(paths[i], func(value gjson.Result) { n = value.Int() })
	}
	return n
}

// Time reads RFC 3339, or seconds or milliseconds since 1970. It is zero if there is none.
func (r Record) Time(paths ...string) (t time.Time) {
	const firstMillisecond = 1e11 // as seconds, that is the year 5138
	for i := 0; i < len(paths) && t.IsZero(); i++ {
		r.visit(paths[i], func(value gjson.Result) {
			switch {
			case value.Type == gjson.String:
				t, _ = time.Parse(time.RFC3339, value.Str)
			case value.Num >= firstMillisecond:
				t = time.UnixMilli(value.Int())
			case value.Num > 0:
				t = time.UnixMilli(int64(value.Num * 1000))
			}
		})
	}
	return t
}

// mainInputs are the arguments that say most of a tool's call, the most telling first.
var mainInputs = []string{"command[]", "cmd", "commands[]", "file_path", "filePath", "path", "url", "query", "pattern", "plan", "description"}

// Input is the gist of the tool's arguments at path: its command, or its file, or
// failing those all of them. They may be an object, or JSON in a string.
func (r Record) Input(paths ...string) (gist string) {
	for i := 0; i < len(paths) && gist == ""; i++ {
		r.visit(paths[i], func(value gjson.Result) {
			arguments := value.String()
			if gist = strings.Join(of(gjson.Parse(arguments)).Texts(mainInputs...), " "); gist == "" {
				gist = strings.Clone(arguments)
			}
		})
	}
	return gist
}
