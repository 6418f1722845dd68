package handoff

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

func TestALongConversationKeepsItsGoalItsEndAndTheDiffsThatFit(t *testing.T) {
	messages := []hooks.Message{{Role: hooks.RoleUser, Text: "the goal"}}
	for n := range 1000 {
		messages = append(messages, hooks.Message{Role: hooks.RoleAssistant, Text: fmt.Sprint("step ", n, ".", strings.Repeat(" word", 200))})
	}
	patch := "diff --git a/lock b/lock\n" + strings.Repeat("+generated\n", 1e5) + "diff --git a/cart.py b/cart.py\n+round()\n"
	text := brief{from: "Agent", messages: messages, changes: changes{patch: patch, against: "main"}}.String()
	for _, part := range []string{"# Goal\n\nthe goal", "earlier messages are left out", "step 999.", "diff --git a/cart.py b/cart.py\n+round()", "did not fit:\n\n```\na/lock b/lock"} {
		if !strings.Contains(text, part) {
			t.Errorf("it lacks %q", part)
		}
	}
	if len(text) > 2*turnsBytes || strings.Contains(text, "step 0.") {
		t.Errorf("it has %d bytes", len(text))
	}
}

func TestOnlyOldHandOffsAreSwept(t *testing.T) {
	state := t.TempDir()
	for id, age := range map[string]time.Duration{"old": keptFor + time.Hour, "new": keptFor - time.Hour} {
		folder := folderOf(state, journal.Key{Agent: hooks.All()[0].Name, ID: id})
		path, err := save(folder, "text")
		if err := errors.Join(err, os.Chtimes(folder, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
		sweep(state)
		if _, err := os.Stat(path); (err == nil) != (id == "new") {
			t.Errorf("of the %s one: %v", id, err)
		}
	}
}

func TestTheHandOffsOfAnAgentWhoseManifestHasGoneAreSweptToo(t *testing.T) {
	state := t.TempDir()
	folder := folderOf(state, journal.Key{Agent: "removed", ID: "old"})
	path, err := save(folder, "text")
	if err := errors.Join(err, os.Chtimes(folder, time.Time{}, time.Now().Add(-2*keptFor))); err != nil {
		t.Fatal(err)
	}
	sweep(state)
	if _, err := os.Stat(path); err == nil {
		t.Error("it is still there")
	}
}

func TestAFileThatOnlyJustFitsDoesNotCrowdOutTheRest(t *testing.T) {
	file := func(name string, bytes int) string {
		return fileMark + name + "\n+" + strings.Repeat("x", bytes) + "\n"
	}
	patch := file("a.py", 300) + file("lock", diffBytes-400) + file("y.py", 200) + file("z.py", 100)
	text := brief{changes: changes{patch: patch}}.diff()
	if !strings.Contains(text, file("a.py", 300)+file("y.py", 200)+file("z.py", 100)) || !strings.HasSuffix(text, "did not fit:\n\n```\nlock\n```") {
		t.Errorf("got %s", strings.ReplaceAll(text, "xxxx", ""))
	}
}
