package fake

import (
	"context"
	"slices"

	"github.com/paneward/paneward/hooks"
)

// Run implements machine.Machine. The command "sleep" never ends, and all others succeed at once.
func (m *Machine) Run(ctx context.Context, _ hooks.Host, argv []string) error {
	m.slow()
	m.ran = append(m.ran, argv)
	m.mu.Unlock()
	if argv[0] == "sleep" {
		<-ctx.Done()
	}
	return ctx.Err()
}

// Ran lists the commands that were given to Run.
func (m *Machine) Ran() [][]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.ran)
}
