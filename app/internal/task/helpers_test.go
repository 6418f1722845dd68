package task

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/app/internal/git"
)

// shop is a scratch home with a repository in it, which has one commit on main.
type shop struct {
	testing.TB
	Store
	home, repo string
}

func newShop(t testing.TB) *shop {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := shopAt(t, home)
	s.sh(home, `
		printf '[user]\nname=Dev\nemail=dev@example.com\n[protocol "file"]\nallow=always\n' >.gitconfig
		git init -q -b main "my shop"; cd "my shop"
		printf '.env\nnode_modules/\n.claude/\n*.log\n' >.gitignore
		seq 20 >cart.py; echo one >notes; echo debug=0 >settings
		git add .; git commit -qm first`)
	return s
}

func shopAt(t testing.TB, home string) *shop {
	env := []string{"HOME=" + home, "PATH=" + home + "/bin:" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true"}
	return &shop{t, NewStore(home, env), home, filepath.Join(home, "my shop")}
}

// sh runs a script that must succeed, and returns its output.
func (s *shop) sh(dir, script string) string {
	s.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s\n%v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) refused(err error, because string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), because) {
		s.Fatalf("got %v, want an error with %q", err, because)
	}
}

func (s *shop) same(what, got, want string) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (s *shop) try(r Request) ([]Task, error) {
	s.Helper()
	var err error
	r.From, err = git.Open(s.repo, s.env)
	s.must(err)
	return s.Create(r)
}

func (s *shop) create(name string) Task {
	s.Helper()
	made, err := s.try(Request{Name: name})
	s.must(err)
	return made[0]
}

func (s *shop) find(name string) Task {
	s.Helper()
	t, err := s.Find(name, s.repo)
	s.must(err)
	return t
}

func (s *shop) stat(t Task) (git.Stat, error) {
	c, err := s.Checkout(t)
	if err != nil {
		return git.Stat{}, err
	}
	return t.Stat(c)
}

func nothingToStop() error { return nil }

func (s *shop) archive(t Task, omit ...string) []string {
	s.Helper()
	notices, err := s.Archive(t, omit, nothingToStop)
	s.must(err)
	if exists(t.Path) || strings.Contains(s.sh(s.repo, "git worktree list"), t.Path) || !s.find(t.Name).Archived() {
		s.Fatalf("%s is still there", t.Path)
	}
	return notices
}

func (s *shop) restore(t Task) string {
	s.Helper()
	_, notices, err := s.Restore(t)
	s.must(err)
	return strings.Join(notices, "\n")
}

func (s *shop) collectGarbage() {
	s.sh(s.repo, "git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now")
}

// picture is all that a user could miss of a checkout: each file, and git's view of it.
func (s *shop) picture(dir string) string {
	s.Helper()
	var text strings.Builder
	s.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && !entry.IsDir() {
			return err
		} else if entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		content, _ := os.Readlink(path)
		if entry.Type().IsRegular() {
			bytes, _ := os.ReadFile(path)
			content = fmt.Sprint(info.ModTime(), string(bytes))
		}
		fmt.Fprintf(&text, "%q %v %q\n", strings.TrimPrefix(path, dir), info.Mode(), content)
		return err
	}))
	return text.String() + s.sh(dir, "git --no-optional-locks status -uall; git ls-files -v --stage; git diff --cached --no-ext-diff; git log --format=%H; git submodule status")
}

// wrapGit runs a line of shell before each git command.
func (s *shop) wrapGit(line string) {
	resolved, _ := exec.LookPath("git")
	s.must(os.MkdirAll(s.home+"/bin", 0o700))
	s.sh(s.home, "cat >bin/git <<'END'\n#!/bin/sh\n"+line+"\nexec '"+resolved+"' \"$@\"\nEND\nchmod +x bin/git")
}

func (s *shop) unwrapGit() { s.must(os.Remove(s.home + "/bin/git")) }
