// Package quietterm stops Bubble Tea from querying the terminal while it
// initialises, which eats typeahead and stalls five seconds where nothing answers.
//
// The query is skipped when TERM is "dumb", so this package sets that first.
// Go initialises packages in order of import path as soon as their imports are
// done. This one needs only os, through mask, while Bubble Tea also waits for
// os/signal, which sorts after it. Importing anything more could break that order.
package quietterm

import "github.com/paneward/paneward/app/internal/mask"

var restore = mask.Variable("TERM", "dumb")

// Restore puts TERM back as it was. It is the first thing that main does.
func Restore() { restore() }
