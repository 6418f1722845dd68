package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// stateFiles reads all that paneward has written in the state folder. A kept
// transcript is not among that, as it is the agent's own file under a second name.
func stateFiles(t *testing.T, m *rig.Machine) map[string]string {
	t.Helper()
	files, own := map[string]string{}, m.KeptTranscripts()
	err := filepath.WalkDir(m.State().Path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !slices.ContainsFunc(own, func(o string) bool { return sameFile(o, path) }) {
			files[path] = m.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB) // false if either is missing
}

func TestNoSecretOrPromptReachesTheStateFolderAndWhatWasDroppedIsNamed(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("ANTHROPIC_API_KEY", "HUSH-key")
	m.Setenv("ANTHROPIC_BASE_URL", "http://dev:HUSH-login@127.0.0.1:1")
	m.InstallScript("wrap", `claude "$@"`)
	typed := m.NewWorkspace()
	id := typed.Converse(`claude --effort low --settings '{"env":{"ANTHROPIC_AUTH_TOKEN":"HUSH-inline"}}' --api-key=HUSH-flag`, "a")
	typed.Say("HUSH typed MARK-b", "a", "b")
	for _, command := range [][]string{{"claude"}, {"claude", "--bare"}, {"sr", "claude", "proxy"}, {"wrap"}, {"sh", "-c", `claude "$0"`}} {
		m.NewWorkspace(append(append([]string{"--"}, command...), "HUSH argument MARK-c")...).Expect(script.Reply("c"))
	}
	m.NewWorkspace("--", "env", "API_TOKEN=HUSH-command", "cat")
	m.AwaitSaved(7)
	m.Crash()

	term := m.Open()
	term.Expect(pickerTitle, "HUSH argument") // read from the transcript
	term.Press("enter")
	term.ExpectGone(pickerTitle)
	m.Run("focus", typed.ID)
	term.Expect(id, "seen=a,b", "--settings held a secret")
	expectOutput(t, strings.Join(m.Plan("claude", id).Notices, "\n"), "--settings", "--api-key", "ANTHROPIC_BASE_URL")
	m.Crash()

	for path, text := range stateFiles(t, m) {
		for _, secret := range []string{"HUSH", "MARK-", "made-up-router-token"} {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s holds %q", path, text[max(0, at-40):min(len(text), at+40)])
			}
		}
	}
}
