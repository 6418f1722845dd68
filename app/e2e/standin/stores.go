package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/paneward/paneward/app/e2e/script"
)

// store is one agent's files, in the real layout and with the real first fields.
type store interface {
	// path is where a new transcript of a's session goes.
	path(a *agent) string
	// pattern finds the transcript of any session that a could resume.
	pattern(a *agent, id string) string
	header(a *agent) []string
	prompt(a *agent, text string) []string
	reply(text string) string
	// markLive leaves the trace of a running session, and returns its path.
	markLive(a *agent) string
}

var q = script.Quote

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

type claudeStore struct{}

func (claudeStore) path(a *agent) string {
	return filepath.Join(a.config, "projects", claudeFolder(a.launchDir), a.id+".jsonl")
}

func (claudeStore) pattern(a *agent, id string) string {
	return filepath.Join(a.config, "projects", "*", id+".jsonl")
}

func (claudeStore) header(a *agent) []string {
	return []string{fmt.Sprintf(`{"type":"permission-mode","permissionMode":%s,"sessionId":%s}`, q(a.launchMode), q(a.id))}
}

func (claudeStore) prompt(a *agent, text string) []string {
	lines := []string{
		fmt.Sprintf(`{"isSidechain":false,"type":"user","message":{"role":"user","content":%s},"timestamp":%s,"permissionMode":%s,"entrypoint":%s,"cwd":%s,"sessionId":%s}`,
			q(text), q(now()), q(a.mode), q(a.entrypoint()), q(a.dir), q(a.id)),
		fmt.Sprintf(`{"type":"last-prompt","lastPrompt":%s,"sessionId":%s}`, q(text), q(a.id)),
	}
	if a.title != "" {
		lines = append(lines, claudeTitle(a))
	}
	return lines
}

func (claudeStore) reply(text string) string {
	return fmt.Sprintf(`{"isSidechain":false,"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%s}],"stop_reason":"end_turn"}}`, q(text))
}

func claudeTitle(a *agent) string {
	return fmt.Sprintf(`{"type":"custom-title","customTitle":%s,"sessionId":%s}`, q(a.title), q(a.id))
}

func (claudeStore) markLive(a *agent) string {
	path := filepath.Join(a.config, "sessions", strconv.Itoa(os.Getpid())+".json")
	status := map[string]string{idle: "idle", working: "busy", blocked: "waiting"}[a.status]
	writeFile(path, fmt.Sprintf(`{"pid":%d,"sessionId":%s,"cwd":%s,"startedAt":%d,"procStart":%s,"kind":"interactive","entrypoint":%s,"name":%s,"status":%s}`,
		os.Getpid(), q(a.id), q(a.launchDir), a.began.UnixMilli(), q(procStart()), q(a.entrypoint()), q(a.title), q(status)))
	return path
}

// procStart is this process's start time in clock ticks, where /proc tells it.
func procStart() string {
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		return ""
	}
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[19]
}

// claudeFolder is Claude Code's lossy name for a directory.
func claudeFolder(dir string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if '0' <= unit && unit <= '9' || 'a' <= unit|0x20 && unit|0x20 <= 'z' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= 200 {
		return string(name)
	}
	return string(name[:200]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

type codexStore struct{}

func (codexStore) path(a *agent) string {
	return filepath.Join(a.config, "sessions", time.Now().Format("2006/01/02/rollout-2006-01-02T15-04-05-")+a.id+".jsonl")
}

func (codexStore) pattern(a *agent, id string) string {
	return filepath.Join(a.config, "sessions", "*", "*", "*", "rollout-*-"+id+".jsonl")
}

func (codexStore) header(a *agent) []string {
	source := "cli"
	if a.print {
		source = "exec"
	}
	return []string{fmt.Sprintf(`{"timestamp":%s,"type":"session_meta","payload":{"id":%s,"timestamp":%[1]s,"cwd":%[3]s,"originator":"codex-tui","source":%s}}`,
		q(now()), q(a.id), q(a.launchDir), q(source))}
}

func (codexStore) prompt(_ *agent, text string) []string {
	return []string{
		fmt.Sprintf(`{"timestamp":%s,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":%s}]}}`, q(now()), q(text)),
		fmt.Sprintf(`{"timestamp":%s,"type":"event_msg","payload":{"type":"user_message","message":%s}}`, q(now()), q(text)),
	}
}

func (codexStore) reply(text string) string {
	return fmt.Sprintf(`{"timestamp":%s,"type":"event_msg","payload":{"type":"task_complete","last_agent_message":%s}}`, q(now()), q(text))
}

func (codexStore) markLive(a *agent) string {
	return a.holdOpen(filepath.Join(a.config, "thread-writer-locks", a.id+".lock"))
}

// holdOpen makes path the one lock file that the process has open.
func (a *agent) holdOpen(path string) string {
	if a.lock == nil || a.lock.Name() != path {
		a.lock.Close()
		writeFile(path, "")
		a.lock = must(os.Open(path))
	}
	return path
}

type geminiStore struct{}

// project registers the launch directory, and returns its folder in the store.
func (geminiStore) project(a *agent) string {
	index := filepath.Join(a.config, "projects.json")
	known := struct {
		Projects map[string]string `json:"projects"`
	}{map[string]string{}}
	if data, err := os.ReadFile(index); err == nil {
		check(json.Unmarshal(data, &known))
	}
	folder := func() string { return filepath.Join(a.config, "tmp", known.Projects[a.launchDir]) }
	if known.Projects[a.launchDir] == "" {
		known.Projects[a.launchDir] = filepath.Base(a.launchDir)
		for n := 1; exists(folder()); n++ {
			known.Projects[a.launchDir] = fmt.Sprintf("%s-%d", filepath.Base(a.launchDir), n)
		}
		for _, marker := range must(filepath.Glob(filepath.Join(a.config, "tmp", "*", ".project_root"))) {
			if string(must(os.ReadFile(marker))) == a.launchDir { // a folder that is marked as the directory's is adopted
				known.Projects[a.launchDir] = filepath.Base(filepath.Dir(marker))
			}
		}
		writeFile(filepath.Join(folder(), ".project_root"), a.launchDir)
		draft := fmt.Sprintf("%s.%d", index, os.Getpid())
		writeFile(draft, string(must(json.Marshal(known))))
		check(os.Rename(draft, index))
	}
	return folder()
}

func (s geminiStore) path(a *agent) string {
	return filepath.Join(s.project(a), "chats", fmt.Sprintf("session-%s-%.8s.jsonl", time.Now().Format("2006-01-02T15-04"), a.id))
}

func (s geminiStore) pattern(a *agent, id string) string {
	return filepath.Join(s.project(a), "chats", fmt.Sprintf("session-*-%.8s.jsonl", id))
}

func (geminiStore) header(a *agent) []string {
	return []string{fmt.Sprintf(`{"sessionId":%s,"projectHash":"%x","startTime":%s,"lastUpdated":%[3]s,"kind":"main"}`,
		q(a.id), sha256.Sum256([]byte(a.launchDir)), q(now()))}
}

func (geminiStore) prompt(_ *agent, text string) []string {
	return []string{fmt.Sprintf(`{"timestamp":%s,"type":"user","content":[{"text":%s}]}`, q(now()), q(text))}
}

func (geminiStore) reply(text string) string {
	return fmt.Sprintf(`{"timestamp":%s,"type":"gemini","content":%s}`, q(now()), q(text))
}

func (geminiStore) markLive(*agent) string { return "" }

type copilotStore struct{}

func (s copilotStore) path(a *agent) string { return s.pattern(a, a.id) }

func (copilotStore) pattern(a *agent, id string) string {
	return filepath.Join(a.config, "session-state", id, "events.jsonl")
}

func (copilotStore) header(a *agent) []string {
	return []string{fmt.Sprintf(`{"type":"session.start","data":{"sessionId":%s,"context":{"cwd":%s}},"timestamp":%s}`, q(a.id), q(a.launchDir), q(now()))}
}

func (copilotStore) prompt(_ *agent, text string) []string {
	return []string{fmt.Sprintf(`{"type":"user.message","data":{"content":%s},"timestamp":%s}`, q(text), q(now()))}
}

func (copilotStore) reply(text string) string {
	return fmt.Sprintf(`{"type":"assistant.message","data":{"content":%s},"timestamp":%s}`, q(text), q(now()))
}

func (copilotStore) markLive(a *agent) string {
	dir := filepath.Dir(a.transcript)
	writeFile(filepath.Join(dir, "workspace.yaml"), fmt.Sprintf("id: %s\ncwd: %s\n", a.id, a.launchDir))
	return a.holdOpen(filepath.Join(dir, fmt.Sprintf("inuse.%d.lock", os.Getpid())))
}
