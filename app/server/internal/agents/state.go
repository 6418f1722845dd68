package agents

import (
	"slices"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// paneState is what is known about agents in one pane.
type paneState struct {
	// agent is the one that reported last. Others are the rest, which only inner terminals make possible.
	agent  agent
	others []agent
	// hosted means that the pane's present process is an agent, or has started one.
	hosted bool
	// witness means that the pane's session has run under the pane's present process, though no agent may
	// have reported: the process has claimed it, or has outlived a server. The new shell after a reboot is none.
	witness bool

	name        journal.Name    // of the named agent that was started here
	left        journal.Process // the last agent to exit
	unclearExit journal.Process // the last to leave with a goodbye that may have been a hang-up
}

// agent is one that runs in a pane. The zero value is none.
type agent struct {
	owner journal.Process
	inner bool // on a terminal that an editor or tmux has made
	activity
	heard    bool // its hooks run
	seenAt   time.Time
	sighting hooks.Sighting // the last one, from before its hooks spoke
	advice   Advice
}

// activity is an agent's status, and what its sources last said.
type activity struct {
	status   hooks.Status
	since    time.Time // when the status last changed
	statusAt time.Time // of the last report, even if that changed nothing
	worked   bool      // it has been Working
	// question is what it asks while it is Blocked.
	question       string
	questionHooked bool

	reported hooks.Status // by OSC 7501
	byJob    bool         // that report came while a program had the terminal, and not the pane's shell
	hookAt   time.Time    // of the last hook with a status
	idleAt   time.Time    // when the screen first showed the turn to be over, until a second look agrees
}

// find returns the agent that is that process, or the zero agent.
func (s paneState) find(owner journal.Process) agent {
	if s.agent.owner == owner {
		return s.agent
	}
	if at := slices.IndexFunc(s.others, func(other agent) bool { return other.owner == owner }); at >= 0 {
		return s.others[at]
	}
	return agent{}
}

// bringForward makes a process the pane's agent. It replaces the one before, unless either is on an inner terminal.
func (s *paneState) bringForward(owner journal.Process, inner bool) {
	before, next := s.agent, s.find(owner)
	if next.owner != owner {
		next = agent{owner: owner, inner: inner, seenAt: time.Now()}
	}
	s.others = slices.DeleteFunc(s.others, func(other agent) bool { return other.owner == owner })
	switch {
	case before.owner.PID == 0: // it may have reported a status on screen before its first hook
		next.activity = before.activity
	case before.inner || inner:
		s.others = append(s.others, before)
	}
	s.agent = next
}

// remove forgets an agent that has left.
func (s *paneState) remove(owner journal.Process) {
	s.left = owner
	s.others = slices.DeleteFunc(s.others, func(other agent) bool { return other.owner == owner })
	if s.agent.owner != owner {
		return
	}
	s.agent = agent{}
	if last := len(s.others) - 1; last >= 0 {
		s.agent, s.others = s.others[last], s.others[:last]
	}
}
