// Command paneward is a terminal workspace manager for people who run many
// coding agents. After a crash it brings every conversation back in its pane.
package main

import (
	"os"

	"github.com/paneward/paneward/app/cli"
	"github.com/paneward/paneward/app/lean"
	"github.com/paneward/paneward/app/quietterm"
)

func main() {
	quietterm.Restore()
	lean.RestorePath()
	os.Exit(cli.Main(os.Args[1:]))
}
