package neuralmaps

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/plugins/environment/vocalpopulation"
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
	"github.com/biotope/biotope/sdk/work"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rig steps a world and a brain as the host would, and plays the same sounds to twins if it has any.
type rig struct {
	testing.TB
	world                 *vocalpopulation.World
	brain                 *Brain
	stages                []sdk.Stage
	twins                 []*twin
	step                  int64
	observations, actions sdk.Rows
}

func newRig(t testing.TB, agents, workers int, w vocalpopulation.Params, p Params) *rig {
	setup := sdk.Setup{Key: 7, Roster: agent.NewRoster(1), Workers: work.NewPool(workers)}
	t.Cleanup(setup.Workers.Close)
	world, err := vocalpopulation.New(setup, w)
	must(t, err)
	setup.Stages = world.Stages()
	brain, err := New(setup, p)
	must(t, err)
	founders := sdk.Batch{Roster: setup.Roster}
	for range agents {
		founders.Slots = append(founders.Slots, setup.Roster.Add(0, agent.Orphan))
	}
	must(t, world.Enter(founders))
	founders.Key++
	must(t, brain.Born(founders, nil))
	setup.Roster.Settle()
	return &rig{TB: t, world: world, brain: brain, stages: setup.Stages}
}

func (r *rig) export(name string, s int, in sdk.Rows) (rows [][]float64) {
	out, err := r.brain.Export(name, agent.Slot(s), in)
	must(r, err)
	for i := range out.Len() {
		rows = append(rows, wide(out.Row(i)))
	}
	return rows
}

func (r *rig) withTwins() *rig {
	for s := range r.brain.speakers {
		r.twins = append(r.twins, &twin{Params: r.brain.Params, m: r.export(speech.ExportMotor, s, sdk.Rows{})})
	}
	return r
}

func (r *rig) run(steps int) *rig {
	for range steps {
		r.step++
		tick := func(call int) sdk.Tick {
			return sdk.Tick{Step: r.step, Key: rng.Key(5).With(uint64(r.step)).With(uint64(call))}
		}
		for i, stage := range r.stages {
			slots, err := r.world.Pick(tick(i), i)
			if must(r, err); len(slots) == 0 {
				continue
			}
			b := sdk.Batch{Tick: tick(10 + i), Stage: i, Slots: slots, Roster: r.brain.roster}
			r.observations.Resize(len(slots), stage.Observations.Width())
			r.actions.Resize(len(slots), stage.Actions.Width())
			must(r, r.world.Observe(b, r.observations))
			b.Tick = tick(20 + i)
			must(r, r.brain.Think(b, r.observations, r.actions))
			b.Tick = tick(30 + i)
			must(r, r.world.Act(b, r.actions))
			for row := 0; row < len(slots) && r.twins != nil; row++ {
				r.mirror(r.twins[slots[row]], stage, r.observations.Row(row))
			}
		}
		must(r, r.world.Advance(tick(40)))
	}
	return r
}

func (r *rig) mirror(a *twin, stage sdk.Stage, row []float32) {
	switch stage.Name {
	case speech.StageWake:
		for i := range a.Neurons {
			a.v = append(a.v, wide(row[2*i:2*i+2]))
		}
	case speech.StageBabble, speech.StageHear:
		for vocalisation := range slices.Chunk(row, len(row)/stage.Observations[0].Shape[0]) {
			a.hear(vocalisation, stage.Name == speech.StageBabble)
		}
	}
}

func (r *rig) saved() []byte {
	var b bytes.Buffer
	must(r, state.Save(&b, r.brain))
	return b.Bytes()
}

func furthest(a, b [][]float64) (most float64) {
	for i := range a {
		for d := range a[i] {
			most = max(most, math.Abs(a[i][d]-b[i][d]))
		}
	}
	return most
}

// weightError compares an agent's weights with the sums of its twin's over each unit, relative to the greatest.
func (r *rig) weightError(s int) float64 {
	a := r.brain.speakers[s]
	var got, want, zero [][]float64
	for u := range a.ear.units {
		got = append(got, wide(a.link.weights.Row(u)[:len(a.unit)]))
		want, zero = append(want, make([]float64, len(a.unit))), append(zero, make([]float64, len(a.unit)))
	}
	for i, u := range a.unit {
		for j, w := range r.twins[s].link.w[i] {
			want[u][j] += w
		}
	}
	return furthest(got, want) / furthest(want, zero)
}

func small() (vocalpopulation.Params, Params) {
	w, p := param.Defaults[vocalpopulation.Params](), param.Defaults[Params]()
	w.Babbles, w.Hearers, p.Neurons = 20, 1, 70
	return w, p
}

func TestMapsMatchAPlainTwin(t *testing.T) {
	for _, c := range []struct {
		name           string
		set            func(*vocalpopulation.Params, *Params)
		motor, weights float64
	}{
		{"every term", func(_ *vocalpopulation.Params, p *Params) { p.Tolerance = 0 }, 2e-6, 2e-5},
		{"default tolerance", func(*vocalpopulation.Params, *Params) {}, 2e-4, 2e-3},
		{"linear tract, the chapter's rules", func(w *vocalpopulation.Params, p *Params) {
			w.Tract, w.Rest, p.Tolerance, p.Normalise, p.AttuneOwn, p.Decay = "linear", 1, 0, false, false, 1
		}, 2e-6, 2e-5},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Broad tuning leaves no sample unheard by so few neurons: the tolerance would ignore it.
			w, p := small()
			p.PerceptualWidth = 0.08
			c.set(&w, &p)
			r := newRig(t, 3, 1, w, p).withTwins()
			before := r.export(speech.ExportMotor, 0, sdk.Rows{})
			r.run(8)
			for s, a := range r.twins {
				ear := furthest(r.export(speech.ExportPerceptual, s, sdk.Rows{}), a.v)
				motor := furthest(r.export(speech.ExportMotor, s, sdk.Rows{}), a.m)
				if weights := r.weightError(s); !(ear <= 2e-6 && motor <= c.motor && weights <= c.weights) {
					t.Errorf("agent %d is off by %.2g in its ear, %.2g in its motor map and %.2g in its weights", s, ear, motor, weights)
				}
			}
			if moved := furthest(before, r.twins[0].m); moved < 10*c.motor {
				t.Errorf("the motor map moved by only %.2g, so the comparison says nothing", moved)
			}
		})
	}
}

func TestFusedNeuronsAndRelaxationMatchThePlainTwin(t *testing.T) {
	w, p := small()
	// A still motor map keeps the two from parting over a near tie. A fast ear makes neurons meet.
	p.Neurons, p.MotorRate, p.PerceptualRate, p.PerceptualWidth, p.MotorWidth, p.MotorLateral = 40, 0, 0.02, 0.06, 0.2, true
	r := newRig(t, 1, 1, w, p).withTwins().run(2*pageLength + 90)
	a := r.twins[0]
	if ear, weights := furthest(r.export(speech.ExportPerceptual, 0, sdk.Rows{}), a.v), r.weightError(0); !(ear < 2e-4 && weights < 3e-3) {
		t.Errorf("off by %.2g in the ear and %.2g in the weights", ear, weights)
	}
	if units := r.brain.speakers[0].ear.units; units > p.Neurons/2 {
		t.Errorf("%d of %d neurons are still apart, so the comparison says little", units, p.Neurons)
	}
	for i := range 10 {
		for _, c := range []struct {
			export  string
			weights *hebbian
			neurons [][]float64
			width   float32
		}{{speech.ExportRelaxPerceptual, &a.lateral, a.v, p.PerceptualWidth}, {speech.ExportRelaxMotor, &a.motorLateral, a.m, p.MotorWidth}} {
			probe := sdk.Rows{Width: len(c.neurons[i])}
			for _, x := range c.neurons[i] {
				probe.Data = append(probe.Data, float32(x)+0.01)
			}
			got, want := r.export(c.export, 0, probe), c.weights.relax(c.neurons, wide(probe.Data), c.width)
			if !(furthest(got, [][]float64{want}) < 0.005) {
				t.Errorf("%s takes %v to %v, want %v", c.export, probe.Data, got, want)
			}
		}
	}
}

func TestNoBitDependsOnWorkersKernelsLookingOrRestoring(t *testing.T) {
	w, p := small()
	p.PerceptualRate, p.MotorLateral = 0.05, true
	const agents, steps = 4, 240
	want := newRig(t, agents, 1, w, p).run(steps).saved()
	check := func(name string, r *rig) {
		if !bytes.Equal(r.saved(), want) {
			t.Errorf("%s: the maps differ", name)
		}
	}
	check("three workers", newRig(t, agents, 3, w, p).run(steps))
	vec.EachLevel(func(level vec.Level) { check(level.String(), newRig(t, agents, 1, w, p).run(steps)) })

	r := newRig(t, agents, 1, w, p)
	for range steps / 20 {
		r.run(20).export(speech.ExportRelaxPerceptual, 1, sdk.Rows{Data: []float32{0.5, 0.4}, Width: 2})
		_, err := r.brain.Scene()
		must(t, err)
		fresh, err := New(sdk.Setup{Roster: r.brain.roster, Stages: r.stages, Workers: r.brain.workers}, p)
		must(t, err)
		must(t, state.Restore(r.saved(), fresh))
		r.brain = fresh
	}
	check("looked at and restored", r)
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	w, p := small()
	r := newRig(t, 2, 1, w, p).run(3 * pageLength)
	if n := testing.AllocsPerRun(100, func() { r.run(1) }); n > 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		newRig(b, 20, 1, param.Defaults[vocalpopulation.Params](), param.Defaults[Params]()).run(6000).brain.catchUp()
	}
}
