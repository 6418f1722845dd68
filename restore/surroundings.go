package restore

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// Caller is the environment that a resumed agent would start from.
type Caller struct {
	Env map[string]string
	// Terminal is the environment that the caller's terminal began with, if known.
	Terminal map[string]string
	// OwnBin is the folder that paneward adds to a pane's PATH.
	OwnBin string
	// ByHand, if set, reports whether a variable was given for this resume, and is not what a new shell would have.
	ByHand func(name string) bool
}

// addSurroundings gives a plan the launch's toolchain, and names what else the launch had and the caller lacks.
func (p *Plan) addSurroundings(agent *hooks.Agent, launch journal.Launch, w World) {
	c, then := w.Caller, launch.Surroundings
	for _, name := range slices.Sorted(maps.Keys(then.Toolchain)) {
		switch value := then.Toolchain[name]; {
		case name == "PATH":
			if path := posix.JoinPaths(value, c.Env[name]); !slices.Equal(c.folders(path), c.folders(c.Env[name])) {
				p.Env[name] = path
			}
		case value == c.Env[name]:
		case filepath.IsAbs(value) && len(filepath.SplitList(value)) == 1 && !w.Exists(value):
			p.Notices = append(p.Notices, fmt.Sprintf("%s is left out: %s no longer exists", name, value))
		default:
			p.Env[name] = value
		}
	}

	var lacking []string
	for _, name := range slices.Concat(then.Added, then.Replaced) {
		accounted := p.Env[name] != "" || then.Toolchain[name] != "" || slices.Contains(launch.Dropped, name)
		reverted := slices.Contains(then.Replaced, name) && c.origin(name) == journal.Inherited
		if !accounted && (c.Env[name] == "" || reverted) {
			lacking = append(lacking, name)
		}
	}
	if len(lacking) > 0 {
		p.Notices = append(p.Notices, strings.Join(lacking, ", ")+": set for the launch, but not for this resume")
	}

	for _, name := range agent.EndpointEnvNames(journal.Launch{Env: c.Env}) {
		if _, had := then.Endpoint[name]; then.Compared && !had {
			p.Notices = append(p.Notices, name+" is set now and was not at launch, so requests go elsewhere")
		}
	}
}

// folders is a PATH as far as it matters: each folder once, and without paneward's own.
func (c *Caller) folders(path string) []string {
	return slices.DeleteFunc(filepath.SplitList(posix.JoinPaths("", path)), func(folder string) bool { return folder == c.OwnBin })
}

// canRun also looks where the launch's PATH did.
func (w World) canRun(command string, launch journal.Launch) bool {
	return w.CanRun(inDir(launch.Dir, command)) || !strings.Contains(command, "/") &&
		slices.ContainsFunc(filepath.SplitList(launch.Surroundings.Toolchain["PATH"]), func(folder string) bool {
			return w.CanRun(filepath.Join(folder, command))
		})
}
