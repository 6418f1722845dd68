package pane

import (
	"os"
	"strconv"
)

func accountShell() string {
	passwd, _ := os.ReadFile("/etc/passwd") // Shell has a last resort
	return passwdShell(string(passwd), strconv.Itoa(os.Getuid()))
}
