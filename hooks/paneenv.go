package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/paneward/paneward/pane/posix"
)

// givenVar lists the variables that PaneEnv has set, so that a hook can tell them from the user's without reading every manifest.
const givenVar = "PANEWARD_GIVEN"

// PaneEnv writes the plugins under the state folder and returns env with the variables
// that load them, less those that mark an agent's child: an agent that sees its own may not record
// its session. On error the environment is still usable. Some of the values are empty, and must stay set.
func (h Host) PaneEnv(env []string) ([]string, error) {
	if !posix.IsDir(filepath.Join(h.StateDir, "plugins")) {
		h.writePlugins(env)
	}
	var errs []error
	before := env
	for _, a := range All() {
		env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return a.spec.Variables.Marks.Has(varName(entry)) })
		for _, entry := range a.spec.Variables.Pane {
			name, value, _ := strings.Cut(entry, "=")
			env = withDefault(env, name, value)
		}
		var err error
		if env, err = h.plug(a, env); err != nil {
			errs = append(errs, fmt.Errorf("write the plugin for %s: %w", a.Title, err))
		}
	}
	given := strings.Fields(parseVars(before)[givenVar])
	for _, entry := range env {
		if !slices.Contains(before, entry) && !slices.Contains(given, varName(entry)) {
			given = append(given, varName(entry))
		}
	}
	return withVar(env, givenVar, strings.Join(given, " ")), errors.Join(errs...)
}

func (h Host) plug(a *Agent, env []string) ([]string, error) {
	if code, ok := a.dialect.(plugin); ok {
		return code.plug(h, a, env)
	}
	return plugSettings(h, a, env)
}

// writePlugins writes them side by side, so that they share their waits for the disk, which hold up a first launch.
func (h Host) writePlugins(env []string) {
	var written sync.WaitGroup
	for _, a := range All() {
		written.Go(func() { _, _ = h.plug(a, slices.Clone(env)) }) // PaneEnv tries again, and reports a failure
	}
	written.Wait()
}

// pluginName is how the path of an agent's plugin ends, in any state folder.
func pluginName(a *Agent, ending string) string { return "/plugins/paneward-" + a.Name + ending }

func (h Host) settingsFile(a *Agent) string { return filepath.Join(h.StateDir, pluginName(a, ".json")) }

// plugSettings is for an agent that loads a settings file which a variable names. It gives way to
// a file of the user's or the machine's, but not to that of a paneward that this one was started from.
func plugSettings(h Host, a *Agent, env []string) ([]string, error) {
	hooks := &a.spec.Hooks
	if hooks.Env == "" {
		return env, nil
	}
	own := parseVars(env)[hooks.Env]
	if own != "" && !strings.HasSuffix(own, pluginName(a, ".json")) || hooks.Shadows.Some(isFile) {
		return env, nil
	}
	if err := refresh(h.settingsFile(a), orZero(h.jsonHooks(a).add(nil))); err != nil {
		return env, err
	}
	return withVar(env, hooks.Env, h.settingsFile(a)), nil
}

// refresh writes a plugin if it has changed. A power cut must not leave an empty one, but may lose its name: it is written again here.
func refresh(path string, text []byte) error {
	if bytes.Equal(readSmall(path), text) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".draft", text, 0o600); err != nil {
		return err
	}
	if err := posix.Sync(path + ".draft"); err != nil {
		return err
	}
	return os.Rename(path+".draft", path)
}

// refreshAll refreshes the files of one plugin side by side, and returns the first failure.
func refreshAll(dir string, files map[string][]byte) (failure error) {
	done := make(chan error)
	for name, text := range files {
		go func() { done <- refresh(filepath.Join(dir, name), text) }()
	}
	for range files {
		failure = cmp.Or(failure, <-done)
	}
	return failure
}

// scriptFile is a plugin in JavaScript: a file that is paneward's alone.
type scriptFile []byte

func (h Host) scriptFile(a *Agent, source string) scriptFile {
	return scriptFile(strings.NewReplacer("SCRIPT", quoteJSON(h.Script), "AGENT", quoteJSON(a.Name)).Replace(source))
}

func (f scriptFile) add(text []byte) ([]byte, error) {
	_, err := f.remove(text)
	return f, err
}

func (f scriptFile) remove(text []byte) ([]byte, error) {
	if text != nil && !bytes.HasPrefix(text, []byte("// Written by paneward.")) {
		return nil, errors.New("paneward did not write it")
	}
	return nil, nil
}
