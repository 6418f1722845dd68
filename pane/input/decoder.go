package input

import (
	"time"

	"github.com/paneward/paneward/pane/vt"
)

// Decoder turns a terminal's bytes into events. The zero value is ready; it is not safe for concurrent use.
type Decoder struct{}

// Feed returns the events that p completes. It keeps no reference to p.
func (d *Decoder) Feed(p []byte) []Event { return []Event{Text(p)} }

// Pending reports whether part of a sequence is held back, and how long the caller
// should wait for the rest before it calls Flush.
func (d *Decoder) Pending() (wait time.Duration, ok bool) { return 0, false }

// Flush gives up on the rest of a sequence, and returns what the held bytes mean as they are.
func (d *Decoder) Flush() []Event { return nil }

// NormalizeKey returns the Key.Name of a key as a person wrote it, such as "Ctrl+B", or says what is wrong.
func NormalizeKey(name string) (string, error) { return name, nil }

// Encode returns the bytes that tell a program in the given modes of ev, or nil if it is not to be told.
// A Key needs only its Name.
func Encode(ev Event, m vt.Modes) []byte { return nil }
