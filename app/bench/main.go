//go:build linux

// Command bench measures the built paneward from outside, as a terminal sees
// it, beside tmux and zellij, and prints figures, ratios and targets.
//
// Each measurement gets a fresh multiplexer in a 200x50 PTY under a scratch
// HOME. Only descendants of this process are measured or ended.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

type bench struct {
	home, streams   string
	runs, keys      int
	timeout, settle time.Duration
}

func main() {
	log.SetFlags(0)
	var err error
	// Under these names the program is a load that runs in a pane.
	switch filepath.Base(os.Args[0]) {
	case "claude":
		if len(os.Args) > 1 {
			err = askAndWait(os.Args[1])
		} else {
			err = timeHooks()
		}
	case "replay":
		err = replay(os.Args[1])
	default:
		err = run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var b bench
	paneward := flag.String("paneward", ".build/paneward", "the binary to measure")
	rowList := flag.String("rows", "", "comma-separated rows, of: "+strings.Join(rowNames(), " ")+" (default all)")
	peerList := flag.String("peers", "", "comma-separated programs, of: paneward tmux zellij (default those installed)")
	flag.StringVar(&b.streams, "streams", "pane/vt/testdata", "the folder of recorded agent output")
	flag.IntVar(&b.runs, "runs", 3, "repetitions of the short measurements, of which the median counts")
	flag.IntVar(&b.keys, "keys", 200, "keystrokes to time")
	flag.DurationVar(&b.timeout, "timeout", 90*time.Second, "the longest wait for anything")
	flag.DurationVar(&b.settle, "settle", 10*time.Second, "the pause before measuring rest, for start-up work to end")
	flag.Parse()
	if flag.NArg() > 0 || min(b.runs, b.keys) < 1 {
		return errors.New("bench takes only flags, with counts of 1 or more; see -help")
	}
	chosen, err := chooseRows(list(*rowList))
	if err != nil {
		return err
	}
	peers, err := choosePeers(list(*peerList), *paneward)
	if err != nil {
		return err
	}

	b.home, err = os.MkdirTemp("", "pw-bench-")
	if err != nil {
		return err
	}
	defer b.tearDown()
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		b.tearDown()
		os.Exit(130)
	}()
	if err := b.setUp(peers); err != nil {
		return err
	}

	figures, err := b.measure(chosen, peers)
	fmt.Print(table(chosen, peers, figures), "\n", conditions(peers))
	return err
}

func list(commas string) []string {
	return strings.FieldsFunc(commas, func(r rune) bool { return r == ',' })
}
