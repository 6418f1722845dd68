package rig

import (
	"strconv"
)

// Recorder is a program in a pane that keeps every byte that it is sent.
type Recorder struct {
	pane Pane
	file string
	want string
}

// Record has the pane's shell print modes, a printf format, and then record its input.
func (p Pane) Record(modes string) *Recorder {
	p.t.Helper()
	r := &Recorder{pane: p, file: p.m.Path(".rig/input-" + p.ID)}
	p.Enter("stty raw -echo; printf '" + modes + "%sing' record; cat >" + r.file)
	p.Expect("recording")
	return r
}

// Expect waits until exactly these bytes have come since the last call.
func (r *Recorder) Expect(bytes string) {
	r.pane.t.Helper()
	r.want += bytes
	EventuallyEqual(r.pane.t, "the input of "+r.pane.ID, func() string { return strconv.Quote(r.pane.m.ReadFile(r.file)) }, strconv.Quote(r.want))
}
