package e2e

import (
	"os"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// With PANEWARD_TEST_SHOTS set, this is also the way to look at them all.
func TestEveryDialogAndBannerShowsItsPointAndItsKeys(t *testing.T) {
	t.Parallel()
	for name, window := range map[string]rig.Window{
		"small-dark":  smallWindow,
		"small-light": {Cols: 80, Rows: 24, Light: true},
		"large-dark":  {Cols: 200, Rows: 50},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			term := m.Start(window)
			look := func(what string, texts ...string) {
				t.Helper()
				term.Expect(texts...)
				term.Screenshot(name + "-" + what)
			}
			dialog := func(what string, texts ...string) {
				t.Helper()
				look(what, append(texts, "╭", "╯")...)
				term.Press("esc")
				term.ExpectGone("╭")
			}

			id := m.Pane("p1").Converse("claude", "shop")
			m.NewWorkspace("--name", "api").Converse("codex", "api")
			gone := m.Mkdir("old-ui")
			m.NewWorkspace("--cwd", gone).Converse("claude", "old")
			m.Run("spawn", "reviewer")
			m.Run("snapshots", "save", "monday")
			term.Press(rig.Prefix)
			look("hints", "% split")
			term.Press("esc")
			for _, d := range [][3]string{
				{"?", "help", "Split right"}, {":", "palette", "Split down"}, {"w", "workspaces", "2 api"}, {"m", "move", "New workspace"},
				{",", "rename", "Rename workspace"}, {"x", "close", "Close pane?"}, {"r", "sessions", "MARK-api"}, {"s", "snapshots", "monday"},
			} {
				term.Chord(d[0])
				dialog(d[1], d[2])
			}
			for _, d := range [][2]string{{"spawn", "NAME"}, {"stop a named", "reviewer"}, {"install", "Gemini"}, {"import", "tmux"}} {
				term.Choose(d[0])
				dialog(d[0], d[1])
			}

			term.Chord("D")
			term.Enter("seq 99")
			term.Expect("98")
			term.Chord("[")
			term.Press("k", "V", "k")
			look("copy", "Copy mode")
			term.Press("q")
			term.Enter("exit")
			m.ExpectShape("w1 [p1]", "w2 [p2]", "w3 [p3]", "w4 [p4]")
			term.Chord("%")
			term.Expect("p6")
			m.Pane("p6").Expect(rig.Prompt)
			m.Signal(m.Pane("p6").Info().PID, syscall.SIGKILL)
			look("exited", "enter restart")
			m.Config("[ui]\nsidbar = true\n")
			term.Chord("left")
			look("notice", "config.toml:2", "enter read")
			term.Chord("enter")
			dialog("message", "did you mean")
			m.Config("")
			m.Run("close", "p6")
			m.AwaitSaved(4)

			m.Crash()
			if err := os.Remove(gone); err != nil {
				t.Fatal(err)
			}
			m.Setenv(script.FailResume, id)
			term = m.OpenWindow(window)
			dialog("recover", pickerTitle, "folder is missing")
			look("interrupted", claudeBanner, "enter resume")
			term.Chord("enter")
			look("failed", "failed to resume", "enter retry")
			term.Chord("3")
			look("missing", "Claude Code: folder is missing", "home/old-ui")
		})
	}
}
