package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/theme"
)

// foundSession is one entry of `search --json`.
type foundSession struct {
	listedSession
	Snippet string `json:"snippet"`
	Branch  string `json:"branch"`
}

func searchCommand() *cobra.Command {
	var request search.Request
	var noWait, asJSON bool
	cmd := command("search QUERY [--agent A] [--cwd D] [--limit N] [--no-wait] [--json]", "Find conversations by what was said in them", cobra.ArbitraryArgs,
		func(e *env, args []string) error {
			typed := strings.Join(args, " ")
			request.Query = words.Parse(typed)
			if err := checkSearch(&request); err != nil {
				return err
			}
			found, err := e.search(typed, request, noWait)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(e, found)
			}
			return e.printFound(found, request.Query)
		})
	cmd.Long = "Searches the prompts, replies, commands, file paths, titles, branches and folders of\n" +
		"every agent's conversations, those from before paneward too. Each word of QUERY must\n" +
		"start a word somewhere in a conversation, and \"double quotes\" make a phrase.\n" +
		"The first search builds an index, and waits for that."
	cmd.Flags().StringVar(&request.Agent, "agent", "", "only this agent's conversations")
	cmd.Flags().StringVar(&request.Dir, "cwd", "", "only those in this folder or below it")
	cmd.Flags().IntVar(&request.Limit, "limit", 20, "the most to list")
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "while the index is being built, search what it has so far")
	completeFlag(cmd, "agent", anyAgent)
	return jsonFlag(cmd, &asJSON)
}

// checkSearch also makes the folder absolute. It need not exist any more.
func checkSearch(r *search.Request) (err error) {
	switch _, unknown := hooks.Lookup(r.Agent); {
	case len(r.Query) == 0:
		return usage("missing QUERY")
	case r.Limit < 1:
		return usage("--limit must be 1 or more")
	case r.Agent != "" && unknown != nil:
		return exit{2, unknown}
	case r.Dir == "":
		return nil
	}
	r.Dir, err = filepath.Abs(r.Dir)
	if resolved, err := filepath.EvalSymlinks(r.Dir); err == nil { // agents record the real path
		r.Dir = resolved
	}
	return err
}

// withStates adds what the journal knows.
func withStates(store *journal.Store, hits []search.Hit) ([]foundSession, error) {
	known, err := store.OverlayOf(search.Keys(hits), survey.Alive)
	found := make([]foundSession, len(hits))
	for i, hit := range hits {
		s, recorded := known[hit.Key]
		if s = s.Observed(survey.Alive); !recorded {
			s = hit.Unrecorded()
		}
		found[i] = foundSession{listedSession{hit.Agent, hit.ID, s.Phase, true, s.Launch.Dir, s.Pane, s.Name.Label, s.Name.Team,
			hit.Title, hit.LastActive.Truncate(time.Second)}, hit.Snippet, hit.Branch}
	}
	return found, err
}

// printFound gives each conversation three lines: what it is, what matched, and what to give other commands.
func (e *env) printFound(found []foundSession, q words.Query) error {
	if len(found) == 0 {
		printNotices([]string{"no conversation matches"})
		return nil
	}
	th, width := &theme.Theme{}, 200
	if cols, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && cols > 0 {
		th, width = theme.New(theme.Options{NoColor: os.Getenv("NO_COLOR") != ""}), cols
	}
	var text strings.Builder
	for i, s := range found {
		if i > 0 {
			text.WriteString("\n")
		}
		about := []string{s.Agent + " " + theme.Plain(s.SessionID), string(s.State), theme.Age(time.Now(), s.LastActive), theme.ShortPath(s.Cwd, e.home)}
		snippet := theme.Plain(s.Snippet)
		text.WriteString(th.Title.Render(theme.Truncate(theme.Plain(s.Title), width)) + "\n")
		text.WriteString("  " + theme.Truncate(th.Highlight(snippet, q.Spans(snippet), th.Text), width-2) + "\n")
		text.WriteString("  " + th.Muted.Render(strings.Join(about, " · ")) + "\n")
	}
	_, err := io.WriteString(e.out, text.String())
	return err
}
