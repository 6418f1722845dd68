package wire

// The requests about projects.
const (
	KindOpenProject Kind = "open-project" // OpenProject
	KindSaveProject Kind = "save-project" // SaveProject
)

// OpenProject asks for a folder's workspace. The reply has its focused pane or, if nothing was done for want of approval, Unapproved.
type OpenProject struct {
	Dir string   `json:"dir"`
	Env Verbatim `json:"env,omitempty"`
}

// SaveProject asks for a workspace to be written as a project file. The reply's ID is the file's path.
type SaveProject struct {
	// Pane is one of the workspace's, or empty for the workspace in view.
	Pane string `json:"pane,omitempty"`
	// Dir is empty for the folder of the workspace's project, or else Cwd.
	Dir     string `json:"dir,omitempty"`
	Cwd     string `json:"cwd"`
	Replace bool   `json:"replace,omitempty"`
}
