package restore

import (
	"path/filepath"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const folderMissing = "folder is missing"

// workDir is where a conversation works now. The agent's own record may be
// newer than the journal's, but is stale once the folder has been renamed.
func workDir(launch journal.Launch, last hooks.Choices, w World) string {
	if !launch.Chosen && last.Dir != "" && w.IsDir(last.Dir) {
		return last.Dir
	}
	return launch.Dir
}

// WantsFolder reports whether another folder would clear the obstacle.
func (o *Obstacle) WantsFolder() bool { return o != nil && o.Reason == folderMissing }

// Folder is a place where a conversation whose own folder is gone could go on.
type Folder struct {
	Dir string
	// Checkout means that it is the repository's main checkout.
	Checkout bool
}

// OtherFolders lists the repository's main checkout, then the nearest folder above the lost one.
func OtherFolders(launch journal.Launch, w World) []Folder {
	var checkout, nearest string
	if launch.Checkout != "" && w.IsDir(launch.Checkout) {
		checkout = launch.Checkout
	}
	for dir := filepath.Dir(launch.Dir); filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		if nearest == "" && w.IsDir(dir) {
			nearest = dir
		}
		if checkout == "" && w.Exists(filepath.Join(dir, ".git")) {
			checkout = dir
		}
	}
	var folders []Folder
	if checkout != "" {
		folders = append(folders, Folder{Dir: checkout, Checkout: true})
	}
	if nearest != "" && nearest != checkout {
		folders = append(folders, Folder{Dir: nearest})
	}
	return folders
}

func missingFolder(s journal.Session, w World) *Obstacle {
	other := "DIR"
	if folders := OtherFolders(s.Launch, w); len(folders) > 0 {
		other = folders[0].Dir
	}
	return &Obstacle{folderMissing, s.Launch.Dir + "; put it back, or resume with --cwd " + other}
}
