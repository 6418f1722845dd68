package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// Setup is how an agent's hooks stand.
type Setup struct {
	Agent string `json:"agent"`
	// Path is the file that install edits.
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	// Automatic means that panes capture this agent without it.
	Automatic bool `json:"automatic"`
	// Changed means that this call wrote something.
	Changed bool `json:"-"`
	// Note says what installing gives, or what is left for the user to do.
	Note string `json:"note,omitempty"`
}

// wiring is the file that holds an agent's hooks, and how to edit it.
type wiring struct {
	path   string
	editor editor
}

// HasHooks reports whether there are any to install.
func (a *Agent) HasHooks() bool { return len(a.spec.Hooks.File) > 0 }

// automatic reports whether panes capture the agent with none installed.
func (a *Agent) automatic() bool {
	_, plugs := a.plugin()
	return plugs || a.followed()
}

func (h Host) wiring(a *Agent, env vars) wiring {
	w := wiring{path: a.placed(a.spec.Hooks.File, h.Home, env)}
	if code, ok := a.dialect.(installer); ok {
		w.editor = code.editor(h, a)
		return w
	}
	hooks := h.jsonHooks(a)
	hooks.ours = strings.HasPrefix(filepath.Base(w.path), "paneward.")
	w.editor = hooks
	return w
}

// editor changes a file's text. Nil text is a file that doesn't exist. Each
// method returns its input unchanged if there is nothing to do.
type editor interface {
	add(text []byte) ([]byte, error)
	remove(text []byte) ([]byte, error)
}

// Install adds paneward's hooks to the agent's own config. Like Uninstall, it
// is idempotent and atomic, and changes nothing else of the file.
func (h Host) Install(a *Agent) (Setup, error) { return h.edit(a, editor.add) }

// Uninstall removes them.
func (h Host) Uninstall(a *Agent) (Setup, error) { return h.edit(a, editor.remove) }

// Status reports whether they are there.
func (h Host) Status(a *Agent) (Setup, error) {
	return h.edit(a, func(_ editor, text []byte) ([]byte, error) { return text, nil })
}

func (h Host) edit(a *Agent, change func(editor, []byte) ([]byte, error)) (Setup, error) {
	if !a.HasHooks() {
		return Setup{Agent: a.Name, Automatic: a.automatic()}, nil
	}
	w := h.wiring(a, parseVars(h.Env))
	setup := Setup{Agent: a.Name, Path: w.path, Automatic: a.automatic(), Note: a.spec.Hooks.Note}
	before, err := w.read()
	if err != nil {
		return setup, w.blocked("read", err)
	}
	after, err := change(w.editor, before)
	if err != nil {
		return setup, w.refuse(err)
	}
	if !bytes.Equal(before, after) {
		if err := replaceFile(w.path, after); err != nil {
			return setup, w.blocked("written", err)
		}
		setup.Changed = true
	}
	setup.Installed, err = w.installed()
	return setup, err
}

func (w wiring) read() ([]byte, error) {
	text, err := readSettings(w.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

func (w wiring) installed() (bool, error) {
	text, err := w.read()
	if text == nil || err != nil {
		return false, err
	}
	complete, err := w.editor.add(text)
	if err != nil {
		return false, w.refuse(err)
	}
	return bytes.Equal(text, complete), nil
}

func (w wiring) refuse(cause error) error {
	return fmt.Errorf("%s was left alone: %w; mend the file and try again", w.path, cause)
}

// blocked names the real file in place of the draft that the error may be about.
func (w wiring) blocked(verb string, cause error) error {
	return fmt.Errorf("%s cannot be %s: %w; check the file and its folder, and try again", linkTarget(w.path), verb, withoutPath(cause))
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// replaceFile swaps in new text at once, or deletes the file if text is nil. It
// writes through symlinks and keeps the mode.
func replaceFile(path string, text []byte) error {
	if text == nil {
		return os.Remove(path)
	}
	path = linkTarget(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".paneward-*")
	if err != nil {
		return err
	}
	return posix.Replace(path, draft.Name(), func(string) error {
		_, err := draft.Write(text)
		if old, missing := os.Stat(path); missing == nil {
			err = errors.Join(err, draft.Chmod(old.Mode().Perm()))
		}
		return errors.Join(err, draft.Close())
	})
}

// linkTarget follows symlinks, even to a file that doesn't exist yet.
func linkTarget(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = absolute(resolved(filepath.Dir(path)), target)
	}
	return path
}
