package loop

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFloodOfStepsSharesUpdatesInOrderAndALoneStepDoesNotWait(t *testing.T) {
	run(t, func(t *testing.T, l *Loop) {
		var ran []int
		var updates int
		var longest time.Duration
		l.Call(func() { l.SettleWith(trace{calls: new([]string), settle: func() { updates++ }}) })
		b := NewBatcher(l)
		post := func(n int) {
			sent := time.Now()
			b.Post(func() { ran, longest = append(ran, n), max(longest, time.Since(sent)) })
		}

		for n := range 2000 {
			post(n)
			time.Sleep(time.Millisecond)
		}
		time.Sleep(2 * time.Second)
		l.Call(func() {
			if len(ran) != 2000 || !slices.IsSorted(ran) || updates > 65 || longest > batchEvery {
				t.Errorf("%d of 2000 steps ran (in order: %v) in %d updates, and one waited %v", len(ran), slices.IsSorted(ran), updates, longest)
			}
			longest = 0
		})

		post(2000)
		time.Sleep(time.Second)
		l.Call(func() {
			if len(ran) != 2001 || longest != 0 {
				t.Errorf("after a rest, a step waited %v (%d ran)", longest, len(ran))
			}
		})
	})
}

func TestWaitingStepsRunBeforeARequestAndBeforeTheEnd(t *testing.T) {
	for name, follow := range map[string]func(*Loop){
		"a request": func(l *Loop) { l.Call(func() {}) },
		"the end":   func(l *Loop) { l.Post(l.End); <-l.Ended() },
	} {
		run(t, func(t *testing.T, l *Loop) {
			b, ran := NewBatcher(l), 0
			for range 2 * batchBurst {
				b.Post(func() { ran++ })
				synctest.Wait()
			}
			if ran == 2*batchBurst {
				t.Fatal("no step waits")
			}
			if follow(l); ran != 2*batchBurst {
				t.Errorf("%s came after %d of %d steps", name, ran, 2*batchBurst)
			}
		})
	}
}
