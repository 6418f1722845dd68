package hooks

import (
	"cmp"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"
)

// copilotStore has a conversation's folder and title in a YAML file beside its transcript.
type copilotStore struct{ files }

type copilotWorkspace struct {
	Cwd       string    `yaml:"cwd"`
	Name      string    `yaml:"name"`
	UserNamed bool      `yaml:"user_named"`
	Created   time.Time `yaml:"created_at"`
}

func (copilotStore) workspace(events string) (w copilotWorkspace) {
	const largest = 256 << 10 // the parser needs a hundred times as much
	text := readSmall(filepath.Join(filepath.Dir(events), "workspace.yaml"))
	_ = yaml.Unmarshal(text[:min(len(text), largest)], &w) // what was read still counts
	return w
}

func (copilotStore) choices(_, path string, limit int64) (last Choices) {
	const changes words = `"session.start" "session.resume" "session.context_changed" "session.permissions_changed"
		"session.mode_changed" "session.model_change"`
	for line := range backwards(path, limit, changes) {
		var e struct {
			AgentID string
			Data    struct {
				Cwd, AllowAllPermissionMode, NewMode, NewModel, ReasoningEffort string
				Context                                                         struct{ Cwd string }
			}
		}
		if !line.into(&e) || e.AgentID != "" {
			continue
		}
		d := e.Data
		then := Choices{Dir: cmp.Or(d.Cwd, d.Context.Cwd), Mode: d.AllowAllPermissionMode, Role: d.NewMode}
		if last.Model == "" && d.NewModel != "" {
			then.Model, then.Effort = setting(d.NewModel), setting(d.ReasoningEffort)
		}
		last = last.or(then)
	}
	return last
}

func (c copilotStore) summarize(id, path string) Summary {
	s := c.files.summarize(id, path)
	s.Title = cmp.Or(c.workspace(path).Name, s.Title)
	return s
}

func (c copilotStore) list(dir string, since time.Time) (found []Conversation) {
	all, _ := c.transcripts() // what can't be read is left out
	for _, t := range all {
		if t.Modified.Before(since) {
			continue
		}
		if w := c.workspace(t.Path); w.Cwd == dir && c.open(t.ID, t.Path).prompt != "" {
			if !w.UserNamed {
				w.Name = ""
			}
			found = append(found, Conversation{ID: t.ID, Path: t.Path, Started: w.Created, Active: t.Modified, Name: w.Name})
		}
	}
	return found
}

func (c copilotStore) read(t Transcript, part Reading, each func(Message) bool) (About, int64, error) {
	about, next, err := c.files.read(t, part, each)
	w := c.workspace(t.Path)
	about.Dir, about.Title = cmp.Or(w.Cwd, about.Dir), oneLine(w.Name)
	return about, next, err
}
