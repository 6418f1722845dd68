package api

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/wire"
)

// sessions serves the requests that resume a session, by pane or by name.
type sessions struct {
	resumes *recovery.Resumes
	named   *named.Names
}

func (ss sessions) resume(r *request, t wire.Target) {
	r.withPane(t.Pane, func(p *mux.Pane) { ss.resumes.Request(p, loop.Script, r.answer) })
}

func (ss sessions) resumeAs(r *request, as wire.Resume) {
	r.withPane(as.Pane, func(p *mux.Pane) {
		ss.resumes.RequestWith(p, recovery.Override{Dir: as.Dir, Anyway: as.Anyway}, loop.Script, r.answer)
	})
}

func (ss sessions) spawn(r *request, s wire.Spawn) {
	ss.named.Spawn(named.Request{SpawnRequest: s.SpawnRequest, Dir: s.Dir, Args: s.Args, Env: s.Env}, r.answer)
}

func (ss sessions) stop(r *request, s wire.Stop) { ss.named.Stop(s.Name, s.Done, r.answer) }
