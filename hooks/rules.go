package hooks

import (
	"cmp"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/hooks/internal/record"
)

// rules reads a transcript's records as its manifest says. Checking that a line is whole
// costs more than reading it, so that is done only for one that has something to say.
type rules struct{ *manifest.Store }

// whole is text, unless the record that it is from was cut off.
func whole(r record.Record, text string) string {
	if text == "" || !r.Valid() {
		return ""
	}
	return text
}

// matching finds the first rule that holds.
func matching(list []manifest.Rule, r record.Record) (manifest.Rule, bool) {
	for _, rule := range list {
		if r.Is(rule.When) {
			return rule, true
		}
	}
	return manifest.Rule{}, false
}

// parts are the pieces of a record that the first rule to hold is about.
func parts(list []manifest.Rule, r record.Record) (manifest.Rule, []record.Record) {
	switch rule, ok := matching(list, r); {
	case !ok:
		return rule, nil
	case len(rule.Each) > 0:
		return rule, r.Each(rule.Each...)
	default:
		return rule, []record.Record{r}
	}
}

// textBy is the text that the first rule to hold finds, and whether one does.
func textBy(list []manifest.Rule, r record.Record) (string, bool) {
	rule, found := parts(list, r)
	var texts []string
	for _, part := range found {
		texts = append(texts, part.Texts(rule.Text...)...)
	}
	return strings.Join(texts, "\n\n"), len(found) > 0
}

// prompt is the pieces of a record that the user wrote. added means that its only
// text is what the agent wrote in the user's name, such as Gemini's <session_context>.
func (u rules) prompt(r record.Record) (texts []string, added bool) {
	rule, found := parts(u.User, r)
	for _, part := range found {
		for _, text := range part.Texts(rule.Text...) {
			if u.Strip != "" {
				text = compiled(u.Strip).ReplaceAllString(text, "")
			}
			text = strings.TrimSpace(text)
			if text == "" || u.Skip.Some(func(start string) bool { return strings.HasPrefix(text, start) }) {
				added = true
			} else {
				texts = append(texts, text)
			}
		}
	}
	return texts, added && texts == nil
}

// typed is a prompt that would do as a title. One that starts with a tag such as <command-message> would not.
func (u rules) typed(r record.Record) string {
	texts, _ := u.prompt(r)
	for _, text := range texts {
		tag, tagged := strings.CutPrefix(text, "<")
		if end := strings.IndexAny(tag, "> "); !tagged || end <= 0 || !strings.ContainsAny(tag[:end], "-_") {
			return whole(r, text)
		}
	}
	return ""
}

func (u rules) answers(r record.Record) bool {
	_, ok := matching(u.Assistant, r)
	return ok && r.Valid()
}

// showsConversation counts a prompt that is only a picture, but not what an agent writes into a new file by itself.
func (u rules) showsConversation(r record.Record) bool {
	_, prompted := matching(u.User, r)
	_, added := u.prompt(r)
	return u.answers(r) || (prompted && !added || r.IsAny(u.Holds)) && r.Valid()
}

func (u rules) remark(r record.Record) remark {
	found := u.bearing(r)
	if found.kind == noise || !r.Valid() {
		return remark{}
	}
	return found
}

// bearing says what a record is to a turn.
func (u rules) bearing(r record.Record) remark {
	if _, ok := matching(u.Cancelled, r); ok {
		return remark{kind: failed, text: Cancelled}
	}
	if text, ok := textBy(u.Failed, r); ok {
		return remark{kind: failed, text: text}
	}
	if text, ok := textBy(u.Ended, r); ok {
		return remark{kind: answered, text: text}
	}
	texts, _ := u.prompt(r)
	if _, woken := matching(u.Woken, r); woken || texts != nil {
		return remark{kind: prompted, text: strings.Join(texts, "\n\n"), at: r.Time(u.Time...)}
	}
	text, said := textBy(u.Assistant, r)
	_, calls := parts(u.Tool, r)
	switch {
	case len(u.Ended) == 0 && text != "" && calls == nil: // where no end is recorded, words with no call are the reply
		return remark{kind: answered, text: text}
	case said || calls != nil:
		return remark{kind: busy, text: text}
	default:
		return remark{}
	}
}

// messages are those of one record.
func (u rules) messages(r record.Record, results bool) (found []Message) {
	texts, _ := u.prompt(r)
	reply, _ := textBy(u.Assistant, r)
	found = append(found, Message{Role: RoleUser, Text: strings.Join(texts, "\n\n")}, Message{Role: RoleAssistant, Text: reply})
	rule, calls := parts(u.Tool, r)
	for _, call := range calls {
		found = append(found, Message{Role: RoleTool, Tool: call.First(rule.Name...), Text: call.Input(rule.Text...)})
	}
	if results {
		output, _ := textBy(u.Result, r)
		found = append(found, Message{Role: RoleResult, Text: output})
	}
	if id := r.First(u.MessageID...); id != "" {
		for i := range found {
			found[i].ID = id + "/" + string(found[i].Role) + strconv.Itoa(i)
		}
	}
	found = slices.DeleteFunc(found, func(m Message) bool { return strings.TrimSpace(cmp.Or(m.Tool, m.Text)) == "" })
	for i := range found {
		found[i].Time = r.Time(u.Time...)
	}
	return found
}

// largestDocument is the limit on a transcript that is one JSON value, which has to be read whole.
const largestDocument = 16 << 20

func isDocument(path string) bool { return filepath.Ext(path) == ".json" }

// readDocument is empty for a file that is past the limit, or that the agent is halfway through writing.
func readDocument(path string) (record.Record, error) {
	f, size, err := openFile(path)
	if err != nil || size > largestDocument {
		return record.Record{}, cmp.Or(err, f.Close())
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, largestDocument))
	if document := record.Parse(text); document.Valid() {
		return document, nil
	}
	return record.Record{}, err
}

// within is a record, and then those that it holds.
func (u rules) within(r record.Record) []record.Record {
	return append([]record.Record{r}, r.Each(u.Records...)...)
}

// first yields the records at a transcript's start.
func (u rules) first(path string) iter.Seq[record.Record] {
	if isDocument(path) {
		return slices.Values(u.within(orZero(readDocument(path))))
	}
	return func(yield func(record.Record) bool) {
		for line := range head(path) {
			for _, r := range u.within(record.Parse(line)) {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// last yields those at its end, last first and not yet parsed.
func (u rules) last(path string) iter.Seq[payload] {
	if !isDocument(path) {
		return tail(path, tailLimit)
	}
	return func(yield func(payload) bool) {
		for _, r := range slices.Backward(orZero(readDocument(path)).Each(u.Records...)) {
			if !yield(r.JSON()) {
				return
			}
		}
	}
}

// mayHave is a cheap test for whether a line has a value at one of the paths.
func (p payload) mayHave(paths manifest.List) bool {
	return paths.Some(func(path string) bool { return p.mentions(record.LastKey(path) + `"`) })
}
