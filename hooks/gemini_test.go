package hooks

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func TestASandboxedGeminisConversationsAreInAStoreOfTheirOwn(t *testing.T) {
	w := newWorld(t)
	w.write(".cache/.gemini/projects.json", `{"projects":{"`+project+`":"shop"}}`)
	path := w.write(".cache/.gemini/tmp/shop/chats/session-2026-12-25T12-00-"+idA[:8]+".jsonl",
		`{"sessionId":"`+idA+`"}`, `{"type":"user","content":"fix it"}`, "")
	store := agent("gemini").Store(w.Home, nil)
	same(t, "its prompt", store.Summary(idA, "").LastPrompt, "fix it")
	same(t, "listed", len(store.List(project, time.Time{})), 1)

	s := journal.Session{Key: journal.Key{Agent: "gemini", ID: idA}, Launch: journal.Launch{Dir: project}}
	files := w.Files(s)
	same(t, "its files", files.Transcripts, []string{path})
	same(t, "its registry is among them", slices.Contains(files.Others, filepath.Join(w.Home, ".cache/.gemini/projects.json")), true)

	must(t, w.Refile(s, "/elsewhere"))
	filed := orZero(filepath.Glob(w.Home + "/.cache/.gemini/tmp/project-*/chats/*.jsonl"))
	found, _ := store.Find(idA, "")
	same(t, "filed for the sandbox", filed, []string{found})
	same(t, "linked for the look before it", len(orZero(filepath.Glob(w.Home+"/.gemini/tmp/project-*/chats/*.jsonl"))), 1)
}
