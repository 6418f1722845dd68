package recovery

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/restore/survey"
)

// Override is how the user wants a resume to differ from its plan.
type Override struct {
	// Dir, if set, is the conversation's folder from now on.
	Dir string
	// Anyway lets a resume through that would be held.
	Anyway bool
}

// RequestWith is Request with an Override.
func (r *Resumes) RequestWith(p *mux.Pane, o Override, origin loop.Origin, done loop.Answer) {
	request := func() {
		r.anyway[p.ID()] = o.Anyway
		r.Request(p, origin, func(result loop.Result) {
			delete(r.anyway, p.ID()) // the next resume is held again
			done(result)
		})
	}
	s, resumable := r.Resumable(p.ID())
	switch {
	case o.Dir == "":
		request()
	case !resumable:
		done.Fail(r.nothingToResume(p))
	default:
		// A lost id has to be found first, as it is looked for by the old folder.
		r.findings.ExamineOne(s, func(f survey.Finding) {
			r.findings.Move(r.findings.Identify(f, f.Likeliest().ID), o.Dir)
			request()
		})
	}
}
