//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

type scenario struct {
	name string
	run  func(*session) figures
	// The scenario runs repeats × -runs times, or once if repeats is zero.
	repeats      int
	panewardOnly bool
	// skips names a peer that would take minutes, and is no yardstick.
	skips string
}

var scenarios = []scenario{
	{name: "echo", run: echo, repeats: 1},
	{name: "flood", run: flood, repeats: 1},
	{name: "cat-plain", run: cat("cat-plain", "plain.log"), repeats: 1},
	{name: "cat-color", run: cat("cat-color", "color.log"), repeats: 1},
	{name: "start", run: start, repeats: 3},
	{name: "idle", run: idle},
	{name: "many", run: manyPanes},
	{name: "long-lines", run: longLines, skips: "zellij"},
	{name: "open", run: openPanes("open", 100), panewardOnly: true},
	{name: "big-open", run: openPanes("big-open", 1000), panewardOnly: true},
	{name: "replay", run: replayAgents},
	{name: "inbox", run: inbox, repeats: 1, panewardOnly: true},
	{name: "task", run: inTask, panewardOnly: true},
	{name: "hook", run: hooks, panewardOnly: true},
	{name: "picker", run: picker("picker", 100, 2000), repeats: 1, panewardOnly: true},
	{name: "big-picker", run: picker("big-picker", 1000, 20000), repeats: 1, panewardOnly: true},
	{name: "sessions", run: listSessions, panewardOnly: true},
	{name: "small-search", run: smallSearch, panewardOnly: true},
	{name: "search", run: bigSearch, panewardOnly: true},
}

// trigger is the file that loads wait for, so that they start together.
const trigger = volatile + "/go"

// The quotes keep the echo of the typing from reading ARMED.
const awaitTrigger = "echo ARM''ED; until [ -e " + trigger + " ]; do sleep 0.1; done; "

func start(s *session) figures { return figures{"start": millis(s.open())} }

func idle(s *session) figures {
	s.open()
	s.pause(s.settle)
	return figures{"idle": millis(s.watch().cpu), "empty-memory": memoryMB(s.processes())}
}

func echo(s *session) figures {
	s.open()
	s.pause(s.settle)
	return figures{"echo": s.typeKeys()}
}

// typeKeys returns the median time to echo a key, in ms.
func (s *session) typeKeys() float64 { return median(s.echoTimes()) }

// echoTimes stops early after 30 s. Jitter keeps the keys from locking on to a frame clock.
func (s *session) echoTimes() (samples []float64) {
	jitter := rand.New(rand.NewPCG(1, 2))
	deadline := time.Now().Add(30 * time.Second)
	for n := 0; len(samples) < s.keys && time.Now().Before(deadline); n++ {
		line := fmt.Sprintf("#%d:", n) // a comment, so Enter is harmless
		s.expect(line, line)
		for key := 'a'; key < 'z' && time.Now().Before(deadline); key++ {
			s.pause(20*time.Millisecond + time.Duration(jitter.Int64N(int64(20*time.Millisecond))))
			line += string(key)
			samples = append(samples, millis(s.expect(string(key), line)))
		}
		s.send("\r")
		s.pause(50 * time.Millisecond)
	}
	return samples
}

func flood(s *session) figures {
	s.open()
	s.expect(awaitTrigger+"while :; do cat plain.log; done\r", "ARMED")
	s.do(s.peer.split)
	s.run(":")
	s.check(writeFile(s.path(trigger), ""))
	s.expect("", "INFO")
	s.pause(500 * time.Millisecond)
	var times []float64
	used := s.meter(func() { times = s.echoTimes() })
	return figures{"flood-echo": median(times), "flood-p99": percentile(times, 99), "flood-bytes": float64(used.sent) / 1e6 / used.wall.Seconds()}
}

func cat(row, file string) func(*session) figures {
	return func(s *session) figures {
		s.open()
		s.pause(500 * time.Millisecond)
		return figures{row: s.meter(func() { s.run("cat " + file) }).cpu.Seconds()}
	}
}

func replayAgents(s *session) figures {
	recordings := []string{"opencode", "copilot", "gemini", "codex", "claude-status"}
	for _, name := range recordings {
		data, err := os.ReadFile(filepath.Join(s.streams, name+".raw"))
		s.check(errors.Join(err, writeFile(s.path(name+".raw"), string(data))))
	}
	s.inPanes(10, func(i int) {
		// Cleared, so that the next pane's prompt is the only one to be found.
		s.expect("clear; "+awaitTrigger+"replay "+recordings[i%len(recordings)]+".raw\r", "ARMED")
	})
	s.check(writeFile(s.path(trigger), ""))
	s.expect("", "Claude Code")
	s.pause(time.Second)
	return figures{"replay": millis(s.watch().cpu)}
}
