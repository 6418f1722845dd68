package pane

import (
	"os"
	"os/exec"
	"strconv"
)

// accountShell asks id, because macOS keeps people's accounts out of /etc/passwd.
func accountShell() string {
	passwd, _ := exec.Command("/usr/bin/id", "-P").Output() // Shell has a last resort
	return passwdShell(string(passwd), strconv.Itoa(os.Getuid()))
}
