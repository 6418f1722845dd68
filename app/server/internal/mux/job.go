package mux

import (
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
)

// Job is a command that was typed into a pane's shell and has its keyboard. The zero value is none.
// It goes into the note for the next server, so fields are added and never changed.
type Job struct {
	Process journal.Process `json:"process"`
	Command []string        `json:"command"`
	// Dir is where it was typed.
	Dir  string    `json:"dir"`
	Seen time.Time `json:"seen"`
	// Lasting means that it has run long enough to be saved as the pane's command.
	Lasting bool `json:"lasting,omitempty"`
}

// Job returns the pane's. A new process of the pane's own drops it.
func (p *Pane) Job() Job { return p.job }

// SetJob notes what the pane's shell runs. If that is what the pane was offering to run again, the offer goes.
func (p *Pane) SetJob(job Job) {
	if job.Process == p.job.Process && job.Lasting == p.job.Lasting && slices.Equal(job.Command, p.job.Command) {
		return
	}
	if job.Lasting && slices.Equal(job.Command, p.command) {
		p.command = nil
	}
	p.job = job
	p.changed()
}
