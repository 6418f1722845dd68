package task

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/internal/git"
)

const (
	longestName = 100 // bytes
	mostAtOnce  = 10
)

// Request asks for tasks that all start alike.
type Request struct {
	Name string
	// Count above 1 gives NAME-1, NAME-2 and so on.
	Count int
	// Base is a revision. If it is empty, it is what From has checked out.
	Base string
	// From is the checkout that the user is in, and Copy the untracked files to take from there.
	From git.Checkout
	Copy []string
}

// Create makes a branch and a worktree for each task. All that can be checked is checked before the first is made.
func (s Store) Create(r Request) (made []Task, err error) {
	tasks, exist, err := plan(r)
	if err == nil {
		err = s.reserve(tasks, exist)
	}
	if err != nil {
		return nil, err
	}
	for i, t := range tasks {
		err := s.work(t, func(t *Task) error {
			_, err := s.mend(t)
			tasks[i] = *t
			return err
		})
		if err != nil {
			return tasks[:i], s.giveUp(tasks[i:], err)
		}
	}
	return tasks, nil
}

// plan also says which of the tasks' branches exist.
func plan(r Request) (tasks []Task, exist map[string]bool, err error) {
	switch {
	case r.Name == "" || len(r.Name) > longestName:
		return nil, nil, fmt.Errorf("a task needs a name of up to %d bytes, such as fix-rounding", longestName)
	case r.Count > mostAtOnce:
		return nil, nil, fmt.Errorf("at most %d agents can start on one task", mostAtOnce)
	}
	names, family := []string{r.Name}, ""
	if r.Count > 1 {
		names, family = nil, r.Name
		for n := range r.Count {
			names = append(names, fmt.Sprintf("%s-%d", r.Name, n+1))
		}
	}
	// In a small repository, starting git is most of the time.
	var asked sync.WaitGroup
	var badName, unknown error
	asked.Go(func() { badName = r.From.CheckBranchName(r.Name) })
	asked.Go(func() { exist, unknown = branchesAmong(r.From, names) })
	model, err := withBase(r)
	asked.Wait()
	if err := cmp.Or(checkStorable(r.Name, r.From.Root, r.From.CommonDir), badName, err, unknown); err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		t := model
		t.Name, t.Branch, t.Family = name, name, family
		tasks = append(tasks, t)
	}
	return tasks, exist, nil
}

func branchesAmong(c git.Checkout, names []string) (map[string]bool, error) {
	exist := map[string]bool{}
	for _, name := range names {
		tip, err := c.Tip(name)
		if err != nil {
			return nil, err
		}
		exist[name] = tip != ""
	}
	return exist, nil
}

func taken(name string) error {
	return fmt.Errorf("the name %s is taken by a branch or a task of this repository; choose another, or if it is a task, `paneward task restore %[1]s` goes back to it", name)
}

// withBase returns what all the tasks of a request have in common.
func withBase(r Request) (Task, error) {
	t := Task{Repo: repoOf(r.From), CommonDir: r.From.CommonDir, Created: time.Now(), Step: creating, Seed: seed{From: r.From.Root, Copy: r.Copy}}
	current, head, err := r.From.Head()
	if t.BaseCommit = head; err == nil && r.Base != "" {
		t.BaseCommit, err = r.From.Commit(r.Base)
	}
	switch {
	case err != nil:
		return Task{}, err
	case t.BaseCommit == "" && r.Base == "":
		return Task{}, fmt.Errorf("%s has no commit to start from; make a first one with `git commit`", r.From.Root)
	case t.BaseCommit == "":
		return Task{}, fmt.Errorf("there is no branch, tag or commit %q to start from", r.Base)
	}
	t.Base, t.Into = cmp.Or(r.Base, current, t.BaseCommit), current
	if r.Base == "" {
		return t, nil
	}
	if strings.HasPrefix(r.Base, "HEAD") || strings.HasPrefix(r.Base, "@") { // in the worktree it would mean another commit
		t.Base = t.BaseCommit
	}
	_, afterRemote, _ := strings.Cut(r.Base, "/") // a task from origin/main goes into main
	for _, branch := range []string{r.Base, afterRemote} {
		if r.From.CheckBranchName(branch) != nil {
			continue
		}
		if tip, err := r.From.Tip(branch); tip != "" || err != nil {
			t.Into = branch
			return t, err
		}
	}
	return t, nil
}

// reserve gives each task its folder, its ports and its record.
func (s Store) reserve(tasks []Task, exist map[string]bool) error {
	unlock, err := lock(s.records(), 0)
	if err != nil {
		return err
	}
	defer unlock()
	others, _ := s.Recorded() // a damaged record still keeps its folder from being reused
	for i, t := range tasks {
		at := slices.IndexFunc(others, func(other Task) bool { return other.CommonDir == t.CommonDir && other.Name == t.Name })
		if at >= 0 && others[at].Step == creating { // the same command again, after a kill
			tasks[i] = others[at]
		} else if at >= 0 || exist[t.Branch] {
			return taken(t.Name)
		}
	}
	parent := filepath.Join(s.dir, "worktrees", strings.TrimSuffix(filepath.Base(tasks[0].Repo), ".git"))
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return err
	}
	for i := range tasks {
		t := &tasks[i]
		if t.Path != "" {
			continue
		}
		t.Path = unused(filepath.Join(parent, strings.ReplaceAll(t.Name, "/", "-")), func(path string) bool {
			return exists(path) || exists(filepath.Join(s.folder(path), recordFile))
		})
		t.Port, err = freePorts(others)
		if err := errors.Join(err, checkStorable(t.Path)); err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(s.folder(t.Path), 0o700), s.save(*t)); err != nil {
			return err
		}
		others = append(others, *t)
	}
	return nil
}

// giveUp forgets the tasks that have got no branch. The first may have, and then keeps its record.
func (s Store) giveUp(tasks []Task, why error) error {
	for _, t := range tasks {
		if tip, err := s.repository(t).Tip(t.Branch); tip == "" && err == nil && t.Archive.File == "" {
			why = errors.Join(why, os.RemoveAll(s.folder(t.Path)))
		} else {
			why = fmt.Errorf("%w\nonce that is put right, `paneward task restore %s` finishes the task", why, t.Name)
		}
	}
	return why
}

// mend gives a task that is not archived its worktree, if that is not whole: it is
// new, or its making was cut short, or another tool has removed it.
func (s Store) mend(t *Task) (notice string, err error) {
	if t.Step == open && hasCheckout(t.Path) {
		return "", nil
	}
	if !exists(t.CommonDir) {
		return "", fmt.Errorf("the repository of task %s is no longer in %s; move it back", t.Name, t.Repo)
	}
	if t.Step == open {
		notice = "the folder of task " + t.Name + " had been removed, so it has only what git still knew"
		if err := s.setStep(t, creating); err != nil {
			return "", err
		}
	}
	gitDirs, err := git.RecordsOf(t.CommonDir, t.Path)
	switch {
	case err != nil:
	case len(gitDirs) > 0 && exists(filepath.Join(gitDirs[0], "index")):
		err = s.fillIn(*t, gitDirs[0])
	default:
		err = s.checkOut(*t, gitDirs)
	}
	if err == nil {
		err = t.Seed.copyTo(t.Path, s.env)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make the worktree of task %s: %w", t.Name, err)
	}
	return notice, s.setStep(t, open)
}

// checkOut first clears away what `git worktree add` had begun, if it was killed before it had written its index.
func (s Store) checkOut(t Task, begun []string) error {
	for _, gitDir := range begun {
		if err := os.Remove(filepath.Join(t.Path, ".git")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.RemoveAll(gitDir); err != nil {
			return err
		}
	}
	if _, err := setAside(t.Path); err != nil {
		return err
	}
	repo, start := s.repository(t), cmp.Or(t.Branch, t.BaseCommit)
	if t.Branch != "" {
		if refused := repo.NewBranch(t.Branch, t.BaseCommit); refused != nil { // it is there already, unless the task is new
			tip, tipErr := repo.Tip(t.Branch)
			elsewhere, err := repo.CheckedOutIn(t.Branch)
			switch err := errors.Join(tipErr, err); {
			case tip == "" || err != nil:
				return cmp.Or(err, refused)
			case elsewhere != "": // as after `git worktree move`
				start = tip
			}
		}
	}
	return git.In(t.Repo, s.env).AddWorktree(t.Path, start)
}

func (s Store) fillIn(t Task, gitDir string) error {
	if err := errors.Join(os.MkdirAll(t.Path, 0o777), git.SetPointer(t.Path, gitDir)); err != nil {
		return err
	}
	c, err := git.Open(t.Path, s.env)
	if err != nil {
		return err
	}
	return c.FillIn()
}

// setAside makes way for a worktree. What is in its place, such as a log that a stray process has written, is moved next to it.
func setAside(path string) (notice string, err error) {
	if !exists(path) || syscall.Rmdir(path) == nil { // it was empty
		return "", nil
	}
	aside := leftoverOf(path)
	return "what was at " + path + " is now in " + aside, os.Rename(path, aside)
}

func leftoverOf(path string) string { return unused(path+".leftover", exists) }
