package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// givenVar lists the variables that PaneEnv has set, so that a hook can tell them from the user's without reading every manifest.
const givenVar = "PANEWARD_GIVEN"

// PaneEnv writes the plugins under the state folder and returns env with the variables
// that load them, less those that mark an agent's child: an agent that sees its own may not record
// its session. On error the environment is still usable. Some of the values are empty, and must stay set.
func (h Host) PaneEnv(env []string) ([]string, error) {
	agents := All() // once: a reload of the manifests makes new ones
	unwritten := h.writePlugins(agents)
	var errs []error
	before := env
	for _, a := range agents {
		env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return a.spec.Variables.Marks.Has(varName(entry)) })
		for _, entry := range a.spec.Variables.Pane {
			name, value, _ := strings.Cut(entry, "=")
			env = withDefault(env, name, value)
		}
		err := unwritten[a]
		if code, has := a.plugin(); has && err == nil {
			env, err = code.plug(h, a, env)
		}
		if err != nil {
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
