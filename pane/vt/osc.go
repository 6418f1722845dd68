package vt

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxLabel = 1024 // bytes of a title or message
	maxURL   = 4096
)

// osc carries out an operating system command. A reply ends the way the question did.
func (t *Terminal) osc(data string, endsInBell bool) {
	end := st
	if endsInBell {
		end = "\a"
	}
	number, rest, _ := strings.Cut(data, ";")
	switch n, err := strconv.Atoi(number); {
	case err != nil:
	case n == 0 || n == 2:
		t.title = label(rest)
	case n == 4:
		t.reportIndexedColors(rest, end)
	case n == 7:
		t.setDir(rest)
	case n == 8:
		t.cur.pen.setLink(rest)
		t.penKnown = false
	case n == 99:
		t.notifyInParts(rest, end)
	case n == 133:
		t.mark(rest)
	case n == 9 || n == 777:
		t.notify(n, rest)
	case n >= 10 && n <= 12:
		t.defaultColorsCommand(n, rest, end)
	case n >= 110 && n <= 112:
		colors := t.colors
		colors[n-110] = 0
		t.setDefaultColors(colors)
	case n == 52: // a read is "?", which is not base64, and so gets no answer
		_, encoded, _ := strings.Cut(rest, ";")
		if text := decodeBase64(encoded); len(text) > 0 {
			t.effects.Clipboard = text
		}
	case n == 7501 && rest == "?":
		t.reply("\x1b]7501;?%s", end)
	case n == 7501:
		t.status(rest)
	}
}

// label makes a program's text fit to be shown outside its pane.
func label(s string) string {
	return strings.Clone(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(s[:min(len(s), maxLabel)], "")))
}

// linkTarget percent-encodes whatever in target is not printable ASCII.
func linkTarget(target string) string {
	if len(target) > maxURL {
		return ""
	}
	var b strings.Builder
	for _, c := range []byte(target) {
		if c > ' ' && c < del {
			b.WriteByte(c)
		} else {
			b.WriteString(url.PathEscape(string([]byte{c})))
		}
	}
	if b.Len() > maxURL {
		return ""
	}
	return b.String()
}

func decodeBase64(s string) []byte {
	b, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(s, "="))
	if err != nil {
		return nil
	}
	return b
}

// location is a folder on some machine, as OSC 7 tells it.
type location struct{ host, path string }

// setDir reads file://host/path by hand, because many shells do not escape the path.
func (t *Terminal) setDir(address string) {
	scheme, rest, _ := strings.Cut(address, "://")
	slash := strings.IndexByte(rest, '/')
	if slash < 0 || len(address) > maxURL || scheme != "file" && scheme != "kitty-shell-cwd" {
		return
	}
	dir := rest[slash:]
	if unescaped, err := url.PathUnescape(dir); err == nil && scheme == "file" {
		dir = unescaped
	}
	if !strings.ContainsFunc(dir, unicode.IsControl) {
		t.dir = location{host: rest[:slash], path: dir}
	}
}

func (t *Terminal) status(data string) {
	var s Status
	for field := range strings.SplitSeq(data, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			s.State = label(value)
		case "app":
			s.App = label(value)
		case "kind":
			s.Kind = label(value)
		case "msg":
			s.Message = label(string(decodeBase64(value)))
		}
	}
	switch s.State {
	case "idle", "working", "blocked", "done", "error", "clear":
		t.effects.Statuses = push(t.effects.Statuses, s)
	}
}

func (t *Terminal) reportIndexedColors(data, end string) {
	fields := strings.SplitN(data, ";", 2*256+1)
	for i := 0; i+1 < len(fields); i += 2 {
		if n, err := strconv.ParseUint(fields[i], 10, 8); err == nil && fields[i+1] == "?" {
			t.reply("\x1b]4;%d;%s%s", n, t.palette.indexed(uint8(n)).spec(), end)
		}
	}
}

// defaultColorsCommand sets or reports the colour of OSC n, and with more fields those after it.
func (t *Terminal) defaultColorsCommand(n int, data, end string) {
	colors := t.colors
	for spec := range strings.SplitSeq(data, ";") {
		if n > 12 {
			break
		}
		if spec == "?" {
			t.reply("\x1b]%d;%s%s", n, cmp.Or(colors[n-10], t.palette.defaults()[n-10]).spec(), end)
		} else if c, ok := ParseColor(spec); ok {
			colors[n-10] = c
		}
		n++
	}
	t.setDefaultColors(colors)
}

func (t *Terminal) setDefaultColors(colors [3]Color) {
	if colors[0] != t.colors[0] || colors[1] != t.colors[1] {
		t.epoch++
	}
	t.colors = colors
}
