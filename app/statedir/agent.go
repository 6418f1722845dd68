package statedir

import "path/filepath"

// SSHAgentLink returns the place for a link to the user's ssh agent, which is short enough for a socket's address.
func (d Dir) SSHAgentLink() (string, error) {
	const name = "ssh-agent.sock"
	if path := filepath.Join(d.Path, name); len(path) <= maxAddress {
		return path, nil
	}
	spare, err := d.spare()
	return filepath.Join(spare, name), err
}
