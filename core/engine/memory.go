package engine

import (
	"fmt"
	"math"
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
