package remote

import (
	"errors"

	"github.com/paneward/paneward/app/wire"
)

// ErrUnapproved means that a project was not opened, since the user has yet to approve its file.
var ErrUnapproved = errors.New("the project is not approved")

// askIfApproved is startAndAsk for a request that would run a project's commands, and so may fail with ErrUnapproved.
func (s Server) askIfApproved(request wire.Message) (answer, error) {
	got, err := s.startAndAsk(request)
	if got.Unapproved {
		err = ErrUnapproved
	}
	return got, err
}

// OpenProject goes to a folder's workspace, built if need be, and returns its focused pane. It starts the server if need be.
func (s Server) OpenProject(which wire.OpenProject) (Created, error) {
	return createdBy(s.askIfApproved(wire.Encode(wire.KindOpenProject, which)))
}

// SaveProject writes a workspace as a project file, and returns its path.
func (s Server) SaveProject(which wire.SaveProject) (Created, error) {
	return createdBy(s.ask(wire.Encode(wire.KindSaveProject, which)))
}
