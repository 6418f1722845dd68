package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"syscall"

	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/snapshot"
)

const recordFile = "task.json"

// Store is the tasks of one user. They are data and not state, since an archive may be
// the only copy of someone's work. Its methods do I/O, and any process may call them.
type Store struct {
	dir string
	env []string // for git
}

// NewStore finds a user's store. It does no I/O.
func NewStore(home string, env []string) Store {
	data := posix.Getenv(env, "XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		data = filepath.Join("/", home, ".local", "share")
	}
	return Store{filepath.Join(data, "paneward"), env}
}

// With returns the same store, for running git in another environment.
func (s Store) With(env []string) Store { return Store{s.dir, env} }

func (s Store) records() string { return filepath.Join(s.dir, "tasks") }

// folder holds the record, the layout and the archives of the task at a path.
func (s Store) folder(path string) string {
	return filepath.Join(s.records(), filepath.Base(path)+"-"+id(path))
}

// At returns the recorded task with that worktree, or fs.ErrNotExist.
func (s Store) At(path string) (Task, error) {
	return read[Task](filepath.Join(s.folder(path), recordFile))
}

// Recorded lists the tasks that paneward has made or worked on, the oldest first. The error names those that it could not read.
func (s Store) Recorded() (tasks []Task, err error) {
	folders, err := os.ReadDir(s.records())
	problems := []error{err}
	for _, folder := range folders {
		t, err := read[Task](filepath.Join(s.records(), folder.Name(), recordFile))
		if err == nil {
			tasks = append(tasks, t)
		}
		problems = append(problems, err)
	}
	sort.Slice(tasks, func(i, j int) bool {
		return cmp.Or(tasks[i].Created.Compare(tasks[j].Created), cmp.Compare(tasks[i].Port, tasks[j].Port)) < 0
	})
	return tasks, errors.Join(slices.DeleteFunc(problems, func(err error) bool {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) // no task yet, or a stray file
	})...)
}

func (s Store) save(t Task) error { return write(filepath.Join(s.folder(t.Path), recordFile), t) }

func read[T Task | snapshot.Layout | Start](file string) (value T, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, fmt.Errorf("%s is damaged (%w); mend it or move it away", file, err)
	}
	return value, nil
}

func write[T Task | snapshot.Layout | Start](file string, value T) error {
	text, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".draft-")
	if err != nil {
		return err
	}
	return posix.Replace(file, draft.Name(), func(string) error {
		_, err := draft.Write(append(text, '\n'))
		return errors.Join(err, draft.Close())
	})
}

// lock makes a folder if need be, and holds it until unlock is called or the process dies.
func lock(dir string, flags int) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|flags); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return func() {
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_UN) // a git that is just being forked has a copy of the descriptor
		_ = folder.Close()
	}, nil
}

// work gives one operation a task to itself, as it stands once any step that a kill cut short is
// finished. A worktree that something else made gets its record here.
func (s Store) work(t Task, operate func(*Task) error) error {
	if err := t.RefuseMainCheckout(); err != nil {
		return err
	}
	unlock, err := lock(s.folder(t.Path), syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return t.Busy()
	} else if err != nil {
		return err
	}
	defer unlock()
	now, err := s.At(t.Path)
	if errors.Is(err, fs.ErrNotExist) {
		now, err = s.adopt(t)
	}
	if err == nil {
		err = s.settle(&now)
	}
	if err != nil {
		return err
	}
	return operate(&now)
}

func (s Store) setStep(t *Task, to step) error {
	t.Step = to
	return s.save(*t)
}

func (s Store) settle(t *Task) error {
	switch {
	case t.Step != archiving && t.Step != restoring:
		return nil
	case !t.Archived():
		return s.setStep(t, open)
	case t.Step == archiving:
		if err := s.sweep(*t); err != nil {
			return err
		}
	}
	return s.setStep(t, archived)
}

// Settle finishes the archives that a kill has cut short, so that their folders do not linger.
func (s Store) Settle() error {
	tasks, err := s.Recorded()
	for _, t := range tasks {
		if t.Step == archiving {
			err = errors.Join(err, s.work(t, func(*Task) error { return nil }))
		}
	}
	return err
}
