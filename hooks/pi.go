package hooks

import _ "embed"

// pi takes a JavaScript extension in place of hooks.
type pi struct{ plain }

//go:embed pi.js
var piSource string

func (pi) editor(h Host, a *Agent) editor { return h.scriptFile(a, piSource) }
