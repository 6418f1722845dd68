package vt

import (
	"runtime"
	"slices"
	"testing"
)

// replay writes output in reads of 4 kB, and takes a frame after every so many, if not 0.
func replay(b *testing.B, output string, readsPerFrame int) {
	b.Helper()
	term, data, reads := New(200, 50, 10_000), []byte(output), 0
	var f Frame
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		for read := range slices.Chunk(data, 4096) {
			term.Write(read)
			if reads++; readsPerFrame > 0 && reads%readsPerFrame == 0 {
				term.Read(&f)
			}
		}
	}
}

func BenchmarkFlood(b *testing.B) {
	b.Run("plain", func(b *testing.B) { replay(b, logLines(false, 50_000), 128) })
	b.Run("colour", func(b *testing.B) { replay(b, logLines(true, 50_000), 128) })
}

func BenchmarkAgentRedraws(b *testing.B) {
	var output string
	for _, name := range agents {
		output += recording(b, name)
	}
	b.Run("hidden", func(b *testing.B) { replay(b, output, 0) })
	b.Run("visible", func(b *testing.B) { replay(b, output, 1) })
}

func BenchmarkEcho(b *testing.B) {
	term, f := New(200, 50, 0), new(Frame)
	for key := byte(0); b.Loop(); key++ {
		term.Write([]byte{'\b', 'a' + key%26})
		term.Read(f)
	}
}

func BenchmarkResize(b *testing.B) {
	term := after(b, 200, 50, "")
	term.SetHistoryLimit(10_000)
	write(b, term, logLines(true, 10_000))
	for n := 0; b.Loop(); n++ {
		term.Resize(60+n%2*140, 50)
	}
}

func BenchmarkFullPane(b *testing.B) {
	output := []byte(logLines(true, 12_000))
	var before, now runtime.MemStats
	for b.Loop() {
		runtime.GC()
		runtime.ReadMemStats(&before)
		term := New(200, 50, 10_000)
		term.Write(output)
		term.Read(new(Frame))
		runtime.GC()
		runtime.ReadMemStats(&now)
		runtime.KeepAlive(term)
	}
	b.ReportMetric(float64(now.HeapAlloc-before.HeapAlloc)/1e6, "MB/pane")
}
