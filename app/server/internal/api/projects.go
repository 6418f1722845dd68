package api

import (
	"cmp"
	"errors"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/projects"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
)

// folders serves the requests about projects.
type folders struct {
	layout   *layout.Layout
	viewers  *viewers.Viewers
	projects *projects.Projects
}

func (f folders) open(r *request, which wire.OpenProject) {
	f.projects.Open(which.Dir, which.Env, func(result loop.Result) {
		if result.Question != nil { // the command asks its own user
			r.reply(wire.Reply{Unapproved: true})
			return
		}
		f.viewers.Focus(f.viewers.Latest(), result.Pane)
		r.answer(result)
	})
}

func (f folders) save(r *request, which wire.SaveProject) {
	w := f.layout.Home(which.Pane)
	if w == nil || w.Kind() != layout.Normal {
		w = f.layout.Current()
	}
	if w == nil {
		r.fail(errors.New("there is no workspace to save; run paneward first"))
		return
	}
	f.projects.Save(w, cmp.Or(which.Dir, w.Project(), which.Cwd), which.Replace, func(path string, notices []string, err error) {
		r.finish(wire.Reply{ID: path, Notices: notices}, err)
	})
}
