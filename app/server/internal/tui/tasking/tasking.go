// Package tasking is the dialogs of tasks: starting one, reviewing it, merging it, and putting it away or getting it back.
package tasking

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// Dialogs has no state of its own.
type Dialogs struct {
	Loop    *loop.Loop
	Viewers *viewers.Viewers
	Mux     *mux.Mux
	Tasks   *tasks.Tasks
	Labels  labels.Labels
}

// Handlers gives the actions their behaviour.
func (d Dialogs) Handlers() map[action.Name]func(*terminal.Terminal) {
	reviews := &reviews{Dialogs: d, comments: map[string]dialog.Comments{}}
	return map[action.Name]func(*terminal.Terminal){
		action.NewTask:     d.onFocused(d.askForNew),
		action.Tasks:       d.choose,
		action.Review:      d.onFocused(func(t *terminal.Terminal, which task.Task) { reviews.open(t, which, false) }),
		action.MergeTask:   d.onFocused(d.askToMerge),
		action.ArchiveTask: d.onFocused(func(t *terminal.Terminal, which task.Task) { d.askToArchive(t, which, "") }),
	}
}

// slowly runs work outside Update, and then its step unless the terminal has gone. Its error gets a dialog, as git's are too long for a line.
func (d Dialogs) slowly(t *terminal.Terminal, failed string, work func(task.Store) (loop.Step, error)) {
	files := d.Tasks.Files(nil)
	t.AwaitDialog()
	d.Loop.Do(func() loop.Step {
		next, err := work(files)
		return func() {
			switch {
			case !t.Attached():
			case err != nil:
				t.Flash.Clear()
				t.Dialog.Message(failed, err.Error())
			default:
				next()
			}
		}
	})
}

// onFocused is the handler that acts on the task, or the main checkout, that the focused pane is in.
func (d Dialogs) onFocused(act func(*terminal.Terminal, task.Task)) func(*terminal.Terminal) {
	return func(t *terminal.Terminal) {
		findDir := d.Mux.DirFinder(d.Mux.Pane(t.Focused()))
		d.slowly(t, "There is no repository here", func(files task.Store) (loop.Step, error) {
			which, err := files.Of(findDir())
			return func() { act(t, which) }, err
		})
	}
}

func (d Dialogs) askForNew(t *terminal.Terminal, from task.Task) {
	title := "New task in " + filepath.Base(from.Repo) + ", from " + cmp.Or(from.Branch, "its detached HEAD")
	env := d.Tasks.Environ(nil)
	d.slowly(t, "The agents cannot be listed", func(task.Store) (loop.Step, error) {
		agents := labels.InstalledFirst(env)
		return func() { d.openForm(t, dialog.NewNewTask(t.Dialog.Env(), title, agents), from.Path) }, nil
	})
}

// openForm opens the form again if no task was made, so that the prompt is not lost.
func (d Dialogs) openForm(t *terminal.Terminal, form *dialog.NewTask, from string) {
	t.Dialog.Open(form, terminal.On(func(wanted dialog.TaskRequested) {
		t.Flash.Say("Starting " + wanted.Name + "…")
		request := tasks.Request{Name: wanted.Name, Prompt: wanted.Prompt, Agents: wanted.Agents, Dir: from}
		d.Tasks.Create(request, func(panes []string, r loop.Result) {
			if !t.Attached() {
				return
			}
			t.Flash.Clear()
			if len(panes) == 0 && r.Err != nil {
				form.SetProblem(r.Err.Error())
				d.openForm(t, form, from)
				return
			}
			if len(panes) > 0 {
				d.Viewers.Focus(t.Viewer, panes[0])
			}
			t.Answer(r)
		})
	}))
}

// choose lists the tasks, to go to one or bring it back.
func (d Dialogs) choose(t *terminal.Terminal) {
	var dirs []string
	for _, p := range d.Mux.Panes() {
		dirs = append(dirs, p.Checkout().Repository)
	}
	d.slowly(t, "The tasks cannot be listed", func(files task.Store) (loop.Step, error) {
		all, err := files.All(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })...)
		var choices []dialog.Choice
		for _, each := range slices.Backward(all) {
			choice := dialog.Choice{ID: each.Path, Label: each.Name, Detail: filepath.Base(each.Repo)}
			if each.Archived() {
				choice.Detail += ", archived"
			}
			choices = append(choices, choice)
		}
		return func() {
			if t.Flash.WarnOf(err); len(choices) == 0 && err == nil {
				t.Flash.Say("There is no task yet")
			} else if len(choices) > 0 {
				t.Dialog.Choose("Tasks", choices, func(path string) { d.Restore(t, path) })
			}
		}, nil
	})
}

// Restore goes to the task with that worktree, and brings it back first if need be.
func (d Dialogs) Restore(t *terminal.Terminal, worktree string) {
	const failed = "The task was not restored"
	t.Flash.Say("Opening " + filepath.Base(worktree) + "…")
	d.slowly(t, failed, func(files task.Store) (loop.Step, error) {
		which, err := files.WithPath(worktree)
		return func() {
			d.Tasks.Restore(which, nil, func(r loop.Result) {
				switch t.Flash.Clear(); {
				case !t.Attached():
				case r.Err != nil:
					t.Dialog.Message(failed, r.Err.Error())
				case len(r.Notices) > 0:
					t.Dialog.Message(which.Name+" is back", strings.Join(r.Notices, "\n\n"))
					fallthrough
				default:
					d.Viewers.Focus(t.Viewer, r.Pane)
				}
			})
		}, err
	})
}

// askToArchive lists what would not be kept, below some news.
func (d Dialogs) askToArchive(t *terminal.Terminal, which task.Task, news string) {
	const failed = "The task was not archived"
	d.slowly(t, failed, func(files task.Store) (loop.Step, error) {
		bulky, err := files.Bulky(which)
		return func() {
			text := fmt.Sprintf("%sThis ends %s, saves the folder and removes it.", news, theme.Count(len(d.Tasks.Panes(which)), "pane"))
			if key := d.Labels.Chord(action.Reopen); key != "" {
				text += " " + key + " brings it all back."
			}
			var omit []string
			for i, folder := range bulky {
				if i == 0 {
					text += "\n\nThese are ignored by git and large, and are not kept:"
				}
				text, omit = text+"\n  "+folder.String(), append(omit, folder.Path)
			}
			t.Dialog.Confirm("Archive "+which.Name+"?", text, func() {
				t.Flash.Say("Archiving " + which.Name + "…")
				d.Tasks.Archive(which, omit, nil, func(r loop.Result) {
					if r.Err == nil {
						t.Flash.Say("Archived " + which.Name)
					} else if t.Flash.Clear(); t.Attached() {
						t.Dialog.Message(failed, r.Err.Error())
					}
				})
			})
		}, cmp.Or(which.RefuseMainCheckout(), err)
	})
}
