//go:build linux

package main

import (
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/term"
)

// replay plays a recording over and over at the pace of a busy agent, a
// kilobyte thirty times a second, and swallows the answers to its queries.
func replay(path string) error {
	recording, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if _, err := term.MakeRaw(0); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin) }()
	frames := time.Tick(time.Second / 30)
	for {
		for chunk := range slices.Chunk(recording, 1000) {
			<-frames
			if _, err := os.Stdout.Write(chunk); err != nil {
				return err
			}
		}
	}
}
