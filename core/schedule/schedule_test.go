package schedule

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// Each agent sees a hash of the places that it reads, and mixes that into those it writes. So any
// reordering that matters changes the places.
func TestWavesEqualOneAtATime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		places := rapid.IntRange(1, 200).Draw(t, "places")
		r, w := rapid.IntRange(0, 9).Draw(t, "reads"), rapid.IntRange(0, 2).Draw(t, "writes")
		if rapid.Bool().Draw(t, "as on a grid") {
			r, w = 4, 1
		}
		waves := NewWaves(places)
		serial, batched := make([]rng.Key, places), make([]rng.Key, places)
		for range 4 {
			n := rapid.IntRange(0, 40).Draw(t, "agents")
			place := rapid.Int32Range(0, int32(places-1))
			reads, writes := rapid.SliceOfN(place, n*r, n*r).Draw(t, "read"), rapid.SliceOfN(place, n*w, n*w).Draw(t, "written")
			play := func(world []rng.Key, batch []agent.Slot) {
				seen := make([]rng.Key, len(batch))
				for i, s := range batch {
					seen[i] = rng.Key(s)
					for _, p := range reads[int(s)*r:][:r] {
						seen[i] = seen[i].With(uint64(world[p]))
					}
				}
				for i, s := range batch {
					for _, p := range writes[int(s)*w:][:w] {
						world[p] = world[p].With(uint64(seen[i]))
					}
				}
			}
			var order []agent.Slot
			for s := range agent.Slot(n) {
				order = append(order, s)
				play(serial, []agent.Slot{s})
			}
			sorted, ends := waves.Cut(order, reads, writes)
			start := 0
			for _, end := range ends {
				play(batched, sorted[start:end])
				start = end
			}
			if start != n || !slices.Equal(serial, batched) {
				t.Fatalf("the waves %v, ending at %v, give another world", sorted, ends)
			}
		}
	})
}

func TestIndependentAgentsShareAWave(t *testing.T) {
	// Agent 1 reads what 0 writes. Agent 2 overwrites what 0 reads, which it may do in the same wave.
	sorted, ends := NewWaves(4).Cut([]agent.Slot{0, 1, 2}, []int32{0, 1, 3}, []int32{1, 2, 0})
	if !slices.Equal(sorted, []agent.Slot{0, 2, 1}) || !slices.Equal(ends, []int{2, 3}) {
		t.Errorf("got %v, ending at %v", sorted, ends)
	}
}

func TestOrders(t *testing.T) {
	r := agent.NewRoster(2)
	for i := range 40 {
		r.Add(agent.Group(i%2), agent.Orphan)
	}
	r.Kill(0)
	r.Settle()
	youngest := r.Add(0, agent.Orphan) // in slot 0
	r.Settle()
	r.Add(1, agent.Orphan) // a newborn, who must wait

	if order := NewOrder(Fixed, r, nil, 2).Next(1); len(order) != 40 || order[0] != 1 || order[39] != youngest {
		t.Errorf("fixed: %v", order)
	}
	order := NewOrder(ByGroup, r, nil, 2).Next(1)
	if !slices.IsSortedFunc(order, func(a, b agent.Slot) int { return int(r.Group(a) - r.Group(b)) }) || slices.IsSorted(order[:20]) {
		t.Errorf("by group: %v", order)
	}
	random := NewOrder(Random, r, []agent.Group{1}, 2)
	first, second := slices.Clone(random.Next(1)), slices.Clone(random.Next(2))
	if len(first) != 20 || slices.Equal(first, second) || !slices.Equal(first, random.Next(1)) {
		t.Errorf("random: %v, then %v", first, second)
	}
}
