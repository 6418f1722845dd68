package remote

import "github.com/paneward/paneward/app/wire"

// FocusToward focuses a pane's neighbour, if it has one on that side.
func (s Server) FocusToward(toward wire.Toward) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindFocusToward, toward)))
}

// Arrange lays out a workspace.
func (s Server) Arrange(how wire.Arrangement) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindLayout, how)))
}

// Rename names a pane or a workspace.
func (s Server) Rename(ref, name string) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindRename, wire.Rename{Ref: ref, Name: name})))
}

// Renumber moves a workspace in the list.
func (s Server) Renumber(workspace string, number int) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindRenumber, wire.Renumber{Workspace: workspace, Number: number})))
}

// Popup runs a command in a popup, and returns its exit code when that has closed.
func (s Server) Popup(spec wire.NewPane) (int, error) {
	got, err := s.ask(wire.Encode(wire.KindPopup, spec))
	return got.ExitCode, err
}
