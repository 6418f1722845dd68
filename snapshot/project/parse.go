package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot/tomlfile"
)

// maxPanes is more than a screen has room for.
const maxPanes = 100

var directions = map[string]split.Dir{"right": split.Row, "down": split.Column}

func parse(data []byte) (Project, *tomlfile.Mistake) {
	entries, mistake := tomlfile.Parse(data)
	if mistake != nil {
		return Project{}, mistake
	}
	var p Project
	for _, e := range entries {
		if err := p.set(e); err != nil {
			return Project{}, &tomlfile.Mistake{Line: e.Line, Problem: err.Error()}
		}
	}
	return p, nil
}

func (p *Project) set(e tomlfile.Entry) (err error) {
	switch {
	case e.Key == "name":
		p.Name, err = text(e.Key, e.Value)
	case e.Key == "panes" && e.Kind == unstable.ArrayTable:
		if len(p.panes) == maxPanes {
			return fmt.Errorf("a project has at most %d panes", maxPanes)
		}
		p.panes = append(p.panes, pane{of: len(p.panes), size: 50, split: split.Row})
	case e.Key == "panes" && e.Kind == unstable.Array && len(e.Items) == 0:
	case e.Key == "panes", strings.HasPrefix(e.Key, "panes.") && len(p.panes) == 0:
		return errors.New("start each pane with a line [[panes]], in double brackets")
	case strings.HasPrefix(e.Key, "panes."):
		return p.panes[len(p.panes)-1].set(strings.TrimPrefix(e.Key, "panes."), e.Value, len(p.panes)-1)
	case e.Key == "task" && e.Kind == unstable.Table:
	case e.Key == "task.setup":
		p.Task.Setup, err = text("setup", e.Value)
	case e.Key == "task.copy":
		p.Task.Copy, err = paths("copy", e.Value)
	case strings.HasPrefix(e.Key, "task."):
		return fmt.Errorf("[task] has no key %q; it takes copy and setup", strings.TrimPrefix(e.Key, "task."))
	default:
		return fmt.Errorf("%q does not belong here; the file takes name, [[panes]] and [task]", e.Key)
	}
	return err
}

// set takes one key of a [[panes]] table. before counts the panes above it in the file.
func (p *pane) set(key string, v tomlfile.Value, before int) (err error) {
	switch {
	case key == "run":
		p.run, err = text(key, v)
	case key == "dir":
		p.dir, err = path(key, v)
	case key != "split" && key != "size" && key != "of":
		return fmt.Errorf("a pane has no key %q; it takes run, dir, split, size and of", key)
	case before == 0:
		return fmt.Errorf("the first pane has none before it to split; move %s to the next one", key)
	case key == "split":
		if p.split = directions[v.Text]; p.split == "" {
			return errors.New(`split must be "right" or "down"`)
		}
	case key == "size":
		p.size, err = number(v, 99, "size must be a percentage")
	default:
		p.of, err = number(v, before, "of must be the number of an earlier pane")
	}
	return err
}

func number(v tomlfile.Value, most int, rule string) (int, error) {
	n, err := strconv.ParseInt(v.Text, 0, 0)
	if v.Kind != unstable.Integer || err != nil || n < 1 || int(n) > most {
		return 0, fmt.Errorf("%s: a whole number from 1 to %d, without quotes", rule, most)
	}
	return int(n), nil
}

// text refuses what could make a command look like another when it is shown for approval.
func text(key string, v tomlfile.Value) (string, error) {
	if v.Kind != unstable.String {
		return "", fmt.Errorf("%s must be text in quotes", key)
	}
	for _, r := range v.Text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return "", fmt.Errorf("%s has the invisible character %U; remove it", key, r)
		}
	}
	return strings.TrimSpace(v.Text), nil
}

func path(key string, v tomlfile.Value) (string, error) {
	name, err := text(key, v)
	if err == nil && (!filepath.IsLocal(name) || strings.HasPrefix(name, "~/")) {
		return "", fmt.Errorf("%s must be a path inside the project's folder, and %q is not", key, name)
	}
	return name, err
}

func paths(key string, v tomlfile.Value) ([]string, error) {
	if v.Kind != unstable.Array {
		return nil, fmt.Errorf(`%s must be a list, as in %[1]s = [".env"]`, key)
	}
	var names []string
	for _, item := range v.Items {
		name, err := path(key, item)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}
