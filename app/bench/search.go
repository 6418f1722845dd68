//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const indexFolder = ".cache/paneward/search"

// withStores runs a scenario in a home of its own that is full of conversations.
func withStores(s *session, count int, size int64, run func(*stores) figures) figures {
	book, err := readPhrasebook()
	if s.check(err); err != nil {
		return nil
	}
	st := &stores{home: s.path(volatile + "/home"), book: book, rand: rand.New(rand.NewPCG(1, 2))}
	s.env = []string{"HOME=" + st.home, "XDG_CONFIG_HOME=" + s.path(".config")}
	defer os.RemoveAll(st.home)
	if s.check(st.generate(count, size)); s.err != nil {
		return nil
	}
	unix.Sync() // or the kernel would be writing them out during the measurements
	return run(st)
}

func smallSearch(s *session) figures {
	return withStores(s, 500, 200e6, func(st *stores) figures { return s.firstIndex(st, "small-index") })
}

func bigSearch(s *session) figures {
	return withStores(s, 5000, 2e9, func(st *stores) figures {
		got := s.firstIndex(st, "index")
		got["index-text"] = 100 * float64(st.text) / float64(st.bytes)
		queries := st.queries(200)
		var plain, afterTurn, scans []float64
		for i, query := range queries {
			plain = append(plain, s.timeSearch(query))
			if i%20 == 0 {
				scans = append(scans, s.timeRipgrep(st))
				s.check(st.extend(st.newest, 0))
				afterTurn = append(afterTurn, s.timeSearch(query))
			}
		}
		got["search"], got["search-new"], got["rg"] = percentile(plain, 95), median(afterTurn), median(scans)
		got["search-phrase"] = s.timeSearch(`"the of and to"`)
		got["search-alone"] = s.searchAlone(queries[:20])
		got["search-key"], got["search-the"] = s.typeQueries(queries[:20])
		got["search-paste"] = s.pasteQueries(queries[:60])
		got["index-first"], got["index-echo"] = s.typeWhileIndexing(st)
		return got
	})
}

// firstIndex measures a first search. That waits for the indexer, so its CPU time includes the indexer's.
func (s *session) firstIndex(st *stores, row string) figures {
	first := s.command(subject, "search", "the")
	if s.check(first.Start()); s.err != nil {
		return figures{}
	}
	ended := make(chan error)
	go func() { ended <- first.Wait() }()
	var peak float64
	for running := true; running; {
		select {
		case err := <-ended:
			s.check(err)
			running = false
		case <-time.After(50 * time.Millisecond):
			peak = max(peak, peakMemoryMB(descendants()))
		}
	}
	var size int64
	s.check(filepath.Walk(filepath.Join(st.home, indexFolder), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	cpu := first.ProcessState.UserTime() + first.ProcessState.SystemTime()
	return figures{row: cpu.Seconds(), row + "-memory": peak, row + "-size": 100 * float64(size) / float64(st.bytes)}
}

// queries are taken from the conversations' own text: words, pairs of them, phrases and paths, with some that match nothing.
func (st *stores) queries(count int) []string {
	queries := []string{"the", "数据库", "ฐานข้อมูล", "fix-42 project7", "xyzzy"}
	for len(queries) < count {
		said := strings.Fields(strings.ReplaceAll(st.book.prose[st.rand.IntN(len(st.book.prose))], `"`, " "))
		if len(said) < 4 {
			continue
		}
		at, path := st.rand.IntN(len(said)-2), st.book.paths[st.rand.IntN(len(st.book.paths))]
		queries = append(queries, said[at], said[0]+" "+said[len(said)-1], strings.Join(said[at:at+3], " "),
			`"`+strings.Join(said[at:at+3], " ")+`"`, filepath.Base(path))
	}
	return queries
}

func (s *session) timeSearch(query string) float64 {
	began := time.Now()
	found, err := s.command(subject, "search", "--json", "--", query).Output()
	took := time.Since(began)
	if s.check(err); query == "the" && !bytes.Contains(found, []byte("session_id")) {
		s.check(errors.New(`no conversation has "the"`))
	}
	return millis(took)
}

// searchAlone returns the median time of a search that finds no standby, as after a long pause.
func (s *session) searchAlone(queries []string) float64 {
	var times []float64
	for _, query := range queries {
		killDescendants()
		times = append(times, s.timeSearch(query))
	}
	killDescendants()
	return median(times)
}

func (s *session) timeRipgrep(st *stores) float64 {
	rg := exec.Command("rg", "-l", "--no-config", "--no-ignore", "-F", "Dijkstra", ".claude", ".codex", ".copilot", ".gemini")
	rg.Dir = st.home
	began := time.Now()
	if _, err := rg.Output(); err != nil {
		s.check(fmt.Errorf("run ripgrep, which these rows need on PATH: %w", err))
	}
	return millis(time.Since(began))
}

// typeQueries returns the p95 of all keys, and the median over several tries of the slowest key of "the".
func (s *session) typeQueries(queries []string) (anyKey, the float64) {
	s.open()
	s.expect("\x02f", "resume")
	s.pause(time.Second) // the indexer finds nothing to do
	timeKeys := func(query string) (times []float64) {
		for _, key := range query {
			times = append(times, s.timeKey(string(key)))
		}
		s.timeKey("\x15")
		return times
	}
	var all, slowest []float64
	for _, query := range queries {
		all = append(all, timeKeys(query)...)
	}
	for range 9 {
		slowest = append(slowest, slices.Max(timeKeys("the")))
	}
	return percentile(all, 95), median(slowest)
}

// pasteQueries goes on in the open dialog. It returns the p95 of whole queries, which no pause has let it prepare for.
func (s *session) pasteQueries(queries []string) float64 {
	var times []float64
	for _, query := range queries {
		times = append(times, s.timeKey("\x1b[200~"+query+"\x1b[201~"))
		s.timeKey("\x15")
	}
	s.timeKey(closeDialog)
	return percentile(times, 95)
}

const closeDialog = "\x03" // an Esc could be taken for Alt with the next key

// typeWhileIndexing starts a first index from the dialog. It returns the time to the first results, and a shell's echo while the rest is indexed.
func (s *session) typeWhileIndexing(st *stores) (first, echo float64) {
	s.check(os.RemoveAll(filepath.Join(st.home, indexFolder)))
	first = millis(s.expect("\x02f", "resume"))
	s.send(closeDialog)
	s.run(":")
	echo = s.typeKeys()
	s.expect("\x02f", "indexing") // proves that the index was still being built
	return first, echo
}

// timeKey returns how long the screen went on changing after a key. The key shows at once, and the results later.
func (s *session) timeKey(key string) float64 {
	const still = 300 * time.Millisecond
	began := time.Now()
	s.wrote.Store(began.UnixNano())
	s.send(key)
	for s.err == nil && time.Since(time.Unix(0, s.wrote.Load())) < still {
		time.Sleep(still / 10)
	}
	return millis(time.Unix(0, s.wrote.Load()).Sub(began))
}
