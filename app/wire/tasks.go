package wire

// The requests about tasks. Those that need no pane, the command line carries out itself.
const (
	KindNewTask     Kind = "new-task"     // NewTask
	KindTaskSetUp   Kind = "task-set-up"  // Task, with Pane
	KindArchiveTask Kind = "archive-task" // Task, with Omit
	KindRestoreTask Kind = "restore-task" // Task
	KindAskTask     Kind = "ask-task"     // Task, with Prompt
)

// NewTask asks for a task for each agent. The reply has their Panes or, if nothing was done for want of approval, Unapproved.
type NewTask struct {
	Name   string   `json:"name"`
	Base   string   `json:"base,omitempty"`
	Prompt string   `json:"prompt,omitempty"`
	Agents []string `json:"agents,omitempty"`
	Dir    string   `json:"dir"`
	Env    Verbatim `json:"env,omitempty"`
}

// Task names one by its worktree.
type Task struct {
	Path string   `json:"path"`
	Env  Verbatim `json:"env,omitempty"`
	// Omit lists the bulky folders that the user has been told are not kept.
	Omit   []string `json:"omit,omitempty"`
	Pane   string   `json:"pane,omitempty"`
	Prompt string   `json:"prompt,omitempty"`
}
