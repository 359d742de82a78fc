package engine

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// AvailableMemory returns the bytes that this process may use: the machine's, or its container's or
// job's if those are fewer.
var AvailableMemory = sync.OnceValue(func() float64 {
	available := math.Inf(1)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			available = min(available, float64(bytes))
		}
	}
	return available
})

// LimitHeap has the collector work harder near the end of the available memory, where it would
// otherwise let garbage grow to the size of the world. A GOMEMLIMIT that is lower stays in force.
func LimitHeap() {
	const share = 0.9
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(min(share*AvailableMemory(), 1<<62))))
}

// checkMemory refuses a scenario whose one run needs more bytes than there are.
func checkMemory(sc *scenario.Scenario, need float64) error {
	if need > AvailableMemory() {
		return param.Problems{{Where: sc.Resolved.Where, Message: fmt.Sprintf(
			"a run would need about %s of memory, and there are %s; use fewer agents, or a smaller world or brain",
			Bytes(need), Bytes(AvailableMemory()))}}
	}
	return nil
}

// Bytes words an amount of memory.
func Bytes(n float64) string { return humanize.SIWithDigits(n, 1, "B") }
