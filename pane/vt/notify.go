package vt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// notify carries out OSC 9 or OSC 777.
func (t *Terminal) notify(command int, data string) {
	first, rest, _ := strings.Cut(data, ";")
	switch _, err := strconv.Atoi(first); {
	case command == 777 && first == "notify":
		title, body, _ := strings.Cut(rest, ";")
		t.raise(Notification{label(title), label(body)})
	case command == 9 && first == "4":
		t.setProgress(rest)
	case command == 9 && err != nil: // any other number selects some other extension
		t.raise(Notification{Body: label(data)})
	}
}

func (t *Terminal) raise(n Notification) {
	if n != (Notification{}) {
		t.effects.Notifications = push(t.effects.Notifications, n)
	}
}

// kittyDraft is an OSC 99 notification of which more is to come.
type kittyDraft struct{ id, title, body string }

// notifyInParts carries out OSC 99.
func (t *Terminal) notifyInParts(data, end string) {
	metadata, payload, _ := strings.Cut(data, ";")
	fields := map[string]string{}
	for field := range strings.SplitSeq(metadata, ":") {
		if key, value, _ := strings.Cut(field, "="); len(key) == 1 {
			fields[key] = value
		}
	}
	id, part := kittyID(fields["i"]), cmp.Or(fields["p"], "title")
	if part == "?" {
		if payload == "" { // with one it is this very reply, echoed
			t.reply("\x1b]99;i=%s:p=?;p=title,body%s", cmp.Or(id, "0"), end)
		}
		return
	}
	if fields["e"] == "1" {
		payload = string(decodeBase64(payload))
	}
	if id != t.draft.id {
		t.draft = kittyDraft{id: id}
	}
	switch part {
	case "title":
		t.draft.title += payload[:min(len(payload), maxLabel-len(t.draft.title))]
	case "body":
		t.draft.body += payload[:min(len(payload), maxLabel-len(t.draft.body))]
	}
	if fields["d"] == "0" {
		return
	}
	n := Notification{label(t.draft.title), label(t.draft.body)}
	if n.Body == "" {
		n = Notification{Body: n.Title}
	}
	t.raise(n)
	t.draft = kittyDraft{}
}

// kittyID keeps only the characters that an id may have, since a reply types it back.
func kittyID(id string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || strings.ContainsRune("_-+.", r) {
			return r
		}
		return -1
	}, label(id))
}

// Progress is what a program reports with OSC 9;4. The zero value is no report.
type Progress struct {
	State   int // 1 is under way, 2 failed, 3 of unknown length and 4 paused
	Percent int
}

// Sequence returns the output that reports p.
func (p Progress) Sequence() string { return fmt.Sprintf("\x1b]9;4;%d;%d"+st, p.State, p.Percent) }

func (t *Terminal) setProgress(data string) {
	first, second, _ := strings.Cut(data, ";")
	state, _ := strconv.Atoi(first)
	percent, err := strconv.Atoi(second)
	if err != nil { // a pause or a failure leaves the bar where it was
		percent = t.progress.Percent
	}
	t.progress = Progress{}
	if state >= 1 && state <= 4 {
		t.progress = Progress{state, clamp(percent, 0, 100)}
	}
}
