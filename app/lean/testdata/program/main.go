// Program imports the text field as paneward does, and prints what package lean has changed.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/atotto/clipboard"
	_ "github.com/charmbracelet/bubbles/textinput"

	"github.com/paneward/paneward/app/lean"
)

func main() {
	lean.RestorePath()
	path, set := os.LookupEnv("PATH")
	fmt.Printf("processors=%d clipboard=%v path=%s,%v", runtime.GOMAXPROCS(0), !clipboard.Unsupported, path, set)
}
