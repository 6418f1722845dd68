// Command paneward is a terminal workspace manager for people who run many
// coding agents. After a crash it brings every conversation back in its pane.
package main

import (
	"os"

	"github.com/paneward/paneward/app/cli"
	_ "github.com/paneward/paneward/app/onecore"
	"github.com/paneward/paneward/app/quietterm"
)

func main() {
	quietterm.Restore()
	os.Exit(cli.Main(os.Args[1:]))
}
