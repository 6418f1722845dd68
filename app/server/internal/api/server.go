package api

import (
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/wire"
)

// server serves the requests about the server itself. Finish sends the answer to one that ends it.
type server struct {
	store    *store.Store
	shutdown *shutdown.Shutdown
	about    func() wire.Server
}

func (s server) status(r *request) {
	about := s.about()
	if err := s.store.SaveError(); err != nil {
		about.Trouble = err.Error()
	}
	r.reply(wire.Reply{Server: about})
}

func (s server) quit(r *request) {
	s.shutdown.Stop(shutdown.Quit)
	r.reply(wire.Reply{})
}

func (s server) restart(r *request, build wire.Build) {
	r.finish(wire.Reply{}, s.shutdown.Restart(build.Path))
}
