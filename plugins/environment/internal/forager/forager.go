// Package forager is the body that forage-torus and mini-world share: its sensors, and what its
// actions mean. An agent therefore behaves in a trial as it does in life.
package forager

import "github.com/biotope/biotope/sdk"

// Citation is the paper that both environments follow.
const Citation = "Hope, Stoianov and Zorzi (2006). Searching for Emergent Representations in Evolved Dynamical Systems."

// Params are the settings of a body. A trial environment inherits them from its subject.
type Params struct {
	Code          string  `default:"random-position" choices:"random-position,thermometer,one-hot" source:"paper" inherit:"true" help:"How nine sensors show n food: any n of them, drawn anew at each look; the first n; or the nth."`
	Steering      string  `default:"difference" choices:"difference,separate" source:"ours" inherit:"true" help:"Whether a turn follows right minus left, or each of the two against the threshold on its own."`
	TurnThreshold float32 `default:"0.2" min:"0" max:"1" source:"ours" inherit:"true" help:"An agent turns by 45 degrees when its steering exceeds this."`
	MoveThreshold float32 `default:"0.5" min:"0" max:"1" source:"ours" inherit:"true" help:"An agent steps forward when move exceeds this."`
	EatThreshold  float32 `default:"0.5" min:"0" max:"1" source:"ours" inherit:"true" help:"An agent eats when eat exceeds this."`
}

// Ports returns what a body senses and does.
func (p Params) Ports() (observations, actions sdk.Ports) {
	return sdk.Ports{{Name: "food", Shape: []int{Fields, MaxFood}, Max: 1, Encoding: p.Code}},
		sdk.Ports{{Name: "left", Max: 1}, {Name: "right", Max: 1}, {Name: "move", Max: 1}, {Name: "eat", Max: 1}}
}
