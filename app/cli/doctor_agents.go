package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/theme"
)

func (e *env) checkAgents(d *diagnosis) {
	for _, mistake := range hooks.LoadManifests() {
		d.add("manifest", failure, mistake.Error(), "mend the file; until then it counts for nothing")
	}
	host := e.bareHost()
	for _, agent := range hooks.All() {
		described := host.Describe(agent)
		switch setup, err := host.Status(agent); {
		case !described.Installed:
			d.add(agent.Name, fine, "not installed", "")
		case err != nil:
			d.add(agent.Name, warning, err.Error(), "mend that file, then run `paneward hooks status`")
		case setup.Installed:
			d.add(agent.Name, fine, "protected by hooks in "+theme.ShortPath(setup.Path, e.home), "")
		case setup.Automatic:
			d.add(agent.Name, fine, "protected in panes, with no set-up", "")
		case agent.HasHooks():
			d.add(agent.Name, warning, "installed, but not protected", "run `paneward hooks install "+agent.Name+"`")
		default:
			d.add(agent.Name, warning, "installed, but it does not tell its id", "add [live] or [hooks] to a manifest of it, if it has a way")
		}
	}
	if d.ServerPID == 0 {
		return
	}
	listing, _ := e.server.List() // the server has had its own check
	for _, p := range panesOf(listing) {
		if p.Agent != nil && !p.Agent.Protected {
			d.add(p.ID, warning, hooks.Title(p.Agent.Kind)+" runs there, but is not protected", "run `paneward doctor "+p.ID+"`, or `paneward focus "+p.ID+"` for its banner")
		}
	}
}

func panesOf(listing wire.Listing) (panes []wire.ListedPane) {
	for _, w := range listing.Workspaces {
		panes = append(panes, w.Panes...)
	}
	return append(panes, listing.Dock...)
}

// checkPane says of each program in a pane why it is or is not an agent.
func (e *env) checkPane(d *diagnosis, pane string) error {
	listing, err := e.server.List()
	if err != nil {
		return err
	}
	panes := panesOf(listing)
	at := slices.IndexFunc(panes, func(p wire.ListedPane) bool { return p.ID == pane || p.Name == pane && pane != "" })
	if at < 0 {
		return fmt.Errorf("there is no pane %q; `paneward ls` lists them", pane)
	}
	p := panes[at]
	for _, mistake := range hooks.LoadManifests() {
		d.add("manifest", warning, mistake.Error(), "mend the file; until then it counts for nothing")
	}
	for _, v := range e.host().Explain(p.PID) {
		status := fine
		if v.Remedy != "" {
			status = warning
		}
		d.add(fmt.Sprint("pid ", v.PID), status, theme.ShortPath(v.Program, e.home)+" "+v.Detail, v.Remedy)
	}
	if p.Agent == nil {
		d.add(p.ID, fine, "carries no session", "")
	} else {
		d.add(p.ID, fine, fmt.Sprintf("carries %s %s, which is %s", p.Agent.Kind, cmp.Or(p.Agent.SessionID, "with no id yet"), p.Agent.State), "")
	}
	return nil
}
