package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func awaitGrowth(t *testing.T, want uint64) {
	t.Helper()
	growth := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(30 * time.Second); ; runtime.GC() {
		if metrics.Read(growth); growth[0].Value.Uint64() == want {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the heap may grow by %d%%, want %d%%", growth[0].Value.Uint64(), want)
		}
	}
}

func TestGrowthFollowsTheHeapUpAndDown(t *testing.T) {
	Tune(false, 0)
	awaitGrowth(t, smallGrowth)
	history := make([]byte, 64<<20)
	awaitGrowth(t, largeGrowth)
	runtime.KeepAlive(history)
	awaitGrowth(t, smallGrowth)
}
