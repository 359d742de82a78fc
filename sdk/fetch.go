package sdk

import (
	"iter"

	"github.com/biotope/biotope/sdk/agent"
)

const (
	// fetchFrom is the size of a roster whose agents' data no longer fit in the nearer caches.
	fetchFrom = 1 << 17
	// fetchAhead is few enough members for what is fetched to last until their turns.
	fetchAhead = 64
)

// Fetching is All for a world that may outgrow the cache. Members that come in random order each wait
// for memory in turn, while a short loop that only reads waits for many at once. So in a large world,
// before each run of members has its turn, this fetches their columns and calls fetch, which should read
// what else they will need and change nothing. Some of the slots may be those of the dead.
func (b Batch) Fetching(fetch func([]agent.Slot)) iter.Seq2[int, agent.Slot] {
	return func(yield func(int, agent.Slot) bool) {
		large := b.Roster.Slots() >= fetchFrom && len(b.Slots) >= fetchAhead
		for from, run := 0, b; from < len(b.Slots); from += len(run.Slots) {
			if large {
				run.Slots = b.Slots[from:min(from+fetchAhead, len(b.Slots))]
				b.Roster.Fetch(run.Slots)
				fetch(run.Slots)
			}
			for row, s := range run.All() {
				if !yield(from+row, s) {
					return
				}
			}
		}
	}
}
