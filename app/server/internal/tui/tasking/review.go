package tasking

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// reviews holds the comments that have not been sent, so that closing a review loses none.
type reviews struct {
	Dialogs
	comments map[string]dialog.Comments // by worktree
}

// review is one that is open.
type review struct {
	task     task.Task
	tree     string // the files that it shows
	since    bool
	siblings []task.Task
	box      *dialog.Review
}

func (rs *reviews) open(t *terminal.Terminal, which task.Task, since bool) {
	rs.openAfter(t, review{}, which, since)
}

// openAfter first notes that the user has seen an earlier review, if there was one.
func (rs *reviews) openAfter(t *terminal.Terminal, seen review, which task.Task, since bool) {
	rs.slowly(t, "There is no diff to show", func(files task.Store) (loop.Step, error) {
		if err := seen.mark(files); err != nil {
			return nil, err
		}
		siblings := make(chan []task.Task, 1)
		go func() { siblings <- files.Siblings(which) }()
		changes, err := files.Diff(which, since)
		if err != nil {
			return nil, err
		}
		diff, err := parse(changes.Patch)
		r := review{task: which, tree: changes.Tree, since: since, siblings: <-siblings}
		return func() {
			if rs.comments[which.Path] == nil {
				rs.comments[which.Path] = dialog.Comments{}
			}
			r.box = dialog.NewReview(t.Dialog.Env(), dialog.ReviewOf{Title: r.title(diff), Diff: diff, Comments: rs.comments[which.Path], Since: since,
				Siblings: slices.ContainsFunc(r.siblings, func(other task.Task) bool { return other.Path != which.Path }), Task: !which.IsMainCheckout()})
			rs.show(t, r)
		}, err
	})
}

func (r review) mark(files task.Store) error {
	if r.tree == "" {
		return nil
	}
	return files.MarkReviewed(r.task, r.tree)
}

func (r review) title(diff dialog.Diff) string {
	added, removed, against := 0, 0, "against "+r.task.Base
	for _, file := range diff.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	if r.since {
		against = "since the last review"
	}
	return fmt.Sprintf("Review %s · %s %s", r.task.Name, theme.LineCounts(added, removed), against)
}

func (rs *reviews) show(t *terminal.Terminal, r review) {
	t.Dialog.Open(r.box, func(intent dialog.Intent) {
		switch intent {
		case dialog.ToggleSince:
			rs.open(t, r.task, !r.since)
			return
		case dialog.NextSibling:
			rs.openAfter(t, r, r.sibling(+1), r.since)
			return
		case dialog.PreviousSibling:
			rs.openAfter(t, r, r.sibling(-1), r.since)
			return
		case dialog.SendComments:
			rs.send(t, r)
		case dialog.MergeTask:
			rs.askToMerge(t, r.task)
		case dialog.ArchiveTask:
			rs.askToArchive(t, r.task, "")
		}
		files := rs.Tasks.Files(nil)
		rs.Loop.Do(func() loop.Step {
			err := r.mark(files)
			return func() { t.Flash.WarnOf(err) }
		})
	})
}

func (r review) sibling(by int) task.Task {
	paths := make([]string, len(r.siblings))
	for i, each := range r.siblings {
		paths[i] = each.Path
	}
	if !slices.Contains(paths, r.task.Path) { // from the main checkout
		return r.siblings[0]
	}
	return r.siblings[slices.Index(paths, layout.Cycle(paths, r.task.Path, by))]
}

// send gives the comments back if the agent never gets them.
func (rs *reviews) send(t *terminal.Terminal, r review) {
	comments := rs.comments[r.task.Path]
	sent := maps.Clone(comments)
	pane, err := rs.Tasks.Ask(r.task, promptOf(sent), func(outcome loop.Result) {
		if outcome.Err != nil {
			maps.Copy(comments, sent)
		}
	})
	if err != nil {
		t.Flash.WarnOf(err)
		rs.show(t, r)
		return
	}
	clear(comments)
	rs.Viewers.Focus(t.Viewer, pane)
}
