//go:build torture

package torture

// The disk is full for the server alone, since the agents must go on keeping their ledger.
var fullDisk = []round{{"full disk", func(r *run) {
	r.launch()
	lift := r.LimitServersFiles()
	r.underTraffic(r.delay(trafficLimit), func() {})
	lift()
	r.awaitHealth()
}}}
