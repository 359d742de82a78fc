// Package rnn is the evolved recurrent network of Hope, Stoianov and Zorzi (2006).
package rnn

import (
	"github.com/biotope/biotope/plugins/brain/internal/recurrent"
	"github.com/biotope/biotope/sdk"
)

// Plugin is the rnn brain.
var Plugin = sdk.NewBrain(sdk.About{
	Name:         "rnn",
	Summary:      "A recurrent network of leaky logistic units without biases, whose weights and number of hidden units evolve.",
	Citations:    []string{"Hope, Stoianov and Zorzi (2006). Searching for Emergent Representations in Evolved Dynamical Systems."},
	StateVersion: 1,
	Bits:         true,
}, New, sdk.PerAgent("hidden_units", "units", "Number of hidden units.", (*Brain).Hidden))

// Params are the settings of the networks, and of their breeding.
type Params struct {
	recurrent.Params
	Retention float64 `default:"0.5" min:"0" max:"1" source:"paper" help:"Share m of its activity that a unit keeps at each update."`
	Update    string  `default:"layered" choices:"layered,synchronous" source:"ours" help:"Effectors read the new hidden activity (layered) or that of the step before (synchronous, the paper's equation to the letter)."`
	Feedback  bool    `source:"ours" help:"Whether effectors also connect back to hidden units."`
}

// Brain is the networks of one group.
type Brain struct{ *recurrent.Networks }

var (
	_ sdk.Reconfigurer[Params] = (*Brain)(nil)
	_ sdk.Sizer                = Params{}
)

// New builds a brain in which every unit, hidden or effector, follows
//
//	u ← m·u + (1−m)·S(Σ w·u)
func New(s sdk.Setup, p Params) (*Brain, error) {
	m := float32(p.Retention)
	update := func(t *recurrent.Tile) { t.Step(m) }
	if p.Update == "synchronous" {
		update = func(t *recurrent.Tile) {
			t.Act()
			t.Relax(m)
			t.Hold()
		}
	}
	networks, err := recurrent.New(s, p.Params, recurrent.Model{Feedback: p.Feedback, Retention: m, Update: update})
	if err != nil {
		return nil, err
	}
	return &Brain{networks}, nil
}

// Reconfigure adopts new settings of mutation.
func (b *Brain) Reconfigure(_ sdk.Tick, p Params) error {
	b.SetParams(p.Params)
	return nil
}
