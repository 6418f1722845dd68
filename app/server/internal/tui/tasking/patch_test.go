package tasking

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

const patch = `diff --git "a/caf\303\251 1.py" "b/caf\303\251 1.py"
index 1111111..2222222 100644
--- "a/caf\303\251 1.py"
+++ "b/caf\303\251 1.py"
@@ -7,3 +9,3 @@ def total():
 same
--- old` + "\r" + `
+++ new` + "\x1b[201~" + `
 last
\ No newline at end of file
diff --git a/was b/is
old mode 100644
new mode 100755
similarity index 100%
rename from was
rename to is
diff --git a/logo b/logo
new file mode 100644
index 0000000..3333333
Binary files /dev/null and b/logo differ
`

func TestAPatchBecomesNumberedLinesAndCommentsOnePrompt(t *testing.T) {
	diff, err := parse(patch)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, l := range diff.Lines {
		lines = append(lines, fmt.Sprintf("%d%c%s", l.Number, l.Kind, l.Text))
	}
	want := []string{"0f", "0@def total():", "9 same", "8--- old", "10+++ new\x1b[201~", "11 last", "0fwas was, mode 755", "0fnew, binary"}
	files := []dialog.DiffFile{{Path: "café 1.py", Added: 1, Removed: 1}, {Path: "is", First: 6}, {Path: "logo", First: 7}}
	if wrong := cmp.Diff(want, lines) + cmp.Diff(files, diff.Files); wrong != "" {
		t.Error(wrong)
	}

	got := promptOf(dialog.Comments{
		{Path: "logo", DiffLine: dialog.DiffLine{Kind: dialog.FileLine}}: "too big",
		{Path: "café 1.py", DiffLine: diff.Lines[4]}:                     "why?",
		{Path: "café 1.py", DiffLine: diff.Lines[3]}:                     "keep it",
	})
	const prompt = "I have reviewed your changes. Please address these comments.\n\n" +
		"café 1.py:8 (a removed line)\n> -- old\nkeep it\n\ncafé 1.py:10\n> ++ new\ufffd[201~\nwhy?\n\nlogo\ntoo big\n"
	if wrong := cmp.Diff(prompt, got); wrong != "" {
		t.Error(wrong)
	}
}

// BenchmarkReview opens a diff of 100,000 lines in 500 edited files, in turns with `git diff`, and then pages through it.
func BenchmarkReview(b *testing.B) {
	home := b.TempDir()
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	sh := func(script string) {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = home, env
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	fill := func(word string) string {
		return "seq -f '    total = " + word + "(cart.lines, rate) + shipping[%.0f]' 50000 | split -l 100; "
	}
	sh("git init -q shop; cd shop; " + fill("round") + "git add .; git -c user.name=Dev -c user.email=dev@example.com commit -qm first; " +
		"git worktree add -q ../fix; cd ../fix; " + fill("floor"))
	files := task.NewStore(home, env)

	var box *dialog.Review
	var ours, gits time.Duration
	for b.Loop() {
		began := time.Now()
		sh("cd fix; exec git diff")
		between := time.Now()
		which, err := files.Of(home + "/fix")
		if err != nil {
			b.Fatal(err)
		}
		changes, err := files.Diff(which, false)
		diff, parseErr := parse(changes.Patch)
		if err != nil || parseErr != nil || len(diff.Lines) < 100_000 {
			b.Fatal(len(diff.Lines), err, parseErr)
		}
		box = dialog.NewReview(dialog.Env{Theme: theme.New(theme.Options{})}, dialog.ReviewOf{Diff: diff})
		box.SetSize(200, 50)
		box.View()
		gits, ours = gits+between.Sub(began), ours+time.Since(between)
	}
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "ms")
	b.ReportMetric(float64(ours)/float64(gits), "×git")

	const pages = 500
	began := time.Now()
	for range pages {
		box.Update(tea.KeyMsg{Type: tea.KeyPgDown})
		box.View()
	}
	b.ReportMetric(time.Since(began).Seconds()*1000/pages, "ms/page")
}
