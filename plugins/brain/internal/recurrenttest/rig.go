// Package recurrenttest stands in for the host in tests of recurrent brains.
package recurrenttest

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/work"
)

// The sizes of [Stage].
const (
	Sensors   = 7
	Effectors = 3
)

// Stage has sensors of either sign, two actions in [0, 1], and one in [−2, 6].
var Stage = sdk.Stage{
	Name:         "live",
	Observations: sdk.Ports{{Name: "eye", Shape: []int{2, 3}, Min: -2, Max: 2}, {Name: "nose", Min: -2, Max: 2}},
	Actions:      sdk.Ports{{Name: "legs", Shape: []int{2}, Max: 1}, {Name: "turn", Min: -2, Max: 6}},
}

// Brain is all that a recurrent brain can do.
type Brain interface {
	sdk.Brain
	sdk.Nursery
	sdk.Genetic
	sdk.Probe
	state.Keeper
}

// A Rig drives a brain, and fails the test at any error.
type Rig struct {
	Brain
	sdk.Setup
	t testing.TB
}

// Setup returns what a constructor needs, with [Stage] unless others are given.
func Setup(t testing.TB, workers int, stages ...sdk.Stage) sdk.Setup {
	if len(stages) == 0 {
		stages = []sdk.Stage{Stage}
	}
	pool := work.NewPool(workers)
	t.Cleanup(pool.Close)
	return sdk.Setup{Roster: agent.NewRoster(1), Stages: stages, Workers: pool}
}

// New builds a brain.
func New[P any, B Brain](t testing.TB, build func(sdk.Setup, P) (B, error), s sdk.Setup, p P) *Rig {
	brain, err := build(s, p)
	r := &Rig{brain, s, t}
	r.Must(err)
	return r
}

// Must fails the test if there is an error.
func (r *Rig) Must(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

// Bear adds n agents with the same parents.
func (r *Rig) Bear(n int, parents agent.Parents) []agent.Slot {
	slots := make([]agent.Slot, n)
	for i := range slots {
		slots[i] = r.Roster.Add(0, parents)
	}
	r.Must(r.Born(sdk.Batch{Slots: slots, Roster: r.Roster}, slices.Repeat([]agent.Parents{parents}, n)))
	return slots
}

// Load adds n agents that share a genome.
func (r *Rig) Load(n int, g sdk.Genome) []agent.Slot {
	slots := r.Bear(n, agent.Orphan)
	r.Must(r.Decode(g, slots))
	return slots
}

// Genome returns an agent's genome.
func (r *Rig) Genome(s agent.Slot) sdk.Genome {
	genomes, err := r.Encode([]agent.Slot{s})
	r.Must(err)
	return genomes[0]
}

// Genes reads an agent's genome by the format in the README: a column for each hidden unit.
func (r *Rig) Genes(s agent.Slot) [][]float64 {
	data := r.Genome(s)
	var genes []float64
	for word := range slices.Chunk(data[15:len(data)-4], 4) {
		genes = append(genes, float64(math.Float32frombits(binary.LittleEndian.Uint32(word))))
	}
	return slices.Collect(slices.Chunk(genes, int(binary.LittleEndian.Uint32(data[11:]))))
}

// Activity returns that of an agent's hidden units.
func (r *Rig) Activity(s agent.Slot) []float32 {
	units, err := r.Units(s)
	r.Must(err)
	activity := sdk.Rows{Data: make([]float32, len(units)), Width: len(units)}
	r.Must(r.Read([]agent.Slot{s}, activity))
	return activity.Data
}

// Act has the slots think in a stage, and returns their actions end to end.
func (r *Rig) Act(stage int, slots []agent.Slot, observations []float32) []float32 {
	var actions sdk.Rows
	actions.Resize(len(slots), r.Stages[stage].Actions.Width())
	seen := sdk.Rows{Data: observations, Width: r.Stages[stage].Observations.Width()}
	r.Must(r.Think(sdk.Batch{Stage: stage, Slots: slots, Roster: r.Roster}, seen, actions))
	return actions.Data
}

// Near fails the test unless got is want, to the precision of float32.
func (r *Rig) Near(what string, got []float32, want []float64) {
	r.t.Helper()
	if !slices.EqualFunc(got, want, func(g float32, w float64) bool { return math.Abs(float64(g)-w) < 1e-4 }) {
		r.t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// Sights returns n observations in ±2, of which a third are 0.
func Sights(key, n int) []float32 {
	r, x := rng.Key(key).Stream(), make([]float32, n)
	for i := range x {
		if r.IntN(3) > 0 {
			x[i] = float32(r.Uniform(-2, 2))
		}
	}
	return x
}

// Logistic is S.
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Weigh returns Σ x[i]·rows[i][column].
func Weigh[T float32 | float64](x []T, rows [][]float64, column int) float64 {
	sum := 0.0
	for i, v := range x {
		sum += float64(v) * rows[i][column]
	}
	return sum
}

// Scaled turns the effectors' activity into the actions of [Stage].
func Scaled(e []float64) []float64 { return []float64{e[0], e[1], -2 + 8*e[2]} }
