package event

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

// The twin is a list that is sorted afresh for each event, and purged at each death.
func TestQueueMatchesASortedList(t *testing.T) {
	type planned struct {
		time float64
		slot agent.Slot
		what int
	}
	for seed := range rng.Key(30) {
		r, roster := seed.Stream(), agent.NewRoster(1)
		q, twin, count := NewQueue[int](roster), []planned{}, 0
		roster.OnDeath(func(s agent.Slot) { twin = slices.DeleteFunc(twin, func(p planned) bool { return p.slot == s }) })
		anyone := func() agent.Slot {
			living := slices.Collect(roster.Living(agent.All))
			return append(living, agent.None)[r.IntN(len(living)+1)]
		}
		schedule := func() {
			delay, s := float64(r.IntN(40))/4, anyone()
			count++
			q.After(delay, s, count)
			twin = append(twin, planned{q.Now() + delay, s, count})
		}
		for step := 1.0; step <= 30; step++ {
			roster.Add(0, agent.Orphan)
			for range 10 {
				schedule()
			}
			for s, what := range q.Until(step) {
				slices.SortStableFunc(twin, func(a, b planned) int { return cmp.Compare(a.time, b.time) })
				if got := (planned{q.Now(), s, what}); got != twin[0] || got.time > step {
					t.Fatalf("seed %d: fired %v, want %v", seed, got, twin[0])
				}
				if twin = twin[1:]; r.Chance(0.5) {
					schedule()
				}
				if victim := anyone(); victim != agent.None && r.Chance(0.05) {
					roster.Kill(victim)
				}
			}
			if q.Now() != step || slices.ContainsFunc(twin, func(p planned) bool { return p.time <= step }) {
				t.Fatalf("seed %d: at time %g of step %g, these are left: %v", seed, q.Now(), step, twin)
			}
			roster.Settle()
			if r.Chance(0.2) {
				var saved bytes.Buffer
				restored := NewQueue[int](roster)
				if err := cmp.Or(state.Save(&saved, q), state.Restore(saved.Bytes(), restored)); err != nil {
					t.Fatal(err)
				}
				q = restored
			}
		}
	}
}

func TestEventsThatCannotFireTakeNoMemory(t *testing.T) {
	roster := agent.NewRoster(1)
	q := NewQueue[int](roster)
	for range 10_000 {
		s := roster.Add(0, agent.Orphan)
		q.After(1e9, s, 0)
		q.After(math.Inf(1), agent.None, 0)
		roster.Kill(s)
		roster.Settle()
	}
	if len(q.heap) > 100 {
		t.Errorf("%d events are kept", len(q.heap))
	}
}
