//go:build linux

package main

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
)

func (b *bench) path(name string) string { return filepath.Join(b.home, name) }

func (b *bench) setUp(peers []peer) error {
	const logBytes = 20e6
	files := map[string]string{
		".shrc":     "PS1='" + prompt + " '\n",
		".profile":  "PATH=" + b.searchPath() + "\n",
		"plain.log": string(corpus(false, logBytes, math.MaxInt)),
		"color.log": string(corpus(true, logBytes, math.MaxInt)),
		"long.log":  longLog(),
		"fill.log":  string(corpus(false, math.MaxInt, 10000)),
	}
	self, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	files["bin/claude"], files["bin/replay"] = string(self), string(self)
	for _, p := range peers {
		files[p.configFile] = p.config
	}
	for name, text := range files {
		err = errors.Join(err, writeFile(b.path(name), text))
	}
	for _, p := range peers {
		err = errors.Join(err, os.Symlink(p.path, b.path("bin/"+p.name)))
	}
	return errors.Join(err, becomeSubreaper())
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o700)
}

func (b *bench) tearDown() {
	killDescendants()
	os.RemoveAll(b.home)
}

func (b *bench) searchPath() string { return b.path("bin") + ":/usr/bin:/bin" }

// volatile is the folder of state and sockets, which is emptied before every launch. Caches lie outside it.
const volatile = "volatile"

func (b *bench) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(b.path("bin/"+argv[0]), argv[1:]...)
	cmd.Dir = b.home
	cmd.Env = []string{
		"HOME=" + b.home, "PATH=" + b.searchPath(), "SHELL=/bin/sh", "ENV=" + b.path(".shrc"),
		"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8",
	}
	for _, name := range []string{"XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_DATA_HOME", "TMUX_TMPDIR", "TMPDIR"} {
		cmd.Env = append(cmd.Env, name+"="+b.path(volatile))
	}
	return cmd
}
