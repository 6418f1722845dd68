package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/paneward/paneward/restore/kept"
	"github.com/paneward/paneward/ui/theme"
)

func (e *env) checkTranscripts(d *diagnosis, keeping bool) {
	folder := kept.In(e.bareHost())
	usage := folder.Usage()
	switch {
	case usage.Sessions > 0:
		detail := fmt.Sprintf("%d kept in %s, %s; %s of that takes space of its own", usage.Sessions,
			theme.ShortPath(folder.Path(), e.home), size(usage.Bytes), size(usage.Extra))
		if usage.Deleted > 0 {
			detail += fmt.Sprintf("; the agents have deleted %d", usage.Deleted)
		}
		d.add("transcripts", fine, detail, "")
	case keeping:
		d.add("transcripts", fine, "none kept", "")
	default:
		d.add("transcripts", fine, "not kept, as recovery.keep_transcripts is false", "")
	}
	if usage.Originals > 0 {
		d.add("mended", fine, fmt.Sprintf("%s from before a mend in %s, %s", theme.Count(usage.Originals, "original"),
			theme.ShortPath(folder.DamagedPath(), e.home), size(usage.OriginalBytes)), "")
	}
	if !keeping {
		return
	}
	sessions, _ := e.sessions() // the store has had its own check
	for _, s := range sessions {
		if !s.Open() {
			continue
		}
		if failure := folder.Check(s); failure != nil {
			d.add("not kept", warning, failure.Path+": "+failure.Cause.Error(), failure.Remedy)
		}
	}
}

func size(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
