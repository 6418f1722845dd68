//go:build linux

package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"time"
)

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

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }
