// Package generational is the evolution "generational": all but an elite are replaced at once, by
// children of the winners of tournaments.
package generational

import (
	"cmp"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

// Plugin is the evolution "generational".
var Plugin = sdk.NewEvolution(sdk.About{
	Name:      "generational",
	Summary:   "At the end of each generation, children of tournament winners replace all but an elite.",
	Stateless: true,
}, New)

// Params are the settings of generational.
type Params struct {
	Fitness    param.Column `default:"fitness" help:"The environment's per-agent measure; the greater is the fitter."`
	Every      int64        `default:"200" min:"1" unit:"steps" source:"ours" live:"true" help:"Length of a generation."`
	Tournament int          `default:"3" min:"1" max:"1000" unit:"agents" source:"ours" live:"true" help:"Each parent is the fittest of this many, drawn with replacement; 1 is pure drift."`
	Elite      int          `default:"2" min:"0" unit:"agents" source:"ours" live:"true" help:"How many of the fittest live on unchanged."`
	Crossover  float64      `default:"0.5" min:"0" max:"1" source:"ours" live:"true" help:"Probability that a child has two parents."`
}

// An Evolution replaces a population a generation at a time.
type Evolution struct {
	params  Params
	ranking []entrant
	births  []sdk.Replacement
}

var _ sdk.Reconfigurer[Params] = (*Evolution)(nil)

type entrant struct {
	fitness float64
	lot     uint64 // breaks ties, so that no slot or group is favoured
	slot    agent.Slot
}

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

// Select breeds the next generation. The fitter parent comes first, and a missing fitness ranks last.
func (e *Evolution) Select(c sdk.Candidates) ([]sdk.Replacement, error) {
	if c.Step%e.params.Every != 0 {
		return nil, nil
	}
	r := c.Key.Stream()
	e.ranking, e.births = e.ranking[:0], e.births[:0]
	for _, s := range c.Slots {
		e.ranking = append(e.ranking, entrant{c.Fitness(s), r.Uint64(), s})
	}
	slices.SortFunc(e.ranking, func(a, b entrant) int {
		return cmp.Or(cmp.Compare(b.fitness, a.fitness), cmp.Compare(a.lot, b.lot))
	})
	for _, replaced := range e.ranking[min(e.params.Elite, len(e.ranking)):] {
		first := e.tournament(&r)
		parents := agent.Parents{e.ranking[first].slot, agent.None}
		if r.Chance(e.params.Crossover) {
			second := e.tournament(&r)
			parents = agent.Parents{e.ranking[min(first, second)].slot, e.ranking[max(first, second)].slot}
		}
		e.births = append(e.births, sdk.Replacement{Parents: parents, Replaced: replaced.slot})
	}
	return e.births, nil
}

// tournament returns the rank of a winner.
func (e *Evolution) tournament(r *rng.Stream) int {
	best := len(e.ranking)
	for range e.params.Tournament {
		best = min(best, r.IntN(len(e.ranking)))
	}
	return best
}
