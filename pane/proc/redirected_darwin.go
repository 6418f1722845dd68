package proc

// Redirected reports whether a process is known to have something other than
// a terminal for its standard input or output. macOS does not tell cheaply.
func Redirected(int) bool { return false }
