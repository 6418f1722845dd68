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
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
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
	rowNames := flag.String("rows", "", "comma-separated rows, of: "+strings.Join(rowNames(), " ")+" (default all)")
	peerNames := flag.String("peers", "", "comma-separated programs, of: paneward tmux zellij (default those installed)")
	flag.StringVar(&b.streams, "streams", "pane/vt/testdata", "the folder of recorded agent output")
	flag.IntVar(&b.runs, "runs", 3, "repetitions of the short measurements, of which the median counts")
	flag.IntVar(&b.keys, "keys", 200, "keystrokes to time")
	flag.DurationVar(&b.timeout, "timeout", 90*time.Second, "the longest wait for anything")
	flag.DurationVar(&b.settle, "settle", 10*time.Second, "the pause before measuring rest, for start-up work to end")
	flag.Parse()
	if flag.NArg() > 0 || min(b.runs, b.keys) < 1 {
		return errors.New("bench takes only flags, with counts of 1 or more; see -help")
	}
	chosen, err := chooseRows(list(*rowNames))
	if err != nil {
		return err
	}
	peers, err := choosePeers(list(*peerNames), *paneward)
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

// volatile is emptied before every launch. Caches are kept.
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

// measure runs each scenario that the rows need, on one peer straight after
// another so that they meet the same load. A failure costs only its own figures.
func (b *bench) measure(chosen []row, peers []peer) (map[string]figures, error) {
	all := map[string]figures{}
	for _, p := range peers {
		all[p.name] = figures{}
	}
	var failures error
	for _, sc := range scenarios {
		if !slices.ContainsFunc(chosen, func(r row) bool { return r.scenario == sc.name }) {
			continue
		}
		for _, p := range peers {
			if sc.panewardOnly && p.name != subject || p.name == sc.skips {
				continue
			}
			log.Printf("%s: %s", sc.name, p.name)
			if err := b.repeat(sc, p, all[p.name]); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s on %s: %w", sc.name, p.name, err))
			}
		}
	}
	return all, failures
}

func (b *bench) repeat(sc scenario, p peer, into figures) error {
	samples := map[string][]float64{}
	for range max(1, sc.repeats*b.runs) {
		s := &session{bench: b, peer: p}
		s.check(os.RemoveAll(b.path(volatile)))
		s.check(os.Mkdir(b.path(volatile), 0o700))
		got := sc.run(s)
		s.close()
		if s.err != nil {
			return s.err
		}
		for name, value := range got {
			samples[name] = append(samples[name], value)
		}
	}
	for name, values := range samples {
		into[name] = median(values)
	}
	return nil
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

func percentile(values []float64, percent int) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[len(values)*percent/100]
}
