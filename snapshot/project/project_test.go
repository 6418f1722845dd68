package project

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

const shop = `[[panes]]
run = "claude"
[[panes]]
run = "npm run dev -- --port $PANEWARD_PORT"
split = "right" # of the pane before
size = 40
[[panes]]
dir = "café"
split = "down"
of = 1
[task]
copy = [".env"]
setup = "npm ci"
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, dir, content string) Project {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, FileName), []byte(content), 0o600))
	p, err := Load(dir)
	must(t, err)
	return p
}

func TestAFileBecomesAWorkspace(t *testing.T) {
	p := load(t, t.TempDir(), shop)
	tree := split.Join(split.Row, 0.6, split.Join(split.Column, 0.5, split.Leaf("p1"), split.Leaf("p3")), split.Leaf("p2"))
	want := snapshot.Layout{Current: "w1", Workspaces: []snapshot.Workspace{{ID: "w1", Project: "/shop", Tree: tree, Focus: "p1"}},
		Panes: []snapshot.Pane{
			{ID: "p1", Dir: "/shop", Command: []string{"claude"}, RCFiles: true},
			{ID: "p2", Dir: "/shop", Command: []string{"sh", "-c", "npm run dev -- --port $PANEWARD_PORT"}, RCFiles: true},
			{ID: "p3", Dir: "/shop/café"},
		}}
	if diff := cmp.Diff(want, p.Layout("/shop")); diff != "" {
		t.Error(diff)
	}
	effects := []string{"run: claude", "run: npm run dev -- --port $PANEWARD_PORT", "copy into each task: .env", "run in each task: npm ci"}
	if diff := cmp.Diff(effects, p.Effects()); diff != "" {
		t.Error(diff)
	}
	must(t, Project{}.Layout("/shop").Validate())
	if _, err := Load(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a folder without a file: %v", err)
	}
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	dir := t.TempDir()
	want := load(t, dir, shop)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shop)
	must(t, err)
	for _, saved := range []string{"\ufeff" + shop, strings.ReplaceAll(shop, "\n", "\r\n"), strings.ReplaceAll(shop, "\n", "\r"), wide} {
		if diff := cmp.Diff(want, load(t, dir, saved), cmp.AllowUnexported(Project{}, pane{})); diff != "" {
			t.Errorf("%q: %s", saved, diff)
		}
	}
}

func TestAMistakeGetsItsLine(t *testing.T) {
	const two = "[[panes]]\n[[panes]]\n"
	for content, want := range map[string]string{
		"[[panes]]\nrun = claude":           `:2: not valid TOML`,
		"[panes]\nrun = 'x'":                ":1: start each pane with a line [[panes]]",
		"panes.run = 'x'":                   ":1: start each pane with a line [[panes]]",
		"\nrun = 'x'":                       `:2: "run" does not belong here`,
		"[[panes]]\ncommand = 'x'":          `:2: a pane has no key "command"`,
		"[[panes]]\nrun = ['x']":            ":2: run must be text",
		"[[panes]]\nrun = \"a\\u001b[2Kb\"": ":2: run has the invisible character U+001B",
		"[[panes]]\nrun = 'a\u202eb'":       ":2: run has the invisible character U+202E",
		"[[panes]]\nsize = 40":              ":2: the first pane has none before it",
		"[[panes]]\ndir = '../other'":       ":2: dir must be a path inside",
		two + "split = 'left'":              `:3: split must be "right" or "down"`,
		two + "size = 100":                  ":3: size must be a percentage",
		two + "size = '40%'":                ":3: size must be a percentage",
		two + "of = 2":                      ":3: of must be the number of an earlier pane",
		"[task]\ncopy = '.env'":             ":2: copy must be a list",
		"[task]\ncopy = ['/etc/passwd']":    ":2: copy must be a path inside",
		"[task]\nsetup = 'a'\nsetup = 'b'":  ":3: not valid TOML",
		"[task]\nrun = 'a'":                 `:2: [task] has no key "run"`,
		strings.Repeat("[[panes]]\n", 101):  ":101: a project has at most 100 panes",
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, FileName), []byte(content), 0o600))
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), FileName+want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestOnlyPlainWordsGoWithoutAShell(t *testing.T) {
	if got := Argv("claude  --model=opus ./é"); !slices.Equal(got, []string{"claude", "--model=opus", "./é"}) {
		t.Errorf("got %q", got)
	}
	for _, line := range []string{"A=1 make", "a && b", "a\nb", "ls *", "ls ~", "a 'b c'", "exit 1", "a # b"} {
		if got := Argv(line); !slices.Equal(got, []string{"sh", "-c", line}) {
			t.Errorf("%q: got %q", line, got)
		}
	}
}

func TestApprovalIsByContentAndRepository(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	for _, args := range []string{"init -q shop", "-C shop -c user.name=a -c user.email=a@b commit -q --allow-empty -m a", "-C shop worktree add -q ../task", "clone -q shop clone"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = root, []string{"HOME=" + root, "PATH=" + os.Getenv("PATH")}
		must(t, git.Run())
	}
	must(t, os.Symlink("shop", in("link")))
	must(t, os.CopyFS(in("copy of task"), os.DirFS(in("task"))))
	approvals := ApprovalsIn(in("state"))
	p := load(t, in("shop"), shop)
	if approvals.Has(p) {
		t.Fatal("approved from the start")
	}
	must(t, approvals.Add(p))
	for dir, want := range map[string]bool{"shop": true, "link": true, "task": true, "shop/sub": false, "clone": false, "copy of task": false, "plain": false} {
		if got := approvals.Has(load(t, in(dir), shop)); got != want {
			t.Errorf("%s: approved is %v", dir, got)
		}
	}
	if approvals.Has(load(t, in("task"), shop+"# changed\n")) {
		t.Error("a changed file is approved")
	}
	if !approvals.Has(load(t, in("plain"), "[[panes]]\n[[panes]]\n")) {
		t.Error("two shells need approval")
	}
}
