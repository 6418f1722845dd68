package pane

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAPaneKeepsConfigurationButNotMarksOfWhereWeRan(t *testing.T) {
	got := Environ([]string{
		"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ID=x", "CLAUDE_CODE_ENTRYPOINT=cli", "CODEX_THREAD_ID=x",
		"TMUX=/tmp/s,1,0", "TMUX_PANE=%1", "ZELLIJ=0", "ITERM_SESSION_ID=x", "TERM=xterm-kitty", "PANEWARD_PANE=p9",
		"CLAUDE_CONFIG_DIR=/acme", "TMUX_TMPDIR=/run", "SHELL=paneward", "PANEWARD_LAUNCHED=1",
	}, "p1", "SHELL=/bin/sh")
	want := []string{
		"CLAUDE_CONFIG_DIR=/acme", "TMUX_TMPDIR=/run",
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=paneward", "PANEWARD_PANE=p1", "SHELL=/bin/sh",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTheShellIsNeverPanewardOrMissing(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"fish", "zsh", "paneward"} {
		_ = os.WriteFile(in(name), nil, 0o700)
	}
	self, _ := os.Executable()
	_ = os.Symlink(self, in("link-to-us"))
	_ = os.Symlink(in("paneward"), in("link-to-copy"))
	account := Shell("", nil)
	for _, c := range []struct{ configured, shell, want string }{
		{"fish", in("zsh"), in("fish")},
		{"", in("zsh"), in("zsh")},
		{in("missing"), in("zsh"), in("zsh")},
		{"paneward", in("zsh"), in("zsh")},
		{"", in("link-to-us"), account},
		{"", in("link-to-copy"), account},
		{"", dir, account},
	} {
		if got := Shell(c.configured, []string{"PATH=" + dir, "SHELL=" + c.shell}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if got := passwdShell("root:x:0:0::/root:/bin/bash\ndev:*:501:20::0:0:Dev:/Users/dev:/bin/zsh\n", "501"); got != "/bin/zsh" {
		t.Errorf("account's shell = %q", got)
	}
}
