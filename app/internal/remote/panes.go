package remote

import (
	"io"

	"github.com/paneward/paneward/app/wire"
)

// Notices are remarks for the user on a request that went through.
type Notices []string

// Created is a new pane or snapshot.
type Created struct {
	ID      string
	Notices Notices
}

func noticesOf(got answer, err error) (Notices, error) { return got.Notices, err }

func createdBy(got answer, err error) (Created, error) { return Created{got.ID, got.Notices}, err }

// List returns the workspaces and panes.
func (s Server) List() (wire.Listing, error) {
	got, err := s.ask(wire.Message{Kind: wire.KindList})
	return got.Listing, err
}

// Inbox returns what needs the user, the most urgent first.
func (s Server) Inbox() ([]wire.InboxItem, error) {
	got, err := s.ask(wire.Message{Kind: wire.KindInbox})
	return got.Inbox, err
}

// NewWorkspace opens a workspace and returns its pane. It starts the server if need be.
func (s Server) NewWorkspace(spec wire.NewPane) (Created, error) {
	return createdBy(s.startAndAsk(wire.Encode(wire.KindNew, spec)))
}

// Split opens a pane beside another. It starts the server if need be.
func (s Server) Split(spec wire.NewPane) (Created, error) {
	kind := wire.KindSplit
	if spec.Size != 0 {
		kind = wire.KindSplitSized
	}
	return createdBy(s.startAndAsk(wire.Encode(kind, spec)))
}

// Focus shows a pane or a workspace.
func (s Server) Focus(target string) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindFocus, wire.Target{Pane: target})))
}

// Move takes a pane to a workspace or the Dock.
func (s Server) Move(pane, workspace string) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindMove, wire.Target{Pane: pane, Workspace: workspace})))
}

// ClosePane closes a pane or a whole workspace, and returns once that is on disk.
func (s Server) ClosePane(pane string) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindClose, wire.Target{Pane: pane})))
}

// Capture writes a pane's text to out.
func (s Server) Capture(what wire.Capture, out io.Writer) error {
	got, err := s.retry(s.dial, wire.Encode(wire.KindCapture, what), out)
	if err == nil {
		_, err = out.Write(got.data)
	}
	return err
}
