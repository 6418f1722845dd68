package hooks

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// plugin returns how a pane is given the agent's hooks, if there is a way.
func (a *Agent) plugin() (plugin, bool) {
	if code, ok := a.dialect.(plugin); ok {
		return code, true
	}
	return settingsPlugin{}, a.spec.Hooks.Env != ""
}

// pluginName is how the path of an agent's plugin ends, in any state folder.
func pluginName(a *Agent, ending string) string { return "/plugins/paneward-" + a.Name + ending }

func (h Host) pluginPath(a *Agent, ending string) string {
	return filepath.Join(h.StateDir, pluginName(a, ending))
}

// writePlugins writes the files that have changed, and returns each agent's first failure.
// Side by side they share their waits for the disk, which hold up a first launch.
func (h Host) writePlugins(agents []*Agent) map[*Agent]error {
	type outcome struct {
		agent *Agent
		err   error
	}
	outcomes, started := make(chan outcome), 0
	for _, a := range agents {
		code, has := a.plugin()
		if !has {
			continue
		}
		for path, text := range code.files(h, a) {
			if !bytes.Equal(readSmall(path), text) {
				started++
				go func() { outcomes <- outcome{a, writePluginFile(path, text)} }()
			}
		}
	}
	failures := map[*Agent]error{}
	for range started {
		o := <-outcomes
		failures[o.agent] = cmp.Or(failures[o.agent], o.err)
	}
	return failures
}

// writePluginFile is not replaceFile, which would keep a mode that made the old file unreadable.
// Its draft's name is its own: a new pane and another process may both be writing.
func writePluginFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return posix.Replace(path, path+"."+rand.Text(), func(draft string) error { return os.WriteFile(draft, text, 0o600) })
}

// settingsPlugin is for an agent that loads a settings file which a variable names.
type settingsPlugin struct{}

func (settingsPlugin) files(h Host, a *Agent) map[string][]byte {
	return map[string][]byte{h.pluginPath(a, ".json"): orZero(h.jsonHooks(a).add(nil))}
}

// plug gives way to a file of the user's or the machine's, but not to that of a paneward that this one was started from.
func (settingsPlugin) plug(h Host, a *Agent, env []string) ([]string, error) {
	hooks := &a.spec.Hooks
	own := parseVars(env)[hooks.Env]
	if own != "" && !strings.HasSuffix(own, pluginName(a, ".json")) || hooks.Shadows.Some(isFile) {
		return env, nil
	}
	return withVar(env, hooks.Env, h.pluginPath(a, ".json")), nil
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
