package vocalpopulation

import (
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func populate(t *testing.T, agents int, p Params) *World {
	w, err := New(sdk.Setup{Roster: agent.NewRoster(1), Groups: []sdk.Group{{Count: agents}}}, p)
	must(t, err)
	b := sdk.Batch{Roster: w.roster}
	for range agents {
		b.Slots = append(b.Slots, w.roster.Add(0, agent.Orphan))
	}
	must(t, w.Enter(b))
	w.roster.Settle()
	return w
}

func TestAListenerGetsTheTrajectoryButNotTheTargets(t *testing.T) {
	w := populate(t, 2, param.Defaults[Params]())
	lengths := map[int]bool{}
	for key := range rng.Key(30) {
		w.speaker = 0
		b := sdk.Batch{Tick: sdk.Tick{Key: key}, Stage: speak, Slots: []agent.Slot{0}, Roster: w.roster}
		must(t, w.Act(b, sdk.Rows{Data: []float32{-3, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1}, Width: 12}))
		b.Stage, b.Slots = hear, []agent.Slot{0, 1}
		var rows sdk.Rows
		rows.Resize(2, w.Stages()[hear].Observations.Width())
		must(t, w.Observe(b, rows))
		own, other := sdk.Rows{Data: rows.Row(0), Width: 6}, sdk.Rows{Data: rows.Row(1), Width: 6}
		n := 0
		for ; n < own.Len() && own.Row(n)[speech.Source] == speech.Own; n++ {
			x := tract.Read[tract.Articulation](own.Row(n)[speech.Articulation:])
			if want := []float32{speech.Other, own.Row(n)[1], own.Row(n)[2], 0, 0, 0}; !slices.Equal(other.Row(n), want) ||
				tract.Distance(tract.Read[tract.Sound](want[speech.Sound:]), tract.DeBoer{}.Sound(x)) > 1e-6 {
				t.Fatalf("sample %d is %v for the speaker and %v for the listener", n, own.Row(n), other.Row(n))
			}
		}
		lengths[n] = true
		// 10u³ − 15u⁴ + 6u⁵ at u = 0.1, 0.3 and 0.5.
		for sample, want := range map[int]float64{0: 0, 5: 0, 6: 0.00856, 8: 0.16308, 10: 0.5, 15: 1, 20: 1} {
			if got := float64(own.Row(sample)[speech.Articulation]); math.Abs(got-want) > 1e-6 {
				t.Errorf("the position at sample %d is %v, want %v", sample, got, want)
			}
		}
	}
	if len(lengths) != 3 || !lengths[21] || !lengths[36] || !lengths[51] {
		t.Errorf("the lengths are %v, want 21, 36 and 51", lengths)
	}
}

func TestTheNearestOnTheSameIslandHear(t *testing.T) {
	p := param.Defaults[Params]()
	p.Islands, p.Hearers = 2, 2
	w := populate(t, 5, p)
	for s, at := range []space.Vec{{X: 0.05, Y: 0.5}, {X: 0.4, Y: 0.5}, {X: 0.05, Y: 0.5}, {X: 0.05, Y: 0.8}, {X: 0.95, Y: 0.5}} {
		w.settle(agent.Slot(s), 0)
		w.planes[0].Place(agent.Slot(s), at)
	}
	w.settle(2, 1)
	for speaker, want := range map[agent.Slot][]agent.Slot{0: {0, 4, 3}, 2: {2}} {
		if w.speaker = speaker; !slices.Equal(w.audience(), want) {
			t.Errorf("the audience of %d is %v, want %v", speaker, w.audience(), want)
		}
	}
}

func TestIslandsKeepTheirSizesThroughMigrationAndBirth(t *testing.T) {
	p := param.Defaults[Params]()
	p.Islands, p.Migration = 3, 0.25
	w := populate(t, 12, p)
	for step := range int64(2000) {
		tick := sdk.Tick{Step: step + 1, Key: rng.Key(1).With(uint64(step))}
		must(t, w.Advance(tick))
		w.roster.Kill(w.roster.Adults(nil, agent.All)[step%12])
		must(t, w.Enter(sdk.Batch{Tick: tick, Slots: []agent.Slot{w.roster.Add(0, agent.Orphan)}, Roster: w.roster}))
		w.roster.Settle()
		var sizes [3]int
		for s := range w.roster.Living(agent.All) {
			sizes[w.bodies.At(s).Island]++
		}
		if sizes != [3]int{4, 4, 4} {
			t.Fatalf("at step %d the islands have %v agents", step, sizes)
		}
	}
	if n := w.totals.Migrations; n < 880 || n > 1120 {
		t.Errorf("%d agents migrated, want 1000 ± 39", n)
	}
}
