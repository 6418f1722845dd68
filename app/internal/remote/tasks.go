package remote

import "github.com/paneward/paneward/app/wire"

// NewTask returns the panes of the new tasks' agents; after an error, of those that there are. It starts the server if need be.
func (s Server) NewTask(which wire.NewTask) (panes []string, notices Notices, err error) {
	got, err := s.askIfApproved(wire.Encode(wire.KindNewTask, which))
	return got.Panes, got.Notices, err
}

// TaskSetUp tells the server that a task's set-up has succeeded in a pane. That ends the caller, whose pane the agent takes.
func (s Server) TaskSetUp(which wire.Task) (Notices, error) {
	return noticesOf(s.ask(wire.Encode(wire.KindTaskSetUp, which)))
}

// ArchiveTask starts the server if need be, since the saved layout may have the task's panes.
func (s Server) ArchiveTask(which wire.Task) (Notices, error) {
	return noticesOf(s.startAndAsk(wire.Encode(wire.KindArchiveTask, which)))
}

// RestoreTask goes to a task, brought back if need be, and returns its focused pane. It starts the server if need be.
func (s Server) RestoreTask(which wire.Task) (Created, error) {
	return createdBy(s.startAndAsk(wire.Encode(wire.KindRestoreTask, which)))
}

// AskTask queues a prompt for a task's agent, and returns that one's pane.
func (s Server) AskTask(which wire.Task) (Created, error) {
	return createdBy(s.ask(wire.Encode(wire.KindAskTask, which)))
}
