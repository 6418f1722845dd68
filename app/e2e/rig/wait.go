package rig

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Patience is how long a step waits. Only a failing test pays it.
var Patience = 30 * time.Second

// poll reports whether ok came true in time. Asking can mean starting a process,
// so it pauses for twice as long as that took, which leaves the CPU to paneward.
func poll(ok func() bool) bool {
	const longest = 100 * time.Millisecond
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; ; pause = min(pause*3/2, longest) {
		asked := time.Now()
		if ok() {
			return true
		}
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(min(max(pause, 2*time.Since(asked)), longest))
	}
}

// Eventually waits until ok is true. what completes "waited in vain for".
func Eventually(t testing.TB, what string, ok func() bool) {
	t.Helper()
	if !poll(ok) {
		t.Fatalf("waited in vain for %s", what)
	}
}

// EventuallyEqual waits until get returns want, or else shows the difference.
// Nil and empty slices are equal.
func EventuallyEqual[T any](t testing.TB, what string, get func() T, want T) {
	t.Helper()
	var diff string
	if !poll(func() bool {
		diff = cmp.Diff(want, get(), cmpopts.EquateEmpty())
		return diff == ""
	}) {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// screen is what terminals and panes have in common: text to wait for, and a way to type a line.
type screen struct {
	t     testing.TB
	name  string
	read  func() string
	enter func(line string)
}

// TB is the test that the screen belongs to, for steps built on this package.
func (s screen) TB() testing.TB { return s.t }

// Text returns what shows now.
func (s screen) Text() string {
	s.t.Helper()
	return s.read()
}

// Shows reports whether text shows now.
func (s screen) Shows(text string) bool {
	s.t.Helper()
	return strings.Contains(s.read(), text)
}

// Expect waits until all of the texts show at once.
func (s screen) Expect(texts ...string) {
	s.t.Helper()
	s.await(texts, true)
}

// ExpectGone waits until none of the texts shows.
func (s screen) ExpectGone(texts ...string) {
	s.t.Helper()
	s.await(texts, false)
}

func (s screen) await(texts []string, shown bool) {
	s.t.Helper()
	var last, culprit string
	if !poll(func() bool {
		last = s.read()
		for _, culprit = range texts {
			if strings.Contains(last, culprit) != shown {
				return false
			}
		}
		return true
	}) {
		verb := map[bool]string{true: "never showed", false: "still shows"}[shown]
		s.t.Fatalf("%s %s %q:\n%s", s.name, verb, culprit, framed(last))
	}
}

// ExpectMatch waits for a regular expression, in which ^ and $ match at each
// line, and returns the match and its groups.
func (s screen) ExpectMatch(pattern string) []string {
	s.t.Helper()
	re := regexp.MustCompile("(?m)" + pattern)
	var last string
	if !poll(func() bool { last = s.read(); return re.MatchString(last) }) {
		s.t.Fatalf("%s never matched %q:\n%s", s.name, pattern, framed(last))
	}
	return re.FindStringSubmatch(last)
}

func framed(text string) string {
	return "│ " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n│ ")
}
