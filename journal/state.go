package journal

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
)

// State is the fold of the events so far. It reads no clock and does no I/O.
// It need not hold every session: the caller recalls a stored one before
// applying an event that names it.
type State struct {
	sessions map[Key]*Session
	// byPane indexes live and interrupted sessions by each pane they sit in.
	byPane map[string][]Key
	// byOwner indexes every session by each process that runs or ran it.
	byOwner map[Process][]Key
	closed  map[string]bool
}

// NewState resumes the fold from stored sessions and the panes closed so far.
func NewState(open []Session, closedPanes []string) *State {
	st := &State{
		sessions: make(map[Key]*Session, len(open)),
		byPane:   make(map[string][]Key, len(open)),
		byOwner:  make(map[Process][]Key, len(open)),
		closed:   make(map[string]bool, len(closedPanes)),
	}
	for _, s := range open {
		st.put(s)
	}
	for _, pane := range closedPanes {
		st.closed[pane] = true
	}
	return st
}

// Recall adds a stored session, unless the state has a value of its own, which is newer.
func (st *State) Recall(s Session) {
	if !st.Knows(s.Key) {
		st.put(s)
	}
}

// Knows reports whether the session is in memory.
func (st *State) Knows(key Key) bool { return st.sessions[key] != nil }

// Session returns one session, if it is in memory.
func (st *State) Session(key Key) (Session, bool) {
	if s := st.sessions[key]; s != nil {
		return *s, true
	}
	return Session{}, false
}

// Sessions returns the sessions in memory, the most recently active first.
func (st *State) Sessions() []Session {
	return values(slices.SortedFunc(maps.Values(st.sessions), byActivity))
}

// Merge returns stored together with the sessions in memory, which win, the
// most recently active first.
func (st *State) Merge(stored []Session) []Session {
	all := st.Sessions()
	for _, s := range stored {
		if !st.Knows(s.Key) {
			all = append(all, s)
		}
	}
	sort.SliceStable(all, func(i, j int) bool { return all[i].LastActive.After(all[j].LastActive) })
	return all
}

func byActivity(a, b *Session) int {
	if order := b.LastActive.Compare(a.LastActive); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.ID, b.ID))
}

// Carried returns the session that a pane stands for. A pane can hold several,
// as when one agent died and the user started another: a live one comes first,
// then the latest to take its seat.
func (st *State) Carried(pane string) (Session, bool) {
	var best *Session
	for _, key := range st.byPane[pane] {
		if s := st.sessions[key]; s.Open() && (best == nil || outranks(s, best)) {
			best = s
		}
	}
	if best == nil {
		return Session{}, false
	}
	return *best, true
}

// LiveIn returns the sessions that are live in a pane. Only inner terminals make that more than one.
func (st *State) LiveIn(pane string) []Session {
	return slices.DeleteFunc(st.inPane(pane), func(s Session) bool { return s.Phase != Live || s.Pane != pane || s.Resuming })
}

func outranks(a, b *Session) bool {
	if (a.Phase == Live) != (b.Phase == Live) {
		return a.Phase == Live
	}
	return cmp.Or(b.Seated.Compare(a.Seated), byActivity(a, b)) < 0
}

// OwnedBy returns the sessions in memory that a process runs or has run, the most recently active first.
func (st *State) OwnedBy(owner Process) []Session { return values(st.ownedBy(owner)) }

func (st *State) ownedBy(owner Process) []*Session {
	owned := make([]*Session, len(st.byOwner[owner]))
	for i, key := range st.byOwner[owner] {
		owned[i] = st.sessions[key]
	}
	slices.SortFunc(owned, byActivity)
	return owned
}

func values(sessions []*Session) []Session {
	all := make([]Session, len(sessions))
	for i, s := range sessions {
		all[i] = *s
	}
	return all
}

// IsClosed reports whether the user closed the pane.
func (st *State) IsClosed(pane string) bool { return st.closed[pane] }

// Panes yields every pane id that the state mentions, so that none is given out again.
func (st *State) Panes() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, ids := range []iter.Seq[string]{maps.Keys(st.closed), maps.Keys(st.byPane)} {
			for id := range ids {
				if !yield(id) {
					return
				}
			}
		}
	}
}

func (st *State) inPane(pane string) []Session {
	in := make([]Session, len(st.byPane[pane]))
	for i, key := range st.byPane[pane] {
		in[i] = *st.sessions[key]
	}
	return in
}

func (st *State) put(s Session) {
	st.drop(s.Key)
	st.sessions[s.Key] = &s
	index(st.byPane, s.panes(), s.Key)
	index(st.byOwner, s.owners(), s.Key)
}

func (st *State) drop(key Key) {
	if old := st.sessions[key]; old != nil {
		delete(st.sessions, key)
		unindex(st.byPane, old.panes(), key)
		unindex(st.byOwner, old.owners(), key)
	}
}

func index[T comparable](by map[T][]Key, under []T, key Key) {
	for _, entry := range under {
		by[entry] = append(by[entry], key)
	}
}

func unindex[T comparable](by map[T][]Key, under []T, key Key) {
	for _, entry := range under {
		by[entry] = slices.DeleteFunc(by[entry], func(k Key) bool { return k == key })
		if len(by[entry]) == 0 {
			delete(by, entry)
		}
	}
}

// owners lists the session's processes, dead or alive, each once.
func (s Session) owners() []Process {
	var owners []Process
	for _, seat := range append([]Seat{s.Seat}, s.Others...) {
		if seat.Owner.PID != 0 && !slices.Contains(owners, seat.Owner) {
			owners = append(owners, seat.Owner)
		}
	}
	return owners
}

// panes lists the panes that carry the session, each once.
func (s Session) panes() []string {
	if s.Phase != Live && s.Phase != Interrupted {
		return nil
	}
	var panes []string
	for _, seat := range append([]Seat{s.Seat}, s.Others...) {
		if seat.Pane != "" && !slices.Contains(panes, seat.Pane) {
			panes = append(panes, seat.Pane)
		}
	}
	return panes
}
