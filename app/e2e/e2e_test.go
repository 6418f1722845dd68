// Package e2e tests the built program, through a terminal and its commands.
package e2e

import (
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
