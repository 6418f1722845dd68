package journal

import "time"

// place gives a pane a session to resume, recording it first if it is new.
func (f *step) place(e Event) {
	s, known := f.Session(e.Key)
	if f.closed[e.Pane] || known && s.Phase == Live {
		return
	}
	if !known {
		s = Session{Key: e.Key, Launch: e.Launch, Mode: e.Mode, Transcript: e.Transcript, Name: e.Name,
			Gone: true, Left: e.At, LastActive: e.At}
	}
	if s.Phase == Ended {
		s.Gone = true // its owner may be alive, but has moved on
	}
	if s.Phase != Interrupted || s.Pane != e.Pane {
		s.Phase, s.Pane, s.Seated, s.Unclear = Interrupted, e.Pane, e.At, false
	}
	s.Resumable = s.Resumable || e.HasHistory
	f.set(s)
}

// identify replaces a dead agent's placeholder with the id found for it.
func (f *step) identify(e Event) {
	s, known := f.Session(Key{Agent: e.Agent, ID: e.Was})
	if !known || !s.IsPlaceholder() || s.Phase != Interrupted || f.Knows(e.Key) {
		return
	}
	f.forget(s.Key)
	s.Key, s.Transcript, s.Resumable = e.Key, e.Transcript, true
	f.set(s)
}

// claimed seats the process that is about to resume the session. Only one
// claim wins, because none is granted while the session has a process.
func (s Session) claimed(e Event) Session {
	if s.Running() {
		return s
	}
	s.Prior = Standing{Phase: s.Phase, Pane: s.Pane}
	s.Seat, s.Seated, s.Left = Seat{Pane: e.Pane, Owner: e.Owner}, e.At, time.Time{}
	s.Phase, s.Failure, s.Others = Live, "", nil
	s.Resuming, s.Silent = true, true
	s.Gone, s.Unclear, s.Suspended, s.Retired = false, false, false, false
	return s
}

// failed releases a claim and keeps the reason. With no Owner it reports a
// resume that never got as far as claiming.
func (s Session) failed(e Event) Session {
	if e.Owner.PID == 0 {
		if s.Phase == Interrupted {
			s.Failure = e.Reason
		}
		return s
	}
	if s.Pane != e.Pane {
		return s
	}
	s = s.exited(Event{At: e.At, Owner: s.Owner})
	if s.Phase != Interrupted || s.Suspended || s.Prior.Phase == "" {
		return s
	}
	if s.Pane == "" {
		s.Phase, s.Pane = s.Prior.Phase, s.Prior.Pane
	}
	s.Failure, s.Prior = e.Reason, Standing{}
	return s
}
