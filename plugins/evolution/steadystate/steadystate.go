// Package steadystate is the evolution "steady-state": two agents meet, and their child replaces
// the less fit.
package steadystate

import (
	"cmp"

	"github.com/biotope/biotope/plugins/evolution/internal/urn"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Plugin is the evolution "steady-state".
var Plugin = sdk.NewEvolution(sdk.About{
	Name:      "steady-state",
	Summary:   "After each step two agents are drawn, and their child replaces the less fit.",
	Citations: []string{"Hope, Stoianov and Zorzi (2006). Searching for Emergent Representations in Evolved Dynamical Systems."},
	Stateless: true,
}, New)

// Params are the settings of steady-state.
type Params struct {
	Fitness   param.Column `default:"fitness" help:"The environment's per-agent measure; the greater is the fitter."`
	Births    int          `default:"1" min:"0" source:"paper" live:"true" help:"Pairs drawn at a time, none sharing an agent; 0 halts evolution."`
	Every     int64        `default:"1" min:"1" unit:"steps" source:"paper" live:"true" help:"Time between draws."`
	Crossover bool         `default:"true" source:"paper" live:"true" help:"Whether the loser is a parent too; if not, the child is a mutated copy of the winner."`
}

// An Evolution replaces a few agents at a time.
type Evolution struct {
	params Params
	urn    urn.Urn
	births []sdk.Replacement
}

var _ sdk.Reconfigurer[Params] = (*Evolution)(nil)

// New builds the evolution.
func New(_ sdk.Setup, p Params) (*Evolution, error) {
	if p.Fitness == "" {
		return nil, param.Invalid("fitness", "name one of the environment's per-agent measures")
	}
	return &Evolution{params: p}, nil
}

// Reconfigure implements sdk.Reconfigurer.
func (e *Evolution) Reconfigure(_ sdk.Tick, p Params) error {
	e.params = p
	return nil
}

// Select holds the contests. A tie goes to the first drawn, and a missing fitness loses to any other.
func (e *Evolution) Select(c sdk.Candidates) ([]sdk.Replacement, error) {
	if c.Step%e.params.Every != 0 {
		return nil, nil
	}
	r := c.Key.Stream()
	e.urn.Fill(c.Slots)
	e.births = e.births[:0]
	for range min(e.params.Births, len(c.Slots)/2) {
		winner, loser := e.urn.Draw(&r), e.urn.Draw(&r)
		if cmp.Less(c.Fitness(winner), c.Fitness(loser)) {
			winner, loser = loser, winner
		}
		parents := agent.Parents{winner, agent.None}
		if e.params.Crossover {
			parents[1] = loser
		}
		e.births = append(e.births, sdk.Replacement{Parents: parents, Replaced: loser})
	}
	return e.births, nil
}
