package schedule

import (
	"slices"
	"unsafe"

	"github.com/biotope/biotope/sdk/agent"
)

// Waves cuts an order into batches that give the result of one agent at a time.
//
// Everyone in a wave observes before anyone in it acts, and they act in order. So an agent goes in
// the first wave that is after that of every earlier agent who writes what it reads, and not before
// that of any earlier agent who reads or writes what it writes.
type Waves struct {
	// Nearly everyone meets nobody, and so needs only the small table. It is clear between cuts.
	uses  []use
	marks []mark // of the places that are marked

	late   []waiting
	ends   []int
	sorted []agent.Slot
}

// A use is what the members so far have done to a place. Reading in the first wave holds nobody back.
type use uint8

const (
	untouched use = iota
	writtenFirst
	marked
)

// With a write to every so many places, clearing all of them is quicker than finding those written.
const crowded = 64

// A waiting member is one that is not in the first wave.
type waiting struct {
	index int
	wave  uint32
}

// A mark holds the first waves in which a place may next be read and written.
type mark struct{ readable, writable uint32 }

// NewWaves returns a cutter for a world of that many places.
func NewWaves(places int) *Waves {
	return &Waves{marks: make([]mark, places), uses: make([]use, places)}
}

// Cut returns the order sorted by wave, and where in it each wave ends. reads and writes hold
// equally many places for each member of the order. The results are good until the next call.
func (w *Waves) Cut(order []agent.Slot, reads, writes []int32) (sorted []agent.Slot, ends []int) {
	n := len(order)
	if n == 0 {
		return nil, nil
	}
	sorted = slices.Grow(w.sorted[:0], n)[:n]
	w.sorted, w.late = sorted, w.late[:0]
	r, x := len(reads)/n, len(writes)/n
	first, count := 0, uint32(1)
	for i := 0; i < n; i++ {
		free := placeFree(w.uses, n-i, reads[i*r:], r, writes[i*x:], x)
		first += copy(sorted[first:], order[i:i+free])
		if i += free; i == n {
			break
		}
		if wave := w.place(reads[i*r:][:r], writes[i*x:][:x]); wave > 0 {
			w.late, count = append(w.late, waiting{i, wave}), max(count, wave+1)
		} else {
			sorted[first] = order[i]
			first++
		}
	}
	if len(w.uses) <= crowded*len(writes) {
		clear(w.uses)
	} else {
		forget(w.uses, writes)
		for _, m := range w.late {
			forget(w.uses, reads[m.index*r:][:r])
		}
	}

	// A counting sort of the rest, which keeps the order within each wave.
	ends = slices.Grow(w.ends[:0], int(count))[:count]
	w.ends = ends
	clear(ends)
	for _, m := range w.late {
		ends[m.wave]++
	}
	for wave, start := count-1, n; wave > 0; wave-- {
		start -= ends[wave]
		ends[wave] = start
	}
	for _, m := range w.late {
		sorted[ends[m.wave]] = order[m.index]
		ends[m.wave]++
	}
	ends[0] = first
	return sorted, ends
}

// placeFree puts up to n members in the first wave, as long as their places are untouched, and
// returns how many. Each reads r places and writes x.
func placeFree(uses []use, n int, reads []int32, r int, writes []int32, x int) int {
	if r == 4 && x == 1 {
		return placeFewFree(uses, unsafe.Slice((*[4]int32)(reads), n), writes[:n])
	}
	for i := range n {
		var seen use
		for _, p := range reads[i*r:][:r] {
			seen |= uses[p]
		}
		own := writes[i*x:][:x]
		for _, p := range own {
			seen |= uses[p]
		}
		if seen != untouched {
			return i
		}
		for _, p := range own {
			uses[p] = writtenFirst
		}
	}
	return n
}

// placeFewFree is placeFree unrolled, which is three times as fast, for a footprint that is common on grids.
func placeFewFree(uses []use, reads [][4]int32, writes []int32) int {
	for i, p := range writes[:len(reads)] {
		if r := &reads[i]; uses[r[0]]|uses[r[1]]|uses[r[2]]|uses[r[3]]|uses[p] != untouched {
			return i
		}
		uses[p] = writtenFirst
	}
	return len(reads)
}

// place returns any member's wave, and marks its places.
func (w *Waves) place(reads, writes []int32) (wave uint32) {
	for _, p := range reads {
		wave = max(wave, w.markOf(p).readable)
	}
	for _, p := range writes {
		wave = max(wave, w.markOf(p).writable)
	}
	if wave > 0 {
		for _, p := range reads {
			m := w.markOf(p)
			w.marks[p], w.uses[p] = mark{m.readable, max(m.writable, wave)}, marked
		}
	}
	for _, p := range writes {
		w.marks[p], w.uses[p] = mark{readable: wave + 1, writable: wave}, marked
	}
	return wave
}

func (w *Waves) markOf(p int32) mark {
	switch w.uses[p] {
	case untouched:
		return mark{}
	case writtenFirst:
		return mark{readable: 1}
	default:
		return w.marks[p]
	}
}

func forget(uses []use, places []int32) {
	for _, p := range places {
		uses[p] = untouched
	}
}
