package schedule

import (
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
)

// Waves cuts an order into batches that give the result of one agent at a time.
//
// Everyone in a wave observes before anyone in it acts, and they act in order. So an agent goes in
// the first wave that is after that of every earlier agent who writes what it reads, and not before
// that of any earlier agent who reads or writes what it writes.
type Waves struct {
	// Wave numbers go on rising from step to step, so that stale marks need no clearing.
	marks []mark
	base  uint32

	waveOf []uint32
	ends   []int
	sorted []agent.Slot
}

// A mark holds the first waves in which a place may next be read and written.
type mark struct{ readable, writable uint32 }

// NewWaves returns a cutter for a world of that many places.
func NewWaves(places int) *Waves { return &Waves{marks: make([]mark, places)} }

// Cut returns the order sorted by wave, and where in it each wave ends. reads and writes hold
// equally many places for each member of the order. The results are good until the next call.
func (w *Waves) Cut(order []agent.Slot, reads, writes []int32) (sorted []agent.Slot, ends []int) {
	n := len(order)
	if n == 0 {
		return nil, nil
	}
	if uint64(w.base)+uint64(n) >= math.MaxUint32 {
		clear(w.marks)
		w.base = 0
	}
	w.waveOf = slices.Grow(w.waveOf[:0], n)[:n]
	count := place(w.waveOf, w.marks, w.base, reads, writes)
	w.base += count

	// A counting sort, which keeps the order within each wave.
	w.ends = slices.Grow(w.ends[:0], int(count)+1)[:count+1]
	w.sorted = slices.Grow(w.sorted[:0], n)[:n]
	sorted, ends = w.sorted, w.ends
	clear(ends)
	// Nearly everyone is in the first wave, whose cursor is kept in a register.
	for _, wave := range w.waveOf {
		if wave > 0 {
			ends[wave]++
		}
	}
	start := n
	for wave := count - 1; wave > 0; wave-- {
		start -= ends[wave]
		ends[wave] = start
	}
	first := 0
	for i, wave := range w.waveOf {
		if wave == 0 {
			sorted[first] = order[i]
			first++
		} else {
			sorted[ends[wave]] = order[i]
			ends[wave]++
		}
	}
	ends[0] = first
	return sorted, ends[:count]
}

// place gives each member its wave, counted from base, and returns the number of waves.
func place(waveOf []uint32, marks []mark, base uint32, reads, writes []int32) uint32 {
	r, w := len(reads)/len(waveOf), len(writes)/len(waveOf)
	last := base
	for i := range waveOf {
		wave := base
		for k := i * r; k < i*r+r; k++ {
			wave = max(wave, marks[reads[k]].readable)
		}
		for k := i * w; k < i*w+w; k++ {
			wave = max(wave, marks[writes[k]].writable)
		}
		// Reading in the first wave holds nobody back.
		if wave > base {
			for _, p := range reads[i*r : i*r+r] {
				marks[p].writable = max(marks[p].writable, wave)
			}
			last = max(last, wave)
		}
		for k := i * w; k < i*w+w; k++ {
			marks[writes[k]] = mark{readable: wave + 1, writable: wave}
		}
		waveOf[i] = wave - base
	}
	return last - base + 1
}
