package survey_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
	"github.com/paneward/paneward/restore/survey"
)

func TestTheLastChoicesAreReadFromTheKeptTranscriptOnceTheAgentHasDeletedItsOwn(t *testing.T) {
	host := hooks.Host{Home: t.TempDir(), StateDir: t.TempDir()}
	s := journal.Session{Key: journal.Key{Agent: "codex", ID: "11111111-2222-4333-8444-555555555555"}, Phase: journal.Interrupted}
	s.Transcript = filepath.Join(host.Home, "rollout.jsonl")
	lines := `{"type":"turn_context","payload":{"cwd":"/shop","model":"chosen"}}` + "\n" + `{"payload":{"type":"user_message"}}` + "\n"
	agent, err := hooks.Lookup(s.Agent)
	if err := errors.Join(err, os.WriteFile(s.Transcript, []byte(lines), 0o600)); err != nil {
		t.Fatal(err)
	}
	want := survey.World(host).Choices(agent, s)

	done := make(chan error, 1)
	worker := kept.In(host).Start(func(_ journal.Key, err error) { done <- err })
	defer worker.Close()
	worker.Keep(s)
	if err := errors.Join(<-done, os.Remove(s.Transcript)); err != nil {
		t.Fatal(err)
	}
	if got := survey.World(host).Choices(agent, s); got != want || got == (hooks.Choices{}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
