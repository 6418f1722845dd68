package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

// choices lists what an argument may be, given those before it. What cannot be
// read just now, such as panes with no server, gives none.
type choices func(e *env, before []string) []cobra.Completion

func (c choices) complete(_ *cobra.Command, before []string, _ string) (found []cobra.Completion, _ cobra.ShellCompDirective) {
	if e, err := newEnv(); err == nil {
		found = c(e, before)
	}
	return found, cobra.ShellCompDirectiveNoFileComp
}

// completing gives a command the choices for each of its arguments in turn.
func completing(cmd *cobra.Command, each ...choices) *cobra.Command {
	cmd.ValidArgsFunction = choices(func(e *env, before []string) []cobra.Completion {
		if len(before) >= len(each) {
			return nil
		}
		return each[len(before)](e, before)
	}).complete
	return cmd
}

func completeFlag(cmd *cobra.Command, flag string, c choices) {
	_ = cmd.RegisterFlagCompletionFunc(flag, c.complete) // fails only for a flag that is not defined
}

func choice(word, about string) cobra.Completion {
	return cobra.CompletionWithDesc(theme.Plain(word), theme.Plain(about))
}

func anyAgent(*env, []string) (found []cobra.Completion) {
	for _, agent := range hooks.All() {
		found = append(found, choice(agent.Name, agent.Title))
	}
	return found
}

func anyPane(e *env, _ []string) (found []cobra.Completion) {
	listing, _ := e.server.List()
	for _, w := range listing.Workspaces {
		for _, p := range w.Panes {
			found = append(found, choice(p.ID, w.Name))
			if p.Name != "" {
				found = append(found, choice(p.Name, p.ID))
			}
		}
	}
	for _, p := range listing.Dock {
		found = append(found, choice(p.ID, "Dock"))
	}
	return found
}

func anyWorkspace(e *env, _ []string) (found []cobra.Completion) {
	listing, _ := e.server.List()
	for _, w := range listing.Workspaces {
		found = append(found, choice(w.ID, w.Name))
	}
	return append(found, choice(restore.DockID, "Dock"))
}

func anyPaneOrWorkspace(e *env, _ []string) []cobra.Completion {
	return append(anyPane(e, nil), anyWorkspace(e, nil)...)
}

// anySession offers what can be resumed of the agent named before it.
func anySession(e *env, before []string) (found []cobra.Completion) {
	sessions, _ := e.sessions()
	for _, s := range sessions {
		if s.Agent == before[0] && s.Resumable && s.Phase != journal.Live {
			found = append(found, choice(s.ID, theme.ShortPath(s.Launch.Dir, e.home)))
		}
	}
	return found
}

func anyName(e *env, _ []string) (found []cobra.Completion) {
	sessions, _ := e.sessions()
	met := map[string]bool{"": true}
	for _, s := range sessions {
		if !met[s.Name.Label] {
			met[s.Name.Label] = true
			found = append(found, choice(s.Name.Label, string(s.Phase)))
		}
	}
	return found
}

func anySnapshot(e *env, _ []string) (found []cobra.Completion) {
	_ = e.read(func(store *journal.Store) error {
		entries, err := snapshot.NewStore(store).List()
		for _, s := range entries {
			found = append(found, choice(cmp.Or(s.Name, s.ID), theme.Count(s.Panes, "pane")))
		}
		return err
	})
	return found
}
