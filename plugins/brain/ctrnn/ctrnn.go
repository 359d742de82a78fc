// Package ctrnn is the continuous-time recurrent network of Beer (1995).
package ctrnn

import (
	"github.com/biotope/biotope/plugins/brain/internal/recurrent"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/vec"
)

// Plugin is the ctrnn brain.
var Plugin = sdk.NewBrain(sdk.About{
	Name:         "ctrnn",
	Summary:      "A continuous-time recurrent network, whose weights, biases, time constants and number of hidden units evolve.",
	Citations:    []string{"Beer (1995). On the Dynamics of Small Continuous-Time Recurrent Neural Networks. Adaptive Behavior 3(4)."},
	StateVersion: 1,
	Bits:         true,
}, New, sdk.PerAgent("hidden_units", "units", "Number of hidden units.", (*Brain).Hidden))

// Params are the settings of the networks, and of their breeding.
type Params struct {
	recurrent.Params
	MinTau float64 `default:"1" min:"1" max:"1e6" unit:"steps" source:"ours" help:"Least time constant; below one step, Euler's method would overshoot."`
	MaxTau float64 `default:"4" min:"1" max:"1e6" unit:"steps" source:"ours" help:"Greatest time constant."`
}

// The rows of a unit's genes besides its weights.
const (
	bias = iota
	slowness
	traits
)

// The rows of a unit's state besides its activity.
const (
	potential = iota // y + θ
	rate             // 1/τ
	variables
)

// Brain is the networks of one group.
type Brain struct{ *recurrent.Networks }

var (
	_ sdk.Reconfigurer[Params] = (*Brain)(nil)
	_ sdk.Sizer                = Params{}
)

// New builds a brain whose hidden units follow, by Euler's method with a step of 1,
//
//	τ·dy/dt = −y + Σ w·S(y + θ) + Σ w·sensor
func New(s sdk.Setup, p Params) (*Brain, error) {
	if p.MinTau > p.MaxTau {
		return nil, param.Invalid("min_tau", "%g is more than max_tau, %g; lower it, or raise max_tau", p.MinTau, p.MaxTau)
	}
	networks, err := recurrent.New(s, p.Params, recurrent.Model{Traits: traits, Variables: variables, Rest: p.rest, Update: update})
	if err != nil {
		return nil, err
	}
	return &Brain{networks}, nil
}

// rest starts a network at y = 0. A gene g gives τ = min + (max − min)·S(g), so that no mutation
// can take it out of bounds.
func (p Params) rest(w recurrent.Network) {
	copy(w.Variable(potential), w.Trait(bias))
	vec.Logistic(w.Activity(), w.Trait(bias))
	rates := w.Variable(rate)
	vec.Logistic(rates, w.Trait(slowness))
	least, span := float32(p.MinTau), float32(p.MaxTau-p.MinTau)
	for u, share := range rates {
		rates[u] = 1 / (least + float32(span*share))
	}
}

func update(t *recurrent.Tile) {
	t.Drive()
	// Each pass takes every network, so that the CPU need not wait for one call to end before the next.
	for k := range t.Len() {
		w := t.Network(k)
		vec.AddScaled(w.Sums(), w.Trait(bias), 1)
	}
	for k := range t.Len() {
		w := t.Network(k)
		vec.Approach(w.Variable(potential), w.Sums(), w.Variable(rate))
	}
	for k := range t.Len() {
		w := t.Network(k)
		vec.Logistic(w.Activity(), w.Variable(potential))
	}
	t.Hold()
	t.Act()
}

// Reconfigure adopts new settings of mutation.
func (b *Brain) Reconfigure(_ sdk.Tick, p Params) error {
	b.SetParams(p.Params)
	return nil
}
