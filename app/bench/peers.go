//go:build linux

package main

import (
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// The program that has targets, and the one that most of them refer to.
const subject, yardstick = "paneward", "tmux"

// peer is all that is specific to one multiplexer. Started with args, it opens
// one pane that runs $SHELL and keeps 10,000 lines of history.
type peer struct {
	name, path         string
	args               []string
	versionArg         string
	configFile, config string
	// Both open a pane and focus it: beside this one, or alone on the screen.
	split, newPane []step
}

// step runs the peer with args or types keys, waits for text, and then pauses.
type step struct {
	args  []string
	keys  string
	text  string
	pause time.Duration
}

func knownPeers() []peer {
	const ms = time.Millisecond
	return []peer{{
		name: subject, versionArg: "version",
		configFile: ".config/paneward/config.toml", config: "[ui]\nsidebar = false\n",
		split:   []step{{keys: "\x02%", pause: 300 * ms}},
		newPane: []step{{keys: "\x02c", pause: 100 * ms}},
	}, {
		name: yardstick, versionArg: "-V", args: []string{"-L", "bench", "-f", ".tmux.conf", "new-session"},
		configFile: ".tmux.conf",
		config:     "set -g history-limit 10000\nset -g default-command 'exec sh'\nset -as terminal-features ',*:RGB'\n",
		split:      []step{{args: []string{"-L", "bench", "split-window", "-h"}, pause: 300 * ms}},
		newPane:    []step{{args: []string{"-L", "bench", "new-window"}, pause: 100 * ms}},
	}, {
		name: "zellij", versionArg: "--version",
		configFile: ".config/zellij/config.kdl",
		config:     "show_startup_tips false\nshow_release_notes false\nscroll_buffer_size 10000\n",
		split:      []step{{keys: "\x10", text: "Rename"}, {keys: "r", pause: 1000 * ms}},
		newPane:    []step{{keys: "\x14", text: "Rename"}, {keys: "n", pause: 800 * ms}},
	}}
}

// choosePeers finds the named peers, or with no names all that are installed.
func choosePeers(names []string, paneward string) ([]peer, error) {
	known := knownPeers()
	for _, name := range names {
		if !slices.ContainsFunc(known, func(p peer) bool { return p.name == name }) {
			return nil, fmt.Errorf("no peer is called %q; see -help", name)
		}
	}
	var peers []peer
	for _, p := range known {
		if len(names) > 0 && !slices.Contains(names, p.name) {
			continue
		}
		program := p.name
		if p.name == subject {
			program = paneward
		}
		path, err := exec.LookPath(program)
		if err != nil && len(names) == 0 && p.name != subject {
			log.Printf("%s is not on PATH, and is left out", p.name)
			continue
		}
		if err == nil {
			p.path, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, err
		}
		peers = append(peers, p)
	}
	return peers, nil
}
