package main

import (
	"os"
	"regexp"
	"strings"
)

// Keys other than text, as a legacy terminal sends them.
const (
	enter, esc, backspace = "\r", "\x1b", "\x7f"
	ctrlC, ctrlD, ctrlZ   = "\x03", "\x04", "\x1a"
	shiftTab              = "\x1b[Z"
)

// spellings maps the sequences of the keyboard modes that agents turn on.
// Any other sequence, such as a mouse report or a key's release, is dropped.
var spellings = map[string]string{
	"27u": esc, "13u": enter, "127u": backspace,
	"Z": shiftTab, "9;2u": shiftTab, "27;2;9~": shiftTab,
	"13;2u": "\n", "27;2;13~": "\n",
	"99;5u": ctrlC, "27;5;99~": ctrlC,
	"100;5u": ctrlD, "27;5;100~": ctrlD,
	"122;5u": ctrlZ, "27;5;122~": ctrlZ,
}

// readKeys sends one key at a time, and closes keys when the terminal hangs up.
func readKeys(keys chan<- string) {
	defer close(keys)
	token := regexp.MustCompile(`(?s)\x1b\[[0-?]*[ -/]*[@-~]|.`)
	buf := make([]byte, 1<<16)
	pasting := false
	for {
		n, err := os.Stdin.Read(buf)
		if err != nil {
			return
		}
		for _, key := range token.FindAllString(string(buf[:n]), -1) {
			switch sequence, isCSI := strings.CutPrefix(key, "\x1b["); {
			case isCSI && (sequence == "200~" || sequence == "201~"):
				pasting = sequence == "200~"
			case isCSI:
				if known, ok := spellings[sequence]; ok {
					keys <- known
				}
			case pasting && key == enter:
				keys <- "\n"
			default:
				keys <- key
			}
		}
	}
}
