// Package miniworld is the environment "mini-world", an apparatus in which a forager chooses between
// two bundles of food.
package miniworld

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

// Plugin is the environment "mini-world".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:         "mini-world",
	Summary:      "A 3 x 3 test world in which a forager steps onto the food at top left or at top right.",
	Citations:    []string{forager.Citation},
	StateVersion: 1,
	Bits:         true,
}, New)

// Params are the settings of mini-world.
type Params struct {
	MaxSteps int `default:"100" min:"1" max:"10000" unit:"steps" source:"ours" help:"A trial with no choice by then is undecided."`
	forager.Params
}

// The headings from the centre.
const (
	topRight space.Heading = 1 + iota
	up
	topLeft
)

// A World holds any number of trials, each apart from the others.
type World struct {
	params Params
	eyes   *forager.Eyes
	legs   *forager.Legs
	trials *agent.Column[trial]
}

var (
	_ sdk.BitObserver = (*World)(nil)
	_ sdk.Apparatus   = (*World)(nil)
	_ state.Keeper    = (*World)(nil)
)

// A trial is an agent in the centre of a world.
type trial struct {
	key     rng.Key
	ring    [space.Headings]uint8 // the food around it
	heading space.Heading
	reached uint8 // the food that its last step ended on
}

// New builds the apparatus.
func New(s sdk.Setup, p Params) (*World, error) {
	return &World{
		params: p, eyes: forager.NewEyes(p.Params), legs: forager.NewLegs(p.Params),
		trials: agent.NewColumn[trial](s.Roster),
	}, nil
}

// Stages implements sdk.Environment.
func (w *World) Stages() []sdk.Stage {
	observations, actions := w.params.Ports()
	return []sdk.Stage{{
		Name: "forage", Observations: observations, Actions: actions,
		Help: "The agent looks and turns freely, but can step only onto food, which is its choice.",
	}}
}

// Design implements sdk.Apparatus.
func (w *World) Design() sdk.Design {
	levels := make([]float32, forager.MaxFood)
	for i := range levels {
		levels[i] = float32(i + 1)
	}
	return sdk.Design{
		Factors:  []sdk.Factor{{Name: "left", Levels: levels}, {Name: "right", Levels: slices.Clone(levels)}},
		Choices:  []string{"left", "right"},
		MaxSteps: w.params.MaxSteps,
	}
}

// Enter has nothing to do: a trial is set up by Begin.
func (w *World) Enter(sdk.Batch) error { return nil }

// Begin lays out the two bundles, and faces the agent up.
func (w *World) Begin(b sdk.Batch, conditions sdk.Rows) error {
	for i, s := range b.Slots {
		t := w.trials.At(s)
		*t = trial{key: b.Key.With(uint64(b.Roster.ID(s))), heading: up}
		for side, heading := range [...]space.Heading{topLeft, topRight} {
			food := conditions.Row(i)[side]
			if food < 0 || food > forager.MaxFood || food != float32(uint8(food)) {
				return fmt.Errorf("a bundle of %g food cannot be laid out; use a whole number from 0 to %d", food, forager.MaxFood)
			}
			t.ring[heading] = uint8(food)
		}
	}
	return nil
}

// Observe implements sdk.Observer.
func (w *World) Observe(b sdk.Batch, rows sdk.Rows) error { return w.eyes.Observe(w, b, rows) }

// ObserveBits implements sdk.BitObserver. The centre is always bare.
func (w *World) ObserveBits(b sdk.Batch, bits []uint64) error {
	glances := w.eyes.Open(len(b.Slots))
	for i, s := range b.Slots {
		t, g := w.trials.At(s), &glances[i]
		g.Random = forager.Random(b.Key, t.key)
		g.Food[0], g.Food[1] = t.ring[(t.heading+1)%space.Headings], t.ring[t.heading%space.Headings]
		g.Food[2], g.Food[3] = t.ring[(t.heading-1)%space.Headings], 0
	}
	w.eyes.Show(bits, glances)
	return nil
}

// Act turns each agent, and lets it step if it then faces food.
func (w *World) Act(b sdk.Batch, actions sdk.Rows) error {
	deeds := w.legs.Decide(actions, len(b.Slots))
	for i, s := range b.Slots {
		t := w.trials.At(s)
		heading := (t.heading + deeds[i].Turn) % space.Headings
		t.heading, t.reached = heading, t.ring[heading]*deeds[i].Moves
	}
	return nil
}

// Choices implements sdk.Apparatus.
func (w *World) Choices(b sdk.Batch, choices []int32) error {
	for i, s := range b.Slots {
		t, choice := w.trials.At(s), int32(0)
		if t.heading == topRight {
			choice = 1
		}
		if t.reached == 0 {
			choice = sdk.Undecided
		}
		choices[i] = choice
	}
	return nil
}

// State implements state.Keeper.
func (w *World) State(a *state.Archive) { a.Keep(w.trials) }
