package input

import (
	"bytes"
	"time"
	"unicode/utf8"
)

const (
	esc        = 0x1b
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"

	maxSequence = 64 << 10
)

// Decoder turns a terminal's bytes into events. The zero value is ready; it is not safe for concurrent use.
// It keeps no time: after each Feed, the caller asks Pending whether to arrange a Flush.
type Decoder struct {
	held    []byte // part of a sequence, or of a paste
	pasting bool
	gaveEsc bool // the last byte fed was taken for the Esc key
	layout  layout
}

// Feed returns the events that p completes. It keeps no reference to p.
func (d *Decoder) Feed(p []byte) []Event {
	if d.gaveEsc && continuesEscape(p) {
		d.held = append(d.held, esc)
	}
	searched := max(0, len(d.held)-len(pasteEnd))
	d.held, d.gaveEsc = append(d.held, p...), false
	buf := d.held

	var events []Event
	inBurst := false // the last thing in this read was a control sequence
	for len(buf) > 0 {
		if d.pasting {
			end := bytes.Index(buf[searched:], []byte(pasteEnd))
			if end < 0 {
				break
			}
			end += searched
			events = append(events, Paste(buf[:end]))
			buf, d.pasting = buf[end+len(pasteEnd):], false
			continue
		}
		n := measure(buf)
		if len(buf) == 1 && buf[0] == esc && !inBurst {
			n, d.gaveEsc = 1, true
		}
		if n == 0 {
			break
		}
		if string(buf[:n]) == pasteStart {
			d.pasting, searched = true, 0
		} else {
			event := translate(buf[:n])
			if key, ok := event.(Key); ok {
				event = d.layout.follow(key)
			}
			events = append(events, event)
		}
		buf, inBurst = buf[n:], buf[0] == esc && n > 2
	}
	d.held = buf
	if len(buf) == 0 {
		d.held = nil
	}
	return events
}

// continuesEscape reports whether p is the rest of a sequence whose ESC came alone, and so was
// taken for a key. That cannot be undone, but the rest need not be typed into a pane.
func continuesEscape(p []byte) bool {
	if len(p) < 2 || p[0] != '[' && p[0] != ']' {
		return false
	}
	seq := append([]byte{esc}, p[:min(len(p), 64)]...)
	n := measure(seq)
	if n <= 2 {
		return false
	}
	switch ev := translate(seq[:n]).(type) {
	case Reply:
		return ev.Kind != OtherReply || ev.Raw == pasteStart
	case Key: // vi users type such things as Esc [c
		return n > 3 || p[1] >= 'A' && p[1] <= 'D'
	}
	return true
}

// Pending reports whether part of a sequence is held back, and how long the caller
// should wait for the rest before it calls Flush.
func (d *Decoder) Pending() (wait time.Duration, ok bool) {
	switch {
	case d.pasting: // wait long: after a Flush the rest of the paste would be taken for typed keys
		return 5 * time.Second, true
	case len(d.held) == 0:
		return 0, false
	case len(d.held) <= 2 && d.held[0] == esc: // may be a whole key, such as Alt+[
		return 25 * time.Millisecond, true
	}
	return 500 * time.Millisecond, true
}

// Flush gives up on the rest of a sequence, and returns what the held bytes mean as they are.
func (d *Decoder) Flush() []Event {
	held, pasting := d.held, d.pasting
	*d = Decoder{layout: d.layout}
	switch {
	case len(held) == 0:
		return nil
	case pasting:
		return []Event{Paste(held)}
	}
	return []Event{translate(held)}
}

// measure returns the length of the key, run of text or sequence that starts b, or 0 if it is unfinished.
// ultraviolet cannot tell an unfinished sequence from an unknown one, so it only gets whole ones.
func measure(b []byte) int {
	switch {
	case b[0] != esc:
		if n := textLen(b); n > 0 {
			return n
		}
		return runeLen(b)
	case len(b) == 1:
		return 0
	case b[1] == esc:
		return 1
	case b[1] == '[':
		return csiLen(b)
	case b[1] == 'O':
		return ss3Len(b)
	case b[1] == ']':
		return stringLen(b, "0123456789")
	case b[1] == 'P':
		return stringLen(b, "01>!")
	case b[1] == '_':
		return stringLen(b, "G")
	}
	if n := runeLen(b[1:]); n > 0 {
		return 1 + n
	}
	return 0
}

func textLen(b []byte) int {
	n := 0
	for n < len(b) {
		r, size := utf8.DecodeRune(b[n:])
		if !printable(r) || r == utf8.RuneError && size == 1 {
			break
		}
		n += size
	}
	return n
}

func runeLen(b []byte) int {
	if !utf8.FullRune(b) {
		return 0
	}
	_, n := utf8.DecodeRune(b)
	return n
}

func csiLen(b []byte) int {
	if bytes.HasPrefix(b, []byte("\x1b[M")) { // an old mouse report: three bytes of any value follow
		if len(b) < 6 {
			return 0
		}
		return 6
	}
	for i := 2; i < len(b); i++ {
		switch c := b[i]; {
		case c < ' ' || c > '~' || i == maxSequence:
			return i
		case c >= '@', c == '$' && b[2] != '?' && (i < 4 || i == 4 && b[3] != ';'): // rxvt ends shifted keys with $
			return i + 1
		}
	}
	return 0
}

func ss3Len(b []byte) int {
	i := 2
	if i < len(b) && b[i] >= '2' && b[i] <= '8' { // a modifier
		i++
	}
	switch {
	case i == len(b):
		return 0
	case bytes.IndexByte([]byte("ABCDEFHMPQRSabcd"), b[i]) >= 0:
		return i + 1
	}
	return 2
}

// stringLen measures an OSC, DCS or APC reply, which starts with one of the bytes in first.
// With any other, the introducer was a key pressed with Alt.
func stringLen(b []byte, first string) int {
	if len(b) > 2 && !bytes.Contains([]byte(first), b[2:3]) {
		return 2
	}
	for i := 2; i < len(b); i++ {
		switch c := b[i]; {
		case c == '\a':
			return i + 1
		case c == esc && i+1 == len(b):
			return 0
		case c == esc && b[i+1] == '\\':
			return i + 2
		case c < ' ' || i == maxSequence:
			return i
		}
	}
	return 0
}
