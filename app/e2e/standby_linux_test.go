package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// crowded has enough conversations for a standby, and has searched them.
func crowded(t *testing.T) *rig.Machine {
	t.Parallel()
	m := rig.New(t)
	for n := range 1000 {
		writeConversation(m, n, "hello", fmt.Sprintf("reply%dx", n))
	}
	searchFor(m, "hello")
	return m
}

// awaitStandby searches until one has answered, other than the old one.
func awaitStandby(t *testing.T, m *rig.Machine, old int) (pid int) {
	t.Helper()
	rig.Eventually(t, "a standby", func() bool {
		pid = 0
		if all := running(m, "standby"); len(all) == 1 && isWatching(all[0].PID) {
			pid = all[0].PID
		}
		searchFor(m, "hello")
		return pid != 0 && pid != old && m.Running(pid)
	})
	return pid
}

// isWatching is true only once a standby listens. Its socket would not show that, as a killed one leaves its own behind.
func isWatching(pid int) bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	return slices.ContainsFunc(descriptors, func(path string) bool {
		target, _ := os.Readlink(path)
		return target == "anon_inode:inotify"
	})
}

func expectFound(t *testing.T, m *rig.Machine, query string, count int) {
	t.Helper()
	if got := searchFor(m, query); len(got) != count {
		t.Fatalf("%q finds %+v, want %d", query, got, count)
	}
}

func TestAStandbyAnswersAsTheCommandWouldAndMissesNoChange(t *testing.T) {
	m := crowded(t)
	pid := awaitStandby(t, m, 0)
	for _, args := range [][]string{{"reply1", "--json"}, {"hello", "--limit", "3", "--json"}, {"nothing", "--json"}, {"hello", "--agent", "codex"}, {"hello", "--cwd", "/nowhere"}} {
		args = append([]string{"search"}, args...)
		answered := m.Try(args...)
		m.Setenv("CODEX_HOME", "relative") // with which the command asks no standby
		if own := m.Try(args...); own != answered {
			t.Errorf("%q gives %+v, and with no standby %+v", args, answered, own)
		}
		m.Unsetenv("CODEX_HOME")
	}

	id := writeConversation(m, 7, "hello", "reply7x", "zyxwvutsrq")
	expectFound(t, m, "zyxwvutsrq", 1)
	writeConversation(m, 2000, "newcomer")
	expectFound(t, m, "newcomer", 1)
	live := m.Open().Converse("claude", "now")
	if got := searchFor(m, "mark-now"); len(got) != 1 || got[0].ID != live || got[0].State != "live" { // the journal is newer than the standby
		t.Errorf("found %+v", got)
	}

	if !m.Running(pid) {
		t.Error("the standby has not lasted")
	}

	if err := os.Remove(m.Path(".claude/projects/-project/" + strings.Replace(id, "7", "8", 1) + ".jsonl")); err != nil {
		t.Fatal(err)
	}
	expectFound(t, m, "reply8x", 0)
	awaitStandby(t, m, 0) // a smaller index may have ended it
	m.Run("forget", "claude", id)
	files, _ := filepath.Glob(m.State().SearchIndex() + "*")
	for _, path := range files {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("xwvutsr")) {
			t.Errorf("%s still has a word of it", path)
		}
	}
	expectFound(t, m, "zyxwvutsrq", 0)
}

func TestASearchNeedsNothingOfAStandby(t *testing.T) {
	m := crowded(t)
	pid := awaitStandby(t, m, 0)
	m.Signal(pid, syscall.SIGSTOP)
	expectFound(t, m, "reply7x", 1)
	if _, err := os.Stat(filepath.Join(filepath.Dir(m.State().SearchIndex()), "standby.sock")); err == nil {
		t.Error("the next search would wait for it too")
	}
	m.Signal(pid, syscall.SIGCONT)
	pid = awaitStandby(t, m, pid)
	m.Kill(pid)
	expectFound(t, m, "reply7x", 1)

	pid = awaitStandby(t, m, pid)
	m.WriteFile(m.State().SearchIndex(), "not a database")
	expectFound(t, m, "reply8x", 1)

	awaitStandby(t, m, pid)
	m.Setenv("CLAUDE_CONFIG_DIR", m.Mkdir("work"))
	m.WriteFile("work/projects/a/00003000-0000-4000-8000-000000000000.jsonl", `{"type":"user","message":{"content":"elsewhere"},"entrypoint":"cli","cwd":"/"}`+"\n")
	expectFound(t, m, "elsewhere", 1)
}
