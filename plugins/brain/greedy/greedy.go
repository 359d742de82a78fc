// Package greedy is the brain "greedy", a forager that follows one rule: eat, and go for more.
package greedy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
)

// Plugin is the brain "greedy".
var Plugin = sdk.NewBrain(sdk.About{
	Name:      "greedy",
	Summary:   "Eats what it stands on, and steps onto the richest of the three cells ahead.",
	Stateless: true,
}, New)

// Params are the settings of greedy.
type Params struct {
	Weber float64 `default:"0" min:"0" max:"10" source:"ours" live:"true" help:"Noise of perception: a quantity n is seen as normal about n, with this times n as its standard deviation."`
}

// The first three fields of the port "food".
const (
	left = iota
	ahead
	right
)

// A Brain forages by rule.
type Brain struct {
	params  Params
	layouts []layout // by stage
}

var _ sdk.Reconfigurer[Params] = (*Brain)(nil)

// A layout says where a stage's ports lie in their rows.
type layout struct {
	food                   int
	worth                  []float32 // what each sensor of a field adds to its quantity
	left, right, move, eat int
}

// New builds the brain, or refuses an environment that lacks a forager's ports.
func New(s sdk.Setup, p Params) (*Brain, error) {
	br := &Brain{params: p, layouts: make([]layout, len(s.Stages))}
	for i, stage := range s.Stages {
		if !stage.HasPorts() {
			continue
		}
		if err := br.layouts[i].find(stage); err != nil {
			return nil, fmt.Errorf("greedy does not fit the stage %q: %w; it fits forage-torus and mini-world", stage.Name, err)
		}
	}
	return br, nil
}

func (l *layout) find(stage sdk.Stage) error {
	food, offset, ok := stage.Observations.Find("food")
	if !ok || len(food.Shape) != 2 || food.Shape[0] <= right {
		return errors.New(`there is no observation "food" with three fields of sensors`)
	}
	l.food, l.worth = offset, slices.Repeat([]float32{1}, food.Shape[1])
	switch food.Encoding {
	case "random-position", "thermometer":
	case "one-hot":
		for i := range l.worth {
			l.worth[i] = float32(i + 1)
		}
	default:
		return fmt.Errorf("it cannot read food in the encoding %q", food.Encoding)
	}
	offsets := []*int{&l.left, &l.right, &l.move, &l.eat}
	for i, name := range []string{"left", "right", "move", "eat"} {
		if _, *offsets[i], ok = stage.Actions.Find(name); !ok {
			return fmt.Errorf("there is no action %q", name)
		}
	}
	return nil
}

// quantity decodes one field.
func (l *layout) quantity(observation []float32, field int) float64 {
	sensors := observation[l.food+field*len(l.worth):]
	var n float32
	for i, worth := range l.worth {
		n += float32(worth * sensors[i])
	}
	return float64(n)
}

// Reconfigure implements sdk.Reconfigurer.
func (br *Brain) Reconfigure(_ sdk.Tick, p Params) error {
	br.params = p
	return nil
}

// Think turns toward the richest cell. It keeps straight on if no side is richer, and tosses a coin
// between equal sides.
func (br *Brain) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	l := &br.layouts[b.Stage]
	for i, s := range b.All() {
		r := b.Rand(s)
		var seen [3]float64
		for field := range seen {
			seen[field] = l.quantity(observations.Row(i), field)
			if br.params.Weber > 0 {
				seen[field] *= 1 + float64(br.params.Weber*r.Normal())
			}
		}
		action := actions.Row(i)
		clear(action)
		action[l.move], action[l.eat] = 1, 1
		switch {
		case seen[ahead] >= max(seen[left], seen[right]):
		case seen[left] > seen[right] || (seen[left] == seen[right] && r.Chance(0.5)):
			action[l.left] = 1
		default:
			action[l.right] = 1
		}
	}
	return nil
}
