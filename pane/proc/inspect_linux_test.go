package proc

import "testing"

func TestANameMayLookLikeStatusFields(t *testing.T) {
	info, err := parseStat(7, "7 (a) Z 1 (b) S 2 3 4 34816 3 0 0 0 0 0 0 0 0 0 20 0 1 0 99 0 0\n")
	if err != nil || info.Name != "a) Z 1 (b" || info.Zombie || info.Parent != 2 || info.Session != 4 || info.TTY != 34816 || info.ID.Start != 99 {
		t.Errorf("got %+v, %v", info, err)
	}
}
