package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/snapshot/tomlfile"
)

const (
	manifestEnding = ".toml"
	mostManifests  = 200
)

// catalog is the agents as one reading of the user's folder finds them. It reads a manifest when that is first asked for.
type catalog struct {
	folder  string
	entries memo[string, entry]
	texts   memo[string, []byte] // of the user's files, by name
	listing atomic.Pointer[listing]
}

// entry is what a name's manifests come to. A built-in agent outlasts a mistake in the user's.
type entry struct {
	agent   *Agent
	mistake error
}

type listing struct {
	agents   []*Agent
	byName   map[string]entry
	mistakes []error
}

var known atomic.Pointer[catalog]

func current() *catalog {
	if known.Load() == nil {
		known.CompareAndSwap(nil, &catalog{})
	}
	return known.Load()
}

// UseManifests adds the user's manifests in a folder to the built-in ones. It reads none of them yet.
func UseManifests(folder string) { known.Store(&catalog{folder: folder}) }

// LoadManifests reads all manifests afresh, so that no later call waits for the disk. It returns their mistakes.
func LoadManifests() []error {
	fresh := &catalog{folder: current().folder}
	mistakes := fresh.list().mistakes
	known.Store(fresh)
	return mistakes
}

// All lists the supported agents. The first is the default.
func All() []*Agent { return current().list().agents }

// ErrUnknownAgent is the error for a name that has no manifest.
var ErrUnknownAgent = errors.New("unknown agent")

// Lookup finds an agent by name. Its error lists the names there are, or is the mistake in the agent's manifest.
func Lookup(name string) (*Agent, error) {
	c := current()
	found := c.find(name)
	switch {
	case found.agent != nil:
		return found.agent, nil
	case found.mistake != nil:
		return nil, found.mistake
	}
	var names []string
	for _, a := range c.list().agents {
		names = append(names, a.Name)
	}
	remedy := ""
	if c.folder != "" && manifest.ValidName(name) {
		remedy = "describe it in " + c.fileOf(name) + ", or "
	}
	return nil, fmt.Errorf("%w %q: %suse one of %s", ErrUnknownAgent, name, remedy, strings.Join(names, ", "))
}

// Title is the display title of the named agent, or the name if it is unknown.
func Title(name string) string {
	if a := current().find(name).agent; a != nil {
		return a.Title
	}
	return name
}

func (c *catalog) fileOf(name string) string { return filepath.Join(c.folder, name+manifestEnding) }

func (c *catalog) find(name string) entry {
	if all := c.listing.Load(); all != nil {
		return all.byName[name]
	}
	if !manifest.ValidName(name) {
		return entry{}
	}
	return c.entries.get(name, c.read)
}

func (c *catalog) read(name string) (found entry) {
	for i := range builtIn {
		if builtIn[i].Name == name {
			found.agent = newAgent(&builtIn[i], "")
		}
	}
	if c.folder == "" {
		return found
	}
	file := c.fileOf(name)
	text, err := tomlfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return found
	} else if err != nil {
		found.mistake = fmt.Errorf("%s cannot be read: %w", file, withoutPath(err))
		return found
	}
	base := manifest.New()
	if found.agent != nil {
		base = *found.agent.spec
	}
	m, mistake := manifest.Read(text, base, manifestRules(name))
	if mistake != nil {
		found.mistake = fmt.Errorf("%s:%d: %s", file, max(mistake.Line, 1), mistake.Problem)
		return found
	}
	return entry{agent: newAgent(&m, file)}
}

func manifestRules(name string) manifest.Rules {
	return manifest.Rules{Name: name, Codes: dialectNames(), Reserved: func(command string) bool { return program{path: command}.isCommon() }}
}

func (c *catalog) list() *listing {
	if all := c.listing.Load(); all != nil {
		return all
	}
	all := &listing{byName: map[string]entry{}}
	own, mistakes := c.userNames()
	for i := range builtIn {
		all.byName[builtIn[i].Name] = entry{agent: newAgent(&builtIn[i], "")}
	}
	for _, name := range own {
		all.byName[name] = c.entries.get(name, c.read)
	}
	for _, name := range slices.Sorted(maps.Keys(all.byName)) {
		found := all.byName[name]
		if found.agent != nil {
			all.agents = append(all.agents, found.agent)
		}
		if found.mistake != nil {
			all.mistakes = append(all.mistakes, found.mistake)
		}
	}
	all.mistakes = append(all.mistakes, mistakes...)
	slices.SortFunc(all.agents, byRank)
	c.listing.Store(all)
	return all
}

func byRank(a, b *Agent) int {
	return cmp.Or(cmp.Compare(cmp.Or(a.spec.Rank, math.MaxInt), cmp.Or(b.spec.Rank, math.MaxInt)), cmp.Compare(a.Name, b.Name))
}

// suspects are the agents that a program could be. A hook asks this of each stranger
// above its agent, such as a wrapper, and so parses only the manifests that could name it.
func (c *catalog) suspects(p program) (agents []*Agent) {
	if all := c.listing.Load(); all != nil {
		return all.agents
	}
	names, _ := c.userNames() // their mistakes are for LoadManifests to tell
	names = slices.DeleteFunc(names, func(name string) bool {
		text := c.texts.get(name, func(name string) []byte { return tomlfile.Clean(orZero(tomlfile.Read(c.fileOf(name)))) })
		// A manifest for acme has acme before a closing quote, or as in acme.js. One with the key match may name any program.
		return !slices.ContainsFunc([]string{p.name() + `"`, p.name() + "'", p.name() + ".", "match"}, payload(text).mentions)
	})
	for i := range builtIn {
		if p.isCalled(&builtIn[i]) {
			names = append(names, builtIn[i].Name)
		}
	}
	for _, name := range names {
		if a := c.find(name).agent; a != nil {
			agents = append(agents, a)
		}
	}
	slices.SortFunc(agents, byRank)
	return agents
}

// userNames lists the agents in the user's folder.
func (c *catalog) userNames() (names []string, mistakes []error) {
	files, err := os.ReadDir(c.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		mistakes = append(mistakes, fmt.Errorf("%s cannot be read: %w", c.folder, withoutPath(err)))
	}
	for _, file := range files {
		switch name, isManifest := strings.CutSuffix(file.Name(), manifestEnding); {
		case !isManifest, strings.HasPrefix(file.Name(), "."): // such as an editor's lock
		case len(names) == mostManifests:
			return names, append(mistakes, fmt.Errorf("%s has more than %d manifests, which is the limit", c.folder, mostManifests))
		case manifest.ValidName(name):
			names = append(names, name)
		default:
			mistakes = append(mistakes, fmt.Errorf("%s: rename it to the agent's name, in lower-case letters, digits, - and _", c.fileOf(name)))
		}
	}
	return names, mistakes
}
