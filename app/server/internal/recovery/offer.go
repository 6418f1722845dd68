package recovery

import (
	"slices"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// findingsKeep is how long what was found at the launch serves a terminal that attaches.
const findingsKeep = 2 * time.Second

// Offer puts the sessions that a launch found interrupted to the user, or to
// the config. Nothing is decided, and none starts, until a terminal is attached.
type Offer struct {
	loop     *loop.Loop
	store    *store.Store
	viewers  *viewers.Viewers
	mux      *mux.Mux
	findings *findings.Findings
	titles   *findings.Titles
	resumes  *Resumes

	opening restore.Opening
	stopped time.Time
	found   []survey.Finding
	foundAt time.Time // zero while they are being examined
}

// Choice is a session that is to come back.
type Choice struct {
	Key journal.Key
	// ID is the conversation chosen for a session whose id was lost.
	ID string
	// Dir, if set, is the folder chosen in place of one that is gone.
	Dir string
}

// NewOffer returns an Offer with nothing in it.
func NewOffer(l *loop.Loop, st *store.Store, v *viewers.Viewers, mx *mux.Mux, f *findings.Findings, t *findings.Titles, r *Resumes) *Offer {
	return &Offer{loop: l, store: st, viewers: v, mux: mx, findings: f, titles: t, resumes: r}
}

// Begin examines a cold launch's candidates, while its first terminal is still attaching.
func (o *Offer) Begin(runs []journal.Run, mode config.Mode) {
	lost := o.store.Candidates()
	if len(lost) == 0 {
		return
	}
	afterCrash := map[config.Mode]restore.Opening{config.Ask: restore.Ask, config.Auto: restore.RecoverAll, config.Off: restore.RecoverNone}
	o.opening, o.stopped = restore.Open(runs, afterCrash[mode]), lost[0].LastActive
	if len(runs) > 0 && runs[0].LastAlive.After(o.stopped) {
		o.stopped = runs[0].LastAlive
	}
	o.resumes.undecided = true
	o.examineLost(lost)
}

// Continue is Begin for a server that took over running panes. It asks nothing,
// and what had not started stays on the list of sessions left for later.
func (o *Offer) Continue() {
	for _, s := range o.store.Candidates() {
		if p := o.mux.Pane(s.Pane); p != nil && p.State() == mux.Deferred {
			o.resumes.postponed[s.Pane] = true
		}
	}
}

// Undecided reports whether the launch's sessions are still held back.
func (o *Offer) Undecided() bool { return o.resumes.undecided }

// CrashUnanswered reports whether a crash has yet to be put to the user.
func (o *Offer) CrashUnanswered() bool { return o.Undecided() && o.opening != restore.CarryOn }

// Lost returns what RecoveryOffered is about, and when the last server stopped.
func (o *Offer) Lost() (found []survey.Finding, stopped time.Time) {
	return o.StillLost(o.found), o.stopped
}

// Handle goes on with the offer when a terminal attaches.
func (o *Offer) Handle(c change.Change) {
	if _, ok := c.(change.ViewerAttached); ok {
		o.advance()
	}
}

func (o *Offer) examineLost(lost []journal.Session) {
	o.foundAt = time.Time{}
	o.examine(lost, func(found []survey.Finding) {
		o.found, o.foundAt = found, time.Now()
		o.advance()
	})
}

// examine puts sessions in the order in which they would start, with the titles that a list shows first.
func (o *Offer) examine(sessions []journal.Session, then func([]survey.Finding)) {
	o.findings.Examine(restore.StartOrder(sessions, o.resumes.OnScreen), func(found []survey.Finding) {
		o.titles.Read(findings.Sessions(found[:min(len(found), findings.FirstTitles)]), func() {
			o.resumes.commands.Examine(func() { then(found) }) // the picker lists them below
		})
	})
}

func (o *Offer) advance() {
	if !o.Undecided() || o.foundAt.IsZero() || !o.viewers.Any() {
		return
	}
	if time.Since(o.foundAt) > findingsKeep { // a command started this server, perhaps days ago
		o.examineLost(o.store.Candidates())
		return
	}
	found := o.StillLost(o.found)
	// An agent that left no conversation behind was never prompted.
	worthAsking := slices.ContainsFunc(found, func(f survey.Finding) bool { return !f.Likeliest().IsPlaceholder() })
	switch {
	case o.opening == restore.CarryOn:
		o.finish(findings.Sessions(found))
	case o.opening == restore.Ask && worthAsking:
		o.loop.Emit(change.RecoveryOffered{})
	case o.opening == restore.RecoverAll:
		var choices []Choice
		for _, f := range found {
			if f.Obstacle == nil && !f.Guess && f.Session.Failure == "" {
				choices = append(choices, Choice{Key: f.Session.Key})
			}
		}
		o.Choose(found, choices)
	default:
		o.Choose(found, nil)
	}
}

// StillLost drops the findings whose sessions a command has resumed or closed in the meantime.
func (o *Offer) StillLost(found []survey.Finding) []survey.Finding {
	decided := func(f survey.Finding) bool { return !o.inItsPane(f.Session) }
	if !slices.ContainsFunc(found, decided) {
		return found // a finding is nearly a kilobyte, and the picker may have hundreds
	}
	return slices.DeleteFunc(slices.Clone(found), decided)
}

// inItsPane reports whether a session is the one that its pane could resume now.
func (o *Offer) inItsPane(s journal.Session) bool {
	carried, resumable := o.resumes.Resumable(s.Pane)
	return o.mux.Pane(s.Pane) != nil && resumable && carried.Key == s.Key
}

// Choose queues the chosen sessions, and leaves the rest of found behind their
// banners. It returns the panes that were chosen but are busy with something else.
func (o *Offer) Choose(found []survey.Finding, choices []Choice) (busy []string) {
	chosen := make(map[journal.Key]Choice, len(choices))
	for _, choice := range choices {
		chosen[choice.Key] = choice
	}
	var queued []journal.Session
	for _, f := range o.StillLost(found) {
		s, p := f.Session, o.mux.Pane(f.Session.Pane)
		choice, wanted := chosen[s.Key]
		if wanted {
			s = o.findings.Identify(f, choice.ID)
		}
		if choice.Dir != "" {
			o.findings.Move(s, choice.Dir)
		}
		if wanted && p.Busy() {
			busy, wanted = append(busy, p.ID()), false
		}
		if wanted && !s.IsPlaceholder() {
			o.store.Record(journal.Event{Kind: journal.Suspended, Key: s.Key})
			p.StopShell()
			delete(o.resumes.postponed, p.ID())
			queued = append(queued, s)
		} else {
			o.resumes.DeferToBanner(s)
			o.resumes.postponed[p.ID()] = !f.Likeliest().IsPlaceholder()
		}
	}
	o.finish(queued)
	return busy
}

// finish starts the first few of the queued sessions. Visits start the rest.
func (o *Offer) finish(queued []journal.Session) {
	o.resumes.undecided, o.found = false, nil
	o.loop.Emit(change.RecoveryDecided{})
	o.resumes.StartFirst(queued)
}

// Postponed lists the sessions left for later that still wait behind a banner.
func (o *Offer) Postponed() []journal.Session {
	return slices.DeleteFunc(o.store.Candidates(), func(s journal.Session) bool {
		return s.Suspended || !o.resumes.postponed[s.Pane] || !o.inItsPane(s)
	})
}

// ExaminePostponed readies those sessions to be offered again.
func (o *Offer) ExaminePostponed(then func([]survey.Finding)) { o.examine(o.Postponed(), then) }
