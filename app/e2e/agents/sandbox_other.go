//go:build agents && !linux

package agents

import "errors"

func sandboxed(bool, func()) (int, error) {
	return 1, errors.New("real agents run only in a network namespace of their own, which takes Linux")
}
