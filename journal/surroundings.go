package journal

// Surroundings is what a launch's environment had, beyond the agent's own
// settings. Of a credential it holds the name and the Origin, never anything
// computed from the value.
type Surroundings struct {
	// Toolchain holds PATH and the variables that go with it, such as VIRTUAL_ENV.
	Toolchain map[string]string `json:"toolchain,omitempty"`
	// Compared means that the environment was compared with the one that its
	// terminal began with. Without that the other fields are empty.
	Compared bool `json:"compared,omitempty"`
	// Added and Replaced name the variables of those origins.
	Added    []string `json:"added,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
	// Endpoint has the variables, flags and files that chose where requests go.
	Endpoint map[string]Origin `json:"endpoint,omitempty"`
	// Credentials has each variable that could be sent there. It is empty if Endpoint is.
	Credentials map[string]Origin `json:"credentials,omitempty"`
	// KeySettings has the flags and files whose settings held a credential. It too is empty if Endpoint is.
	KeySettings []string `json:"key_settings,omitempty"`
}

// Origin says how a variable stood, against the environment that its terminal
// began with. The values are stored, so they never change.
type Origin string

// An rc file's export and a variable typed before the command look alike: both are Added or Replaced.
const (
	Unset     Origin = "unset"
	Empty     Origin = "empty"
	Inherited Origin = "inherited" // the terminal began with this value
	Added     Origin = "added"     // it began with none
	Replaced  Origin = "replaced"  // it began with another
)

// OriginOf compares a variable in env with the same one in terminal.
func OriginOf(name string, env, terminal map[string]string) Origin {
	switch value, set := env[name]; {
	case !set:
		return Unset
	case value == "":
		return Empty
	case value == terminal[name]:
		return Inherited
	case terminal[name] == "":
		return Added
	default:
		return Replaced
	}
}

// HasValue reports whether the variable was set to something.
func (o Origin) HasValue() bool { return o != Unset && o != Empty }
