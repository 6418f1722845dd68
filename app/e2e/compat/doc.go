// Package compat tests that what worked with the baseline commit still does: its
// stored data, its running server, its documented scripts and its Go names. It
// needs the build tag compat; run `make test-compat`.
package compat
