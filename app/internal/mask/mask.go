// Package mask hides an environment variable from other packages while they are initialised.
// Its users have to come early in that order, so it may import nothing but os.
package mask

import "os"

// Variable gives a variable another value, until restore puts it back as it was.
func Variable(name, value string) (restore func()) {
	before, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, value) // these fail only for a malformed name
	if !wasSet {
		return func() { _ = os.Unsetenv(name) }
	}
	return func() { _ = os.Setenv(name, before) }
}
