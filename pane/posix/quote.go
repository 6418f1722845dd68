package posix

import "strings"

// Quote makes one single-quoted word that sh, bash, zsh and fish all read back unchanged.
func Quote(word string) string {
	// fish reads a backslash inside single quotes as an escape, so it goes outside them.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}

// QuoteSh is Quote as a person would type it for sh: a backslash stays inside
// the quotes, where fish may misread it.
func QuoteSh(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
