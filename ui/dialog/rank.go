package dialog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sahilm/fuzzy"

	"github.com/paneward/paneward/ui/theme"
)

// rank lists the choices that match the words typed, best first: labels that begin with
// them, that have a word beginning with each, that hold each anywhere, that hold the
// letters in order, and last those whose detail matches.
func rank(choices []Choice, words []string) []int {
	query, labels := searchText(words...), make([]string, len(choices))
	for i, choice := range choices {
		labels[i] = searchText(theme.Plain(choice.Label))
	}
	var rows []int
	listed := make([]bool, len(choices))
	list := func(matches []int) {
		for _, i := range matches {
			if !listed[i] && (!choices[i].Destructive || startsWords(labels[i], words)) {
				rows, listed[i] = append(rows, i), true
			}
		}
	}
	list(where(len(labels), func(i int) bool { return strings.HasPrefix(labels[i], query) }))
	list(where(len(labels), func(i int) bool { return startsWords(labels[i], words) }))
	list(where(len(labels), func(i int) bool { return hasWords(labels[i], words) }))
	for _, match := range fuzzy.Find(query, labels) {
		list([]int{match.Index})
	}
	list(where(len(labels), func(i int) bool { return hasWords(searchText(labels[i], choices[i].Detail), words) }))
	return rows
}

// startsWords reports whether each of starts is the start of a word in text.
func startsWords(text string, starts []string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	for _, start := range starts {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) }) {
			return false
		}
	}
	return true
}
