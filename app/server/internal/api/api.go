// Package api serves commands and hooks. Each is one request, which it turns
// into the same calls that a key would make, and answers once.
package api

import (
	"errors"
	"slices"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/arrange"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/autosave"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/feed"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/server/internal/popups"
	"github.com/paneward/paneward/app/server/internal/projects"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
)

// Parts is what the requests act on.
type Parts struct {
	Loop      *loop.Loop
	Machine   machine.Machine
	Settings  *settings.Settings
	Store     *store.Store
	Layout    *layout.Layout
	Viewers   *viewers.Viewers
	Mux       *mux.Mux
	Popups    *popups.Popups
	Findings  *findings.Findings
	Agents    *agents.Agents
	Attention *attention.Attention
	Imports   *imports.Imports
	Resumes   *recovery.Resumes
	Named     *named.Names
	Prompts   *prompts.Queue
	Feed      *feed.Feed
	History   *history.History
	Projects  *projects.Projects
	Tasks     *tasks.Tasks
	Forks     forks.Forks
	Autosave  *autosave.Saver
	Shutdown  *shutdown.Shutdown
	Spool     *store.Spool
	// About describes the server's processes. It is called in Update.
	About func() wire.Server
}

// API holds the requests that are not answered yet.
type API struct {
	loop     *loop.Loop
	store    *store.Store
	autosave *autosave.Saver
	names    *named.Names
	routes   map[wire.Kind]route
	events   *events
	waiters  *waiters
	readers  *readers

	held []heldReply // until the end of this Update
}

// durability says what has to be on disk before a request is answered.
type durability int

const (
	atOnce    durability = iota
	journaled            // its journal events
	saved                // those, and the layout
)

// route is how one kind of request is served.
type route struct {
	durability durability
	handle     func(*request)
}

// New returns the API, with its one table of requests.
func New(p Parts) *API {
	events := &events{loop: p.Loop, machine: p.Machine, store: p.Store, agents: p.Agents, spool: p.Spool}
	waiters := &waiters{loop: p.Loop, agents: p.Agents}
	readers := &readers{feed: p.Feed}
	panes := panes{layout: p.Layout, viewers: p.Viewers, mux: p.Mux, named: p.Named}
	typist := typist{store: p.Store, mux: p.Mux, agents: p.Agents, resumes: p.Resumes, prompts: p.Prompts}
	listing := listing{loop: p.Loop, settings: p.Settings, store: p.Store, attention: p.Attention, machine: p.Machine, layout: p.Layout, mux: p.Mux, agents: p.Agents, imports: p.Imports, resumes: p.Resumes}
	sessions := sessions{resumes: p.Resumes, named: p.Named}
	arranging := arranging{arrange.Arranger{Layout: p.Layout, Viewers: p.Viewers, Mux: p.Mux}}
	folders := folders{layout: p.Layout, viewers: p.Viewers, projects: p.Projects}
	worktrees := worktrees{loop: p.Loop, viewers: p.Viewers, tasks: p.Tasks}
	conversations := conversations{store: p.Store, findings: p.Findings, forks: p.Forks}
	layouts := layouts{history: p.History}
	server := server{store: p.Store, shutdown: p.Shutdown, about: p.About}

	return &API{loop: p.Loop, store: p.Store, autosave: p.Autosave, names: p.Named, events: events, waiters: waiters, readers: readers, routes: map[wire.Kind]route{
		wire.KindHook:   {journaled, withBody(events.hook)},
		wire.KindRecord: {saved, withBody(events.record)},

		wire.KindWait:    {saved, withBody(waiters.addOne)},
		wire.KindWaitFor: {saved, withBody(waiters.add)},
		wire.KindEvents:  {atOnce, withBody(readers.add)},

		wire.KindList:    {atOnce, listing.list},
		wire.KindInbox:   {atOnce, listing.inbox},
		wire.KindNew:     {saved, withBody(panes.new)},
		wire.KindSplit:   {saved, withBody(panes.split)},
		wire.KindFocus:   {saved, withBody(panes.focus)},
		wire.KindMove:    {saved, withBody(panes.move)},
		wire.KindClose:   {saved, withBody(panes.close)},
		wire.KindCapture: {atOnce, withBody(panes.capture)},

		wire.KindSplitSized:  {saved, withBody(panes.split)},
		wire.KindFocusToward: {saved, withBody(arranging.focusToward)},
		wire.KindLayout:      {saved, withBody(arranging.layout)},
		wire.KindRename:      {saved, withBody(arranging.rename)},
		wire.KindPopup:       {atOnce, withBody(popup{arranging, p.Popups}.open)},
		wire.KindRenumber:    {saved, withBody(arranging.renumber)},

		wire.KindSend:  {atOnce, withBody(typist.send)},
		wire.KindPress: {atOnce, withBody(typist.press)},
		wire.KindAsk:   {atOnce, withBody(typist.ask)},

		wire.KindResume:   {saved, withBody(sessions.resume)},
		wire.KindResumeAs: {saved, withBody(sessions.resumeAs)},
		wire.KindSpawn:    {saved, withBody(sessions.spawn)},
		wire.KindStop:     {saved, withBody(sessions.stop)},

		wire.KindCarried: {atOnce, withBody(conversations.carried)},
		wire.KindFork:    {saved, withBody(conversations.fork)},

		wire.KindImport:          {saved, withBody(layouts.importLayout)},
		wire.KindRestoreSnapshot: {saved, withBody(layouts.restore)},
		wire.KindSaveSnapshot:    {atOnce, withBody(layouts.save)}, // these two answer after their own write
		wire.KindDeleteSnapshot:  {atOnce, withBody(layouts.delete)},

		wire.KindOpenProject: {saved, withBody(folders.open)},
		wire.KindSaveProject: {saved, withBody(folders.save)},

		wire.KindNewTask:     {saved, withBody(worktrees.create)},
		wire.KindTaskSetUp:   {saved, withBody(worktrees.setUp)},
		wire.KindArchiveTask: {saved, withBody(worktrees.archive)},
		wire.KindRestoreTask: {saved, withBody(worktrees.restore)},
		wire.KindAskTask:     {atOnce, withBody(worktrees.ask)},

		wire.KindStatus:  {atOnce, server.status},
		wire.KindQuit:    {saved, server.quit},
		wire.KindRestart: {saved, withBody(server.restart)},
	}}
}

// Serve hands a request to Update. It runs on the request's own goroutine. Send
// gets the one answer, from any goroutine, and must not block; gone is closed
// when nobody waits for that any more. A wire.KindTyping may come first: Send must have written that when it returns.
func (a *API) Serve(message wire.Message, send func(wire.Message), gone <-chan struct{}) {
	r := &request{Message: message, names: a.names, send: send, gone: gone}
	if r.Kind == wire.KindHook || r.Kind == wire.KindRecord {
		r.session = a.events.prepare(message)
	}
	// A request that was refused has not been done, so its sender may ask the next server.
	a.loop.Offer(func() { a.dispatch(r) }, func() { send(wire.Message{Kind: wire.KindRestarting}) })
}

// DrainSpool takes in what hooks left while they could not reach the server. Call it outside Update.
func (a *API) DrainSpool() { a.events.drainSpool() }

func (a *API) dispatch(r *request) {
	route, known := a.routes[r.Kind]
	r.reply = func(reply wire.Reply) {
		if route.durability == atOnce {
			r.sendReply(reply)
		} else {
			a.held = append(a.held, heldReply{r, reply, route.durability})
		}
	}
	if known {
		route.handle(r)
	} else {
		r.fail(errors.New("the running server is older than this command; run `paneward restart`"))
	}
}

// heldReply is an answer that waits for the disk.
type heldReply struct {
	to         *request
	reply      wire.Reply
	durability durability
}

// send warns a command if what it did is not on disk after all.
func (h heldReply) send(saveError error) {
	if h.reply.Error == "" {
		h.reply.Notices = append(h.reply.Notices, store.Caveats(saveError)...)
	}
	h.to.sendReply(h.reply)
}

// Handle has the waiters look again after any change.
func (a *API) Handle(c change.Change) { a.waiters.handle(c) }

// Settle sends this Update's answers on their way, behind all that the Update has written.
func (a *API) Settle() {
	a.waiters.answer()
	a.readers.answer()
	if slices.ContainsFunc(a.held, func(h heldReply) bool { return h.durability == saved }) {
		a.autosave.Flush()
	}
	for _, h := range a.held {
		a.store.WhenWritten(h.send)
	}
	a.held = nil
}

// Finish answers the request that ended the server, now that it is all over.
func (a *API) Finish(saveError, err error) {
	for _, h := range a.held {
		if err != nil {
			h.reply = wire.Reply{Error: err.Error()}
		}
		h.send(saveError)
	}
}
