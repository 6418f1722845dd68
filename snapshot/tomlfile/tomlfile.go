// Package tomlfile reads a TOML file that a person wrote, however their editor
// saved it, and keeps each key's line so that a mistake can be pointed at.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Entry is a key or a table header. Dotted keys, inline tables and headers all
// come out the same, and each keeps its line, which decoding into a struct loses.
type Entry struct {
	Key  string // in full, as in "ui.sidebar"
	Line int
	Value
}

// Value is what a key is set to. A header has only its Kind.
type Value struct {
	Kind  unstable.Kind
	Text  string
	Items []Value
}

// Mistake is why a document is not TOML.
type Mistake struct {
	Line    int // from 1; 0 if it is not known
	Problem string
}

const maxSize = 1 << 20

// Read refuses what could hold up a launch, such as a pipe or a huge file.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, errors.New("it is larger than 1 MiB")
	}
	return os.ReadFile(path)
}

// Parse lists what a TOML document says, in order.
func Parse(data []byte) ([]Entry, *Mistake) {
	data = Clean(data)
	// The parser alone lets through a key given twice, and malformed numbers.
	if err := toml.Unmarshal(data, &struct{}{}); err != nil {
		return nil, syntaxError(data, err)
	}
	var d document
	d.parser.Reset(data)
	table := ""
	for d.parser.NextExpression() {
		node := d.parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.addPair(table, node)
			continue
		}
		key, line := d.locate(node)
		d.entries = append(d.entries, Entry{key, line, Value{Kind: node.Kind}})
		table = key + "."
	}
	return d.entries, nil
}

type document struct {
	parser  unstable.Parser
	entries []Entry
	// breaks counts the line ends before offset; keys come in order.
	offset, breaks int
}

func (d *document) locate(node *unstable.Node) (key string, line int) {
	var parts []string
	for it := node.Key(); it.Next(); {
		parts = append(parts, string(it.Node().Data))
		offset := max(d.offset, int(it.Node().Raw.Offset))
		d.breaks += bytes.Count(d.parser.Data()[d.offset:offset], []byte("\n"))
		d.offset = offset
	}
	return strings.Join(parts, "."), d.breaks + 1
}

func (d *document) addPair(table string, pair *unstable.Node) {
	key, line := d.locate(pair)
	key = table + key
	switch node := pair.Value(); {
	case node.Kind == unstable.InlineTable:
		d.addTable(Entry{key, line, Value{Kind: unstable.Table}}, node)
	case isTableList(node):
		for it := node.Children(); it.Next(); {
			d.addTable(Entry{key, line, Value{Kind: unstable.ArrayTable}}, it.Node())
		}
	default:
		v := Value{Kind: node.Kind, Text: string(node.Data)}
		for it := node.Children(); it.Next(); {
			v.Items = append(v.Items, Value{Kind: it.Node().Kind, Text: string(it.Node().Data)})
		}
		d.entries = append(d.entries, Entry{key, line, v})
	}
}

func (d *document) addTable(header Entry, table *unstable.Node) {
	d.entries = append(d.entries, header)
	for it := table.Children(); it.Next(); {
		d.addPair(header.Key+".", it.Node())
	}
}

func isTableList(node *unstable.Node) bool {
	for it := node.Children(); it.Next(); {
		if it.Node().Kind != unstable.InlineTable {
			return false
		}
	}
	return node.Child() != nil
}

// Clean undoes what editors do on saving: a byte order mark, UTF-16, and line
// ends other than "\n".
func Clean(data []byte) []byte {
	var fallback transform.Transformer = transform.Nop
	// TOML starts with ASCII, so a zero byte gives away UTF-16 that has no mark.
	switch bytes.IndexByte(data, 0) {
	case 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback), data); err == nil {
		data = decoded
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

func syntaxError(data []byte, err error) *Mistake {
	problem := &Mistake{Problem: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		problem.Line, _ = decodeErr.Position()
		if lines := strings.Split(string(data), "\n"); problem.Line <= len(lines) {
			problem.Problem += remedy(lines[problem.Line-1])
		}
	}
	return problem
}

// remedy explains the commonest slips, for which the parser's message speaks
// only of the character it stopped at.
func remedy(line string) string {
	key, text, _ := strings.Cut(line, "=")
	text, _, _ = strings.Cut(text, "#")
	key, text = strings.TrimSpace(key), strings.Trim(text, " \t“”‘’")
	switch {
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, so type its spaces again"
	case text == "", text == "true", text == "false", strings.ContainsAny(text[:1], `"'[{0123456789`):
		return ""
	case slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(text)):
		return "; write true or false, in lower case"
	}
	return fmt.Sprintf("; text goes in straight quotes: %s = %.60q", key, text)
}
