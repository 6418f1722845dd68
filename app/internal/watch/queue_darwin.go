package watch

import "errors"

// queue watches nothing on macOS, where a watch takes a descriptor for every file.
type queue struct{}

func (*queue) add(string) (there bool, err error) { return false, errors.ErrUnsupported }

func (*queue) drain() (written map[string]bool, onlyThat bool) { return nil, false }

func (*queue) close() {}
