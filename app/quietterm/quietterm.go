// Package quietterm stops Bubble Tea from querying the terminal while it
// initialises, which eats typeahead and stalls five seconds where nothing answers.
//
// The query is skipped when TERM is "dumb", so this package sets that first.
// Go initialises packages in order of import path as soon as their imports are
// done. This one needs only os, while Bubble Tea also waits for os/signal, which
// sorts after it. Importing anything more here could break that order.
package quietterm

import "os"

var term, termWasSet = silence()

func silence() (string, bool) {
	term, set := os.LookupEnv("TERM")
	_ = os.Setenv("TERM", "dumb") // fails only for a malformed name
	return term, set
}

// Restore puts TERM back as it was. It is the first thing that main does.
func Restore() {
	if termWasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
