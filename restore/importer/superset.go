package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// superset reads Superset's folder, or one file of it. Its v2 has a database for
// each organisation, and its v1 had one JSON file, which it goes on writing with no panes in it.
type superset struct{}

func (superset) name() string { return "superset" }

func (superset) usual(host hooks.Host) string {
	return cmp.Or(posix.Getenv(host.Env, "SUPERSET_HOME_DIR"), filepath.Join(host.Home, ".superset"))
}

func (s superset) read(b *builder, path string) error {
	if !posix.IsDir(path) {
		return s.readFile(b, path)
	}
	files := s.files(path)
	if len(files) == 0 {
		return fmt.Errorf("%s has neither host/*/host.db nor app-state.json: %w", path, fs.ErrNotExist)
	}
	var failures []error
	var fruitful []string
	for _, file := range files {
		before := len(b.result.Layout.Panes)
		b.result.Origin = file
		if err := s.readFile(b, file); err != nil {
			failures = append(failures, err)
			b.skip("%v", err)
		}
		for _, pane := range b.result.Layout.Panes[before:] {
			pane.Import.Origin = file
		}
		if len(b.result.Layout.Panes) > before {
			fruitful = append(fruitful, file)
		}
	}
	b.result.Origin = path
	if len(fruitful) == 1 {
		b.result.Origin = fruitful[0]
	}
	if len(fruitful) == 0 {
		return errors.Join(failures...)
	}
	return nil
}

// files lists what there is to read in Superset's folder, the newer format first.
func (superset) files(folder string) (files []string) {
	organisations, _ := os.ReadDir(filepath.Join(folder, "host")) // v1 has none
	var places []string
	for _, organisation := range organisations {
		places = append(places, filepath.Join(folder, "host", organisation.Name(), "host.db"))
	}
	for _, place := range append(places, filepath.Join(folder, "host.db"), filepath.Join(folder, "app-state.json")) {
		if exists(place) {
			files = append(files, place)
		}
	}
	return files
}

func (superset) readFile(b *builder, path string) error {
	if isDatabase(path) || filepath.Ext(path) == ".db" {
		return readSupersetV2(b, path)
	}
	return readSupersetV1(b, path)
}
