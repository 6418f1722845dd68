package proc

// Redirected reports whether a process is known to have something other than
// a terminal for its standard input or output.
func Redirected(pid int) bool {
	for _, fd := range []string{"fd/0", "fd/1"} {
		if _, err := readLink(entry(pid, fd)); err != nil {
			continue
		}
		if _, err := Device(entry(pid, fd)); err != nil {
			return true
		}
	}
	return false
}
