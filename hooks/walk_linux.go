package hooks

import "golang.org/x/sys/unix"

// namesIn lists an open folder. Making an os.File of each would take a tenth of a search.
func namesIn(folder int) (names []string, err error) {
	buffer, release := borrow(shortTail)
	defer release()
	for {
		var n int
		if err := uninterrupted(func() (err error) { n, err = unix.ReadDirent(folder, buffer); return err }); err != nil || n == 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}
