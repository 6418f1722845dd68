package journal

import (
	"reflect"
	"slices"
	"time"
)

// step is one event being folded in. It collects what the event changes.
type step struct {
	*State
	Change
}

// Apply folds one event into the state. It reports false, and the event need
// not be stored, if nothing changed.
func (st *State) Apply(e Event) (Change, bool) {
	e.At = e.At.UTC().Truncate(time.Microsecond) // the same value before and after a trip to disk
	f := &step{State: st, Change: Change{Event: e}}
	switch e.Kind {
	case PaneClosed:
		closed := f.closePane(e)
		return f.Change, closed
	case Started, Prompted, Active:
		f.report(e)
	case Placed:
		f.place(e)
	case Identified:
		f.identify(e)
	case Forgotten:
		f.forget(e.Key)
	case Claimed:
		f.claim(e)
	case Failed:
		f.fail(e)
	default:
		if s, known := st.Session(e.Key); known {
			f.set(s.after(e))
		}
	}
	return f.Change, len(f.Put)+len(f.Drop) > 0
}

// Record is Apply for an event that may seat a new process. It first journals
// the exit of the session's earlier processes, if nobody saw them go.
func (st *State) Record(e Event, alive func(Process) bool) []Change {
	var changes []Change
	apply := func(e Event) {
		if c, changed := st.Apply(e); changed {
			changes = append(changes, c)
		}
	}
	if s, known := st.Session(e.Key); known && s.givesWayTo(e) {
		for _, seat := range s.Seats() {
			if seat.Owner != e.Owner && !alive(seat.Owner) {
				apply(Event{Kind: Exited, At: e.At, Key: e.Key, Owner: seat.Owner})
			}
		}
	}
	apply(e)
	return changes
}

func (s Session) givesWayTo(e Event) bool {
	switch e.Kind {
	case Claimed, Placed, Identified:
		return true
	case Started, Prompted, Active:
		return !s.resumedBy(e)
	default:
		return false
	}
}

// set stores a session if it differs from what is there.
func (f *step) set(s Session) {
	if s.IsPlaceholder() && (s.Phase == Ended || s.Phase == Closed) {
		f.forget(s.Key) // with no id there is nothing to list or resume
		f.contest(s)
		return
	}
	if old := f.sessions[s.Key]; old != nil && reflect.DeepEqual(*old, s) {
		return
	}
	f.put(s)
	f.Put = append(f.Put, s)
}

// contest marks the placeholders that could be given the conversation of one that is gone for good.
// Say two agents with no id ran in one folder, and the user closed one. After a crash, the
// conversation found there may be the closed one's, which must not come back unasked.
func (f *step) contest(gone Session) {
	if kind := f.Event.Kind; kind == Started || kind == Prompted || kind == Active {
		return // it has told its id, so the journal knows whose that is
	}
	for _, s := range f.Sessions() {
		if s.IsPlaceholder() && s.Agent == gone.Agent && s.Launch.Dir == gone.Launch.Dir && (s.Phase == Live || s.Left.After(gone.Seated)) {
			s.Contested = true
			f.set(s)
		}
	}
}

func (f *step) forget(key Key) {
	if f.Knows(key) {
		f.drop(key)
		f.Drop = append(f.Drop, key)
	}
}

// after handles the events that concern one known session and no other.
func (s Session) after(e Event) Session {
	switch e.Kind {
	case Quit, Gasp, Farewell:
		return s.goodbye(e)
	case Exited:
		return s.exited(e)
	case Launched:
		if s.Resuming && e.Owner.PID != 0 {
			s.Owner = e.Owner
		}
	case Dismissed:
		if s.Phase == Interrupted {
			s.Phase, s.Suspended, s.Failure = Ended, false, ""
		}
	case Suspended:
		if s.Open() {
			s = s.leave(Interrupted, e.At)
			s.Suspended, s.Others = true, nil
		}
	case Switched:
		if s.Phase == Live && s.Owner == e.Owner {
			s.Mode = e.Mode
		}
	case Moved:
		if !s.Running() || s.Owner == e.Owner {
			s = s.workingIn(e.Launch)
		}
	case Named:
		s.Name, s.Retired = e.Name, false
	case Retired:
		s.Retired = true
	}
	return s
}

func (f *step) closePane(e Event) bool {
	if e.Pane == "" || f.closed[e.Pane] {
		return false
	}
	f.closed[e.Pane] = true
	for _, s := range f.inPane(e.Pane) {
		s.Others = without(s.Others, func(o Seat) bool { return o.Pane == e.Pane })
		if s.Pane == e.Pane {
			s = s.vacate(Closed, e.At)
		}
		f.set(s)
	}
	return true
}

// vacate gives up the main seat. The session lives on if another process has it open.
func (s Session) vacate(phase Phase, at time.Time) Session {
	if len(s.Others) == 0 {
		return s.leave(phase, at)
	}
	s.Seat, s.Others = s.Others[0], without(s.Others, func(o Seat) bool { return o == s.Others[0] })
	s.Unclear, s.Resuming = false, false
	return s
}

func (s Session) leave(phase Phase, at time.Time) Session {
	if s.Phase == Live || phase != Interrupted {
		s.Left = at
	}
	s.Phase, s.Resuming, s.Suspended = phase, false, false
	return s
}

func (s Session) otherSeat(owner Process) int {
	return slices.IndexFunc(s.Others, func(o Seat) bool { return o.Owner == owner })
}

func (s Session) withoutOther(owner Process) Session {
	s.Others = without(s.Others, func(o Seat) bool { return o.Owner == owner })
	return s
}

// without filters into a new slice, nil when empty, as it would be read from disk.
func without(seats []Seat, unwanted func(Seat) bool) []Seat {
	var kept []Seat
	for _, seat := range seats {
		if !unwanted(seat) {
			kept = append(kept, seat)
		}
	}
	return kept
}
