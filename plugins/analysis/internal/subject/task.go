package subject

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

// Apparatus is the parameter that says where trials are run. Embed it.
type Apparatus struct {
	Environment param.Plugin `default:"mini-world" role:"environment" help:"The apparatus: an environment whose trials offer a choice between two quantities."`
}

// A Task is the choice of the greater of two quantities. Side i holds factor i, and is choice i.
type Task struct {
	sdk.Design
	// Pairs are the conditions: every pair of unequal quantities, by the first side and then the second.
	Pairs []Pair

	lab        sdk.Lab
	apparatus  param.Plugin
	conditions sdk.Rows
}

// A Pair is one condition of a task.
type Pair struct {
	Level    [2]int // by side, the index into that factor's Levels
	Quantity [2]float64
}

// Greater returns the side that holds more, which is the correct choice.
func (p Pair) Greater() int32 {
	if p.Quantity[1] > p.Quantity[0] {
		return 1
	}
	return 0
}

// Task sets the apparatus up as it is for a subject, and refuses one that offers no comparison.
func (a Apparatus) Task(lab sdk.Lab, s sdk.Subject) (*Task, error) {
	design, err := lab.Design(a.Environment, s)
	if err != nil {
		return nil, err
	}
	if len(design.Factors) != 2 || len(design.Choices) != 2 {
		return nil, fmt.Errorf("%s has %d factors and %d choices, but a comparison needs two of each",
			a.Environment.Name, len(design.Factors), len(design.Choices))
	}
	t := &Task{Design: design, lab: lab, apparatus: a.Environment, conditions: sdk.Rows{Width: 2}}
	for i, first := range design.Factors[0].Levels {
		for j, second := range design.Factors[1].Levels {
			if first != second {
				t.Pairs = append(t.Pairs, Pair{[2]int{i, j}, [2]float64{float64(first), float64(second)}})
				t.conditions.Data = append(t.conditions.Data, first, second)
			}
		}
	}
	if len(t.Pairs) == 0 {
		return nil, fmt.Errorf("%s offers no pair of unequal quantities to compare", a.Environment.Name)
	}
	return t, nil
}

// Quantities returns the values that a side can hold, by level.
func (t *Task) Quantities(side int) []float64 {
	var quantities []float64
	for _, level := range t.Factors[side].Levels {
		quantities = append(quantities, float64(level))
	}
	return quantities
}

// Repeat appends trials of every pair in turn, that many times over, for one subject and one lesion
// (or sdk.Intact). Trial r·len(Pairs)+p is repeat r of pair p. Calls with one key give paired trials.
func (t *Task) Repeat(trials []sdk.Trial, subject, lesion int32, repeats int, key rng.Key) []sdk.Trial {
	trials = slices.Grow(trials, repeats*len(t.Pairs))
	for i := range repeats * len(t.Pairs) {
		trials = append(trials, sdk.Trial{Subject: subject, Condition: int32(i % len(t.Pairs)), Lesion: lesion, Key: key.With(uint64(i))})
	}
	return trials
}

// Run runs a block whose trials' conditions are indices into Pairs. It fills in the block's
// apparatus and conditions.
func (t *Task) Run(b sdk.Block) (sdk.Outcomes, error) {
	b.Apparatus, b.Conditions = t.apparatus, t.conditions
	return t.lab.Run(b)
}
