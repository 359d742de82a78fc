package recurrent_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/plugins/brain/ctrnn"
	rt "github.com/biotope/biotope/plugins/brain/internal/recurrenttest"
	"github.com/biotope/biotope/plugins/brain/rnn"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

func newRNN(t testing.TB, change func(*rnn.Params), stages ...sdk.Stage) *rt.Rig {
	p := param.Defaults[rnn.Params]()
	if change != nil {
		change(&p)
	}
	return rt.New(t, rnn.New, rt.Setup(t, 1, stages...), p)
}

// eachKind runs a test on every kind of network, with 1 to 40 hidden units.
func eachKind(t *testing.T, test func(t *testing.T, build func(workers int) *rt.Rig)) {
	plain, continuous := param.Defaults[rnn.Params](), param.Defaults[ctrnn.Params]()
	plain.MinHidden, plain.MaxHidden, plain.ResizeChance = 1, 40, 0.3
	continuous.Params = plain.Params
	literal := plain
	literal.Feedback, literal.Update = true, "synchronous"
	for name, p := range map[string]rnn.Params{"rnn": plain, "literal": literal} {
		t.Run(name, func(t *testing.T) {
			test(t, func(workers int) *rt.Rig { return rt.New(t, rnn.New, rt.Setup(t, workers), p) })
		})
	}
	t.Run("ctrnn", func(t *testing.T) {
		test(t, func(workers int) *rt.Rig { return rt.New(t, ctrnn.New, rt.Setup(t, workers), continuous) })
	})
}

// live returns the actions of the slots over a few steps, thought in batches of a size.
func live(r *rt.Rig, slots []agent.Slot, batch int) []float32 {
	var actions []float32
	for step := range 4 {
		seen := rt.Sights(step, len(slots)*rt.Sensors)
		for part := range slices.Chunk(slots, batch) {
			actions, seen = append(actions, r.Act(0, part, seen[:len(part)*rt.Sensors])...), seen[len(part)*rt.Sensors:]
		}
	}
	return actions
}

func TestSameBitsHoweverThought(t *testing.T) {
	eachKind(t, func(t *testing.T, build func(int) *rt.Rig) {
		var want []float32
		vec.EachLevel(func(level vec.Level) {
			for _, c := range []struct{ workers, batch int }{{1, 1}, {1, 7}, {3, 1200}} {
				r := build(c.workers)
				slots := r.Bear(600, agent.Orphan)
				slots = append(slots, r.Bear(600, agent.Parents{1, 2})...)
				if got := live(r, slots, c.batch); want == nil {
					want = got
				} else if !slices.Equal(got, want) {
					t.Errorf("%v with %+v differs from plain Go, one at a time", level, c)
				}
			}
		})
	})
}

// A batch is sorted by stamping its members. Stamps come round again, and one that was left behind must not count.
func TestOnlyMembersThink(t *testing.T) {
	const units = 200 // enough for sorting to pay
	r := newRNN(t, func(p *rnn.Params) { p.MinHidden, p.MaxHidden = units, units })
	slots := r.Bear(50, agent.Orphan)
	read := func() []float32 {
		activity := sdk.Rows{Data: make([]float32, units), Width: units}
		r.Must(r.Read(slots[:1], activity))
		return activity.Data
	}
	r.Act(0, slots, rt.Sights(0, 50*rt.Sensors))
	before := read()
	for range 300 {
		r.Act(0, slots[1:], rt.Sights(0, 49*rt.Sensors))
	}
	if !slices.Equal(read(), before) {
		t.Error("a network that was in no batch has changed")
	}
}

func TestSharedGenomeActsAsOwn(t *testing.T) {
	eachKind(t, func(t *testing.T, build func(int) *rt.Rig) {
		r := build(1)
		original := r.Bear(1, agent.Orphan)
		genome := r.Genome(original[0])
		var own []agent.Slot
		for range 5 {
			r.Load(1, r.Genome(r.Bear(1, agent.Orphan)[0]))
			own = append(own, r.Load(1, genome)...)
		}
		shared := r.Load(5, genome)
		r.Must(r.Clamp(shared, slices.Repeat([]sdk.Lesion{{{Value: 1}}}, 5)))
		live(r, shared, 5)
		r.Must(r.Decode(genome, shared))
		if !slices.Equal(live(r, shared, 5), live(r, own, 1)) {
			t.Error("slots that share a genome, used and decoded again, differ from fresh ones")
		}
		if !slices.Equal(live(r, r.Load(1, genome), 1), live(r, original, 1)) || !bytes.Equal(r.Genome(shared[0]), genome) {
			t.Error("a decoded network differs from the original")
		}
	})
}

func TestStateResumes(t *testing.T) {
	eachKind(t, func(t *testing.T, build func(int) *rt.Rig) {
		first, second := build(1), build(1)
		slots := first.Bear(20, agent.Orphan)
		first.Roster.Kill(slots[0])
		first.Roster.Settle()
		live(first, slots[1:], 20)
		var roster, brain bytes.Buffer
		first.Must(state.Save(&roster, first.Roster))
		first.Must(state.Save(&brain, first.Brain))
		second.Must(state.Restore(roster.Bytes(), second.Roster))
		if state.Restore(brain.Bytes()[:brain.Len()/2], second.Brain) == nil {
			t.Error("half a state was restored")
		}
		second.Must(state.Restore(brain.Bytes(), second.Brain))
		first.Bear(1, agent.Parents{3, 4})
		second.Bear(1, agent.Parents{3, 4})
		if !slices.Equal(live(first, slots, 20), live(second, slots, 20)) {
			t.Error("the restored brain acts differently")
		}
	})
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	eachKind(t, func(t *testing.T, build func(int) *rt.Rig) {
		r := build(1)
		all := sdk.Batch{Slots: r.Bear(30, agent.Orphan), Roster: r.Roster}
		birth, parents := sdk.Batch{Slots: all.Slots[:1], Roster: r.Roster}, []agent.Parents{{1, 2}}
		seen, actions := sdk.Rows{Data: rt.Sights(0, 30*rt.Sensors), Width: rt.Sensors}, sdk.Rows{}
		actions.Resize(30, rt.Effectors)
		if n := testing.AllocsPerRun(1, func() {
			for birth.Key = range 300 {
				r.Must(r.Think(all, seen, actions))
				r.Must(r.Born(birth, parents))
			}
		}); n > 0 {
			t.Errorf("%g allocations", n)
		}
	})
}

func TestEachStageHasItsOwnPorts(t *testing.T) {
	hear := sdk.Stage{Name: "hear", Observations: sdk.Ports{{Name: "sound"}}}
	speak := sdk.Stage{Name: "speak", Actions: sdk.Ports{{Name: "voice", Max: 2}}}
	r := newRNN(t, func(p *rnn.Params) { p.Retention = 0 }, rt.Stage, hear, sdk.Stage{}, speak)
	w := rnn.NewWiring(rt.Sensors+1, 1, rt.Effectors+1)
	w.FromSensor[rt.Sensors][0], w.FromHidden[0][0], w.ToEffector[rt.Effectors][0] = 1, 2, 3
	slots := r.Load(1, w.Genome())
	r.Act(1, slots, []float32{-1.5})
	r.Near("voice", r.Act(3, slots, nil), []float64{2 * rt.Logistic(3*rt.Logistic(2*rt.Logistic(-1.5)))})
}

func TestActionsStayInBounds(t *testing.T) {
	var ports sdk.Ports
	for bounds := range slices.Chunk(rt.Sights(1, 400), 2) {
		ports = append(ports, sdk.Port{Min: slices.Min(bounds) * 100, Max: slices.Min(bounds)*100 + 1 + slices.Max(bounds)*slices.Max(bounds)*99})
	}
	r := newRNN(t, func(p *rnn.Params) { p.Retention, p.WeightRange = 0, 1000 }, sdk.Stage{Actions: ports})
	actions := r.Act(0, r.Bear(20, agent.Orphan), nil)
	for i, action := range actions {
		if p := ports[i%len(ports)]; !(p.Min <= action && action <= p.Max) {
			t.Fatalf("%v is outside [%v, %v]", action, p.Min, p.Max)
		}
	}
}

func TestMemoryCountsThePorts(t *testing.T) {
	retina := sdk.Stage{Observations: sdk.Ports{{Name: "retina", Shape: []int{50, 50}}}, Actions: rt.Stage.Actions}
	r := newRNN(t, func(p *rnn.Params) { p.MinHidden, p.MaxHidden = 30, 30 }, retina)
	genome := float64(len(r.Genome(r.Bear(1, agent.Orphan)[0])))
	between(t, "the estimate over the genomes' size", r.Brain.(sdk.Sizer).Memory(10)/(10*genome), 1, 1.1)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestRefusesWhatDoesNotFit(t *testing.T) {
	build := func(change func(*rnn.Params), actions ...sdk.Port) error {
		p := param.Defaults[rnn.Params]()
		change(&p)
		_, err := rnn.New(rt.Setup(t, 1, sdk.Stage{Name: "fly", Actions: actions}), p)
		return err
	}
	wantError(t, build(func(*rnn.Params) {}, sdk.Port{Name: "thrust", Max: sdk.Unbounded}), `action "thrust" of stage "fly" needs a finite`)
	wantError(t, build(func(*rnn.Params) {}), "no action")
	wantError(t, build(func(p *rnn.Params) { p.MinHidden = 31 }), "min_hidden: 31 is more")
	wantError(t, build(func(p *rnn.Params) { p.HiddenCap = 20 }), "hidden_cap: 20 is less")

	r := newRNN(t, nil)
	slots := r.Load(1, rnn.NewWiring(rt.Sensors, 3, rt.Effectors).Genome())
	wantError(t, r.Clamp(slots, []sdk.Lesion{{{Unit: 3}}}), "has units 0 to 2")
	wantError(t, r.Clamp(slots, []sdk.Lesion{{{Direction: []float32{1}}}}), "has 1 components")
	wantError(t, r.Decode(rnn.NewWiring(36, 3, 4).Genome(), slots), "has 36 sensors, 4 effectors")
	wantError(t, r.Decode(rnn.NewWiring(rt.Sensors, 33, rt.Effectors).Genome(), slots), "raise hidden_cap")
}

func TestRefusesDamagedGenomes(t *testing.T) {
	r := newRNN(t, nil)
	good := rnn.NewWiring(rt.Sensors, 2, rt.Effectors).Genome()
	slots := r.Load(1, good)
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 0x10
		wantError(t, r.Decode(flipped, slots), "damaged")
		wantError(t, r.Decode(good[:i], slots), "damaged")
	}
	for _, c := range []struct {
		at   int
		word uint32
		text string
	}{
		{0, 2, "version 2"}, {11, math.MaxUint32, "more than the cap"}, {11, 0, "do not fit"}, {11, 3, "do not fit"},
		{15, math.Float32bits(float32(math.Inf(1))), "NaN or infinite"},
	} {
		body := slices.Clone(good[:len(good)-4])
		binary.LittleEndian.PutUint32(body[c.at:], c.word)
		wantError(t, r.Decode(binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body)), slots), c.text)
	}
	if !bytes.Equal(r.Genome(slots[0]), good) {
		t.Error("a refused genome replaced the one before")
	}
}
