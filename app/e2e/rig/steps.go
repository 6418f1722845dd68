package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Chord presses each key after the prefix.
func (t *Terminal) Chord(keys ...string) {
	t.t.Helper()
	for _, key := range keys {
		t.Press(Prefix, key)
	}
}

// Choose runs an action from the command palette.
func (t *Terminal) Choose(title string) {
	t.t.Helper()
	t.Chord(":")
	t.Enter(title)
}

// ExpectFocus waits until this is the focused pane of the current workspace.
func (m *Machine) ExpectFocus(id string) {
	m.t.Helper()
	EventuallyEqual(m.t, "the focused pane", func() string {
		for _, w := range m.Ls().Workspaces {
			for _, p := range w.Panes {
				if w.Current && p.Focused {
					return p.ID
				}
			}
		}
		return ""
	}, id)
}

// ExpectKeyboard types at a shell, and waits until it turns out to be this pane's.
func (t *Terminal) ExpectKeyboard(id string) {
	t.t.Helper()
	t.asked++
	t.Enter(fmt.Sprintf("echo $PANEWARD_PANE.%d", t.asked))
	if got := t.ExpectMatch(fmt.Sprintf(`(p\d+)\.%d\b`, t.asked))[1]; got != id {
		t.t.Fatalf("the keys went to %s, not to %s", got, id)
	}
}

// ExpectSize waits until the shell in the pane finds its terminal this large.
func (p Pane) ExpectSize(cols, rows int) {
	p.t.Helper()
	EventuallyEqual(p.t, "the rows and columns of "+p.ID, func() string {
		answer := filepath.Join(must(os.MkdirTemp(p.m.Path(".rig"), "size"))(p.t), "answer")
		p.Enter("stty size >" + answer)
		Eventually(p.t, "stty to answer", func() bool { return p.m.ReadFile(answer) != "" })
		return strings.TrimSpace(p.m.ReadFile(answer))
	}, fmt.Sprint(rows, cols))
}

// ExpectClipboard waits until this is the last text put on the clipboard.
func (t *Terminal) ExpectClipboard(text string) {
	t.t.Helper()
	EventuallyEqual(t.t, "the clipboard", func() string { return string(t.Effects().Clipboard) }, text)
}
