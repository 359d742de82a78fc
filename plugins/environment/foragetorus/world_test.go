package foragetorus

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
	"github.com/biotope/biotope/sdk/work"
)

// A rig steps a world by hand.
type rig struct {
	*World
	batch                 sdk.Batch
	observations, actions sdk.Rows
}

func newRig(p Params, seed rng.Key, counts ...int) *rig {
	setup := sdk.Setup{Key: seed, Roster: agent.NewRoster(len(counts)), Groups: make([]sdk.Group, len(counts)), Workers: work.NewPool(1)}
	w, _ := New(setup, p)
	r := &rig{World: w, batch: sdk.Batch{Tick: sdk.Tick{Key: seed.With(0)}, Roster: setup.Roster}}
	for g, n := range counts {
		for range n {
			r.batch.Slots = append(r.batch.Slots, setup.Roster.Add(agent.Group(g), agent.Orphan))
		}
	}
	r.observations.Resize(len(r.batch.Slots), 36)
	r.actions.Resize(len(r.batch.Slots), 4)
	_ = w.Enter(r.batch)
	return r
}

func (r *rig) step() {
	r.batch.Step++
	r.batch.Key = r.batch.Key.With(1)
	_ = r.Act(r.batch, r.actions)
	_ = r.Advance(r.batch.Tick)
}

func (r *rig) stepAtRandom() {
	random := r.batch.Key.With(2).Stream()
	for i := range r.actions.Data {
		r.actions.Data[i] = random.Float32()
	}
	r.step()
}

func sized(width, height int) Params {
	p := param.Defaults[Params]()
	p.Width, p.Height = width, height
	return p
}

// A twin is a forager written the obvious way. Its heading is clockwise from up.
type twin struct{ x, y, heading, eaten int }

func (a twin) toward(turn int, p Params) (x, y int) {
	sin, cos := math.Sincos(float64(a.heading+turn) * math.Pi / 4)
	return (a.x + int(math.Round(sin)) + p.Width) % p.Width, (a.y + int(math.Round(cos)) + p.Height) % p.Height
}

func (a twin) view(p Params) []int32 {
	var cells []int32
	for turn := -1; turn <= 1; turn++ {
		x, y := a.toward(turn, p)
		cells = append(cells, int32(y*p.Width+x))
	}
	return append(cells, int32(a.y*p.Width+a.x))
}

func (a *twin) act(action []float32, cells []uint8, p Params) {
	if cell := &cells[a.y*p.Width+a.x]; action[3] > 0.5 {
		meal := min(int(*cell), p.Bite)
		a.eaten += meal
		*cell -= uint8(meal)
	}
	if steer := action[1] - action[0]; steer > 0.2 {
		a.heading++
	} else if steer < -0.2 {
		a.heading--
	}
	if action[2] > 0.5 {
		a.x, a.y = a.toward(0, p)
	}
}

func TestMatchesAnObviousTwin(t *testing.T) {
	nibbling := sized(7, 4)
	nibbling.Bite = 2
	for _, p := range []Params{sized(3, 3), nibbling, sized(5, 12)} {
		r := newRig(p, 1, 6)
		twins, reads, writes := make([]twin, 6), make([]int32, 24), make([]int32, 6)
		for i, s := range r.batch.Slots {
			at, _ := r.locate(s)
			twins[i] = twin{x: int(at.X), y: int(at.Y), heading: 2 - int(r.bodies[s].heading)}
		}
		for range 500 {
			cells := slices.Clone(r.pasture.cells)
			_ = r.Footprints(r.batch, reads, writes)
			_ = r.Observe(r.batch, r.observations)
			for i, a := range twins {
				view := a.view(p)
				if !slices.Equal(reads[4*i:][:4], view) || writes[i] != view[3] || r.bodies[i].eaten != int64(a.eaten) {
					t.Fatalf("step %d: %+v should be %+v", r.batch.Step, r.bodies[i], a)
				}
				for field, cell := range view {
					var on float32
					for _, sensor := range r.observations.Row(i)[9*field:][:9] {
						on += sensor
					}
					if on != float32(cells[cell]) {
						t.Fatalf("step %d: %g sensors show %d food", r.batch.Step, on, cells[cell])
					}
				}
			}
			r.stepAtRandom()
			for i := range twins {
				twins[i].act(r.actions.Row(i), cells, p)
			}
			if r.batch.Step%10 != 0 && !bytes.Equal(cells, r.pasture.cells) {
				t.Fatalf("step %d: the food is %v, not %v", r.batch.Step, r.pasture.cells, cells)
			}
		}
	}
}

func TestFoodIsConservedAndFollowsDensity(t *testing.T) {
	p := sized(20, 10)
	r := newRig(p, 2, 30)
	total := r.pasture.standing()
	for _, density := range []float64{0.3, 1, 0, 0.55, 0.5} {
		for range 37 {
			r.stepAtRandom()
			if got := r.pasture.standing() + r.pasture.debt; got != total || slices.Max(r.pasture.cells) > 9 {
				t.Fatalf("step %d: %d food in all, not %d; fullest cell %d", r.batch.Step, got, total, slices.Max(r.pasture.cells))
			}
			if r.batch.Step%10 == 0 && r.pasture.debt != 0 {
				t.Fatalf("step %d: a debt of %d is left after regrowth", r.batch.Step, r.pasture.debt)
			}
		}
		p.Density, total = density, int64(math.Round(density*1000))
		_ = r.Reconfigure(r.batch.Tick, p)
	}
}

func TestEfficiencyIsFoodPerMoveByGroup(t *testing.T) {
	p := sized(50, 50)
	p.Window = 2
	r := newRig(p, 3, 1, 1, 1)
	copy(r.actions.Data, []float32{0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0}) // eats and moves; moves; rests
	for _, food := range []uint8{8, 2} {
		r.pasture.cells[r.bodies[0].view[here]] = food
		r.step()
	}
	// Food is 8/2 + 2, and each mover's moves are 1/2 + 1.
	if eater, mover, all := r.efficiency(0), r.efficiency(1), r.efficiency(agent.All); eater != 4 || mover != 0 || all != 2 {
		t.Errorf("efficiencies are %g, %g and %g in all; want 4, 0 and 2", eater, mover, all)
	}
	r.roster.Kill(0)
	if !table.IsMissing(r.efficiency(0)) || !table.IsMissing(r.efficiency(2)) {
		t.Error("a group that is dead, or has never moved, should have no efficiency")
	}
}

func TestRestoredWorldGoesOnAlike(t *testing.T) {
	original, restored := newRig(sized(9, 9), 4, 5, 5), newRig(sized(9, 9), 5, 5, 5)
	for range 25 {
		original.stepAtRandom()
	}
	var saved bytes.Buffer
	if err := state.Save(&saved, original); err != nil {
		t.Fatal(err)
	}
	if err := state.Restore(saved.Bytes(), restored); err != nil {
		t.Fatal(err)
	}
	restored.batch.Tick = original.batch.Tick
	for range 25 {
		original.stepAtRandom()
		restored.stepAtRandom()
	}
	if !bytes.Equal(original.pasture.cells, restored.pasture.cells) || original.efficiency(1) != restored.efficiency(1) {
		t.Error("the restored world went another way")
	}
}

func TestSceneShowsFoodAndEachGroup(t *testing.T) {
	r := newRig(sized(5, 4), 6, 3, 2)
	r.pasture.cells[13] = 7
	r.bodies[4].view[here], r.bodies[4].heading = 13, 4
	panels, _ := r.Scene()
	second := panels[0].Series[1]
	if panels[0].Cells.Values[13] != 7 || len(second.X) != 2 || second.X[1] != 3 || second.Y[1] != 2 || second.DX[1] != -1 {
		t.Errorf("the scene is %+v", panels[0])
	}
}

func BenchmarkAgentStep(b *testing.B) {
	const agents, scripts = 200, 64
	r := newRig(param.Defaults[Params](), 1, agents)
	reads, writes := make([]int32, 4*agents), make([]int32, agents)
	// Like evolved agents, these mostly move and eat, and turn unpredictably.
	random, script := rng.Key(1).Stream(), make([]float32, scripts*agents*4)
	for i := range script {
		script[i] = random.Float32() + 0.4*float32(i%4/2)
	}
	b.ReportAllocs()
	for b.Loop() {
		r.actions.Data = script[r.batch.Step%scripts*agents*4:][:agents*4]
		_ = r.Footprints(r.batch, reads, writes)
		_ = r.Observe(r.batch, r.observations)
		r.step()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/agents, "ns/agent-step")
}
