//go:build torture

package torture

// macOS cannot change the limits of another process.
var fullDisk []round
