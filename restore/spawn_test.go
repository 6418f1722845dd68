package restore

import (
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

func TestSpawnChoosesBetweenRunningResumedAndFresh(t *testing.T) {
	ada := journal.Name{Team: "red", Label: "ada"}
	world := World{
		IsDir: func(path string) bool { return path != "/gone" }, Exists: func(string) bool { return true }, CanRun: func(string) bool { return true },
		Transcript: func(*hooks.Agent, journal.Session) (string, hooks.Presence) { return "", hooks.Present },
	}
	older := journal.Session{Key: journal.Key{Agent: "claude", ID: "11111111-2222-4333-8444-555555555555"}, Name: ada,
		Phase: journal.Ended, Resumable: true, Launch: journal.Launch{Dir: "/work"}, Seated: time.Unix(1, 0)}

	for name, c := range map[string]struct {
		change func(*SpawnRequest, *journal.Session)
		want   Verdict
		notice string
	}{
		"after a quit":       {func(*SpawnRequest, *journal.Session) {}, ResumeNamed, "resuming ada: claude session 99999999"},
		"after a crash":      {func(_ *SpawnRequest, s *journal.Session) { s.Phase = journal.Interrupted }, ResumeNamed, "99999999"},
		"after a stop":       {func(_ *SpawnRequest, s *journal.Session) { s.Phase = journal.Closed }, ResumeNamed, "99999999"},
		"the same agent":     {func(r *SpawnRequest, _ *journal.Session) { r.Agent = "claude" }, ResumeNamed, "99999999"},
		"another team's":     {func(_ *SpawnRequest, s *journal.Session) { s.Name.Team = "" }, ResumeNamed, "11111111"},
		"alive":              {func(r *SpawnRequest, s *journal.Session) { r.Fresh, s.Phase = true, journal.Live }, AlreadyRunning, "already running"},
		"a new name":         {func(r *SpawnRequest, _ *journal.Session) { r.Name.Label = "bob" }, StartFresh, ""},
		"asked to be fresh":  {func(r *SpawnRequest, _ *journal.Session) { r.Fresh = true }, StartFresh, ""},
		"another agent":      {func(r *SpawnRequest, _ *journal.Session) { r.Agent = "codex" }, StartFresh, ""},
		"its work is done":   {func(_ *SpawnRequest, s *journal.Session) { s.Retired = true }, StartFresh, ""},
		"never prompted":     {func(_ *SpawnRequest, s *journal.Session) { s.Resumable = false }, StartFresh, "never prompted"},
		"its folder is gone": {func(_ *SpawnRequest, s *journal.Session) { s.Launch.Dir = "/gone" }, StartFresh, "folder is missing: /gone"},
		"its resume failed":  {func(_ *SpawnRequest, s *journal.Session) { s.Failure = "claude exited with status 1" }, StartFresh, "exited with status 1"},
	} {
		request, newest := SpawnRequest{Name: ada}, older
		newest.ID, newest.Seated = "99999999-2222-4333-8444-555555555555", time.Unix(2, 0)
		c.change(&request, &newest)
		got := Spawn(request, []journal.Session{older, newest}, world)
		if got.Verdict != c.want || !strings.Contains(got.Notice, c.notice) || c.notice == "" && got.Notice != "" {
			t.Errorf("%s: got verdict %d with %q, want %d with %q", name, got.Verdict, got.Notice, c.want, c.notice)
		}
	}
}

func TestANameIsPlainTextThatIsNoFlag(t *testing.T) {
	for name, valid := range map[journal.Name]bool{
		{Label: "ada"}: true, {Team: "équipe rouge", Label: "a-1"}: true, {Label: strings.Repeat("a", 100)}: true,
		{}: false, {Team: "red"}: false, {Label: "--help"}: false, {Team: "-x", Label: "ada"}: false,
		{Label: "a\x1b[2J"}: false, {Label: "\xff"}: false, {Label: strings.Repeat("a", 101)}: false,
	} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
