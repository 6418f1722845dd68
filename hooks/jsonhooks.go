package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/paneward/paneward/hooks/jsonshape"
)

const bom = "\ufeff"

// jsonHooks edits a JSON file of the shape {"hooks": {EVENT: [ENTRY, …]}}. It
// keeps every byte that is not its own, comments included.
type jsonHooks struct {
	events  []string
	command string
	// entry is the JSON of one entry, with {command} for the command.
	entry string
	// versioned files must always have "version" and "hooks".
	versioned bool
	// ours means that the file is paneward's alone, and goes with its last hook.
	ours bool
}

func (h Host) jsonHooks(a *Agent) jsonHooks {
	hooks := &a.spec.Hooks
	return jsonHooks{events: hooks.Events, command: h.command(a.Name), entry: hooks.Entry, versioned: hooks.Versioned}
}

// document is a parsed file and its manner of writing.
type document struct {
	value           hujson.Value
	top             *hujson.Object
	prefix          string
	newline, indent string
}

func parseDocument(text []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	if rest, ok := bytes.CutPrefix(text, []byte(bom)); ok {
		d.prefix, text = bom, rest
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	err := jsonshape.Check(text, mostSettings)
	if err != nil {
		return nil, err
	}
	// A comment on the last line parses only with a newline, which text takes off again.
	d.value, err = hujson.Parse(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.top, err = as[*hujson.Object](&d.value, "the file", "an object")
	if err != nil {
		return nil, err
	}
	if len(d.top.Members) > 0 {
		before := string(d.top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && strings.TrimSpace(before[i:]) == "" {
			d.indent = cmp.Or(before[i+1:], d.indent)
		}
	}
	return d, nil
}

func (d *document) text() []byte {
	return append([]byte(d.prefix), bytes.TrimSuffix(d.value.Pack(), []byte("\n"))...)
}

func (d *document) margin(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// nextLine is what goes before a container's new last item. It takes from
// closing a comment that ends the line before, so that it stays on that line.
func (d *document) nextLine(closing *hujson.Extra, depth int) hujson.Extra {
	end := bytes.IndexAny(*closing, "\r\n")
	if end < 0 || !bytes.HasPrefix(bytes.TrimSpace((*closing)[:end]), []byte("//")) {
		return d.margin(depth)
	}
	comment := (*closing)[:end]
	*closing = (*closing)[end:]
	return slices.Concat(comment, d.margin(depth))
}

func as[T hujson.ValueTrimmed](v *hujson.Value, what, kind string) (T, error) {
	t, ok := v.Value.(T)
	if !ok {
		return t, fmt.Errorf("%s is not %s", what, kind)
	}
	return t, nil
}

// member finds a key's value. Of two, parsers take the last.
func member(o *hujson.Object, key string) *hujson.Value {
	for i := range slices.Backward(o.Members) {
		if o.Members[i].Name.Value.(hujson.Literal).String() == key {
			return &o.Members[i].Value
		}
	}
	return nil
}

// ensure returns a key's value, appending the given one if the key is absent.
func (d *document) ensure(o *hujson.Object, depth int, key string, value hujson.ValueTrimmed) *hujson.Value {
	if found := member(o, key); found != nil {
		return found
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.nextLine(&o.AfterExtra, depth), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	}
	if n := len(o.Members); n == 0 && len(o.AfterExtra) == 0 {
		o.AfterExtra = d.margin(depth - 1)
	} else if n > 0 && o.Members[n-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // keeps the trailing comma
	}
	o.Members = append(o.Members, added)
	return &o.Members[len(o.Members)-1].Value
}

func (j jsonHooks) add(text []byte) ([]byte, error) {
	d, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	if j.versioned {
		d.ensure(d.top, 1, "version", hujson.Int(1))
	}
	hooks, err := as[*hujson.Object](d.ensure(d.top, 1, "hooks", &hujson.Object{}), `"hooks"`, "an object")
	if err != nil {
		return nil, err
	}
	for _, event := range j.events {
		entries, err := as[*hujson.Array](d.ensure(hooks, 2, event, &hujson.Array{}), `"hooks.`+event+`"`, "a list")
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(entries.Elements, j.runsUs) {
			continue
		}
		// Ours goes last, since an agent may remember its trust in a hook by position.
		entry := hujson.Value{BeforeExtra: d.nextLine(&entries.AfterExtra, 3), Value: hujson.Literal(strings.Replace(j.entry, "{command}", quoteJSON(j.command), 1))}
		if n := len(entries.Elements); n == 0 && len(entries.AfterExtra) == 0 {
			entries.AfterExtra = d.margin(2)
		} else if n > 0 && entries.Elements[n-1].AfterExtra != nil {
			entry.AfterExtra = hujson.Extra{}
		}
		entries.Elements = append(entries.Elements, entry)
	}
	return d.text(), nil
}

func (j jsonHooks) runsUs(v hujson.Value) bool {
	for inner := range v.All() {
		if text, ok := inner.Value.(hujson.Literal); ok && text.Kind() == '"' && text.String() == j.command {
			return true
		}
	}
	return false
}

func (j jsonHooks) remove(text []byte) ([]byte, error) {
	d, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	hooks := member(d.top, "hooks")
	if hooks == nil || !j.runsUs(*hooks) {
		return text, nil
	}
	if j.strip(hooks) {
		if j.ours {
			return nil, nil
		}
		if !j.versioned {
			cutMembers(d.top, func(v *hujson.Value) bool { return v == hooks })
		}
	}
	return d.text(), nil
}

// strip removes our hooks from below v, with the containers that held nothing
// else. It reports whether v is one of those.
func (j jsonHooks) strip(v *hujson.Value) (emptied bool) {
	if !j.runsUs(*v) {
		return false
	}
	switch node := v.Value.(type) {
	case *hujson.Array:
		node.Elements = cut(node.Elements, &node.AfterExtra, j.strip, func(e *hujson.Value) (_, _ *hujson.Value) { return e, e })
		return len(node.Elements) == 0 && len(node.AfterExtra) == 0
	case *hujson.Object:
		if group := member(node, "hooks"); group != nil {
			return j.strip(group)
		}
		if slices.ContainsFunc(node.Members, func(m hujson.ObjectMember) bool {
			return m.Value.Value.Kind() == '"' && j.runsUs(m.Value)
		}) {
			return true
		}
		cutMembers(node, j.strip)
		return len(node.Members) == 0 && len(node.AfterExtra) == 0
	default:
		return false
	}
}

func cutMembers(o *hujson.Object, doomed func(*hujson.Value) bool) {
	o.Members = cut(o.Members, &o.AfterExtra, doomed, func(m *hujson.ObjectMember) (_, _ *hujson.Value) { return &m.Name, &m.Value })
}

// cut removes a container's doomed items. A comment before one moves on to
// whatever follows, and a trailing comma stays as it was. ends gives an item's
// first and last value; closing is what stands before the closing bracket.
func cut[T any](items []T, closing *hujson.Extra, doomed func(*hujson.Value) bool, ends func(*T) (first, last *hujson.Value)) []T {
	var kept []T
	var comments hujson.Extra
	var trailingComma bool
	for i := range items {
		first, last := ends(&items[i])
		trailingComma = last.AfterExtra != nil
		if !doomed(last) {
			first.BeforeExtra, comments = keepComments(comments, first.BeforeExtra), nil
			kept = append(kept, items[i])
		} else if len(bytes.TrimSpace(first.BeforeExtra)) > 0 {
			comments = append(comments, first.BeforeExtra...)
		}
	}
	*closing = keepComments(comments, *closing)
	if len(kept) == 0 {
		if len(bytes.TrimSpace(*closing)) == 0 {
			*closing = nil
		}
		return nil
	}
	if _, last := ends(&kept[len(kept)-1]); !trailingComma {
		*closing, last.AfterExtra = slices.Concat(last.AfterExtra, *closing), nil
	} else if last.AfterExtra == nil {
		last.AfterExtra = hujson.Extra{}
	}
	return kept
}

// keepComments puts a removed item's comments before what follows, without its empty line.
func keepComments(comments, next hujson.Extra) hujson.Extra {
	if bytes.IndexAny(next, "\r\n") == 0 {
		comments = bytes.TrimRight(comments, " \t\r\n")
	}
	return slices.Concat(comments, next)
}

func quoteJSON(s string) string { return string(orZero(json.Marshal(s))) }
