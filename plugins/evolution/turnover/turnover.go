// Package turnover is the evolution "turnover": agents give way to naive newborns, with no fitness
// and no inheritance.
package turnover

import (
	"cmp"
	"slices"

	"github.com/biotope/biotope/plugins/evolution/internal/urn"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// Plugin is the evolution "turnover".
var Plugin = sdk.NewEvolution(sdk.About{
	Name:      "turnover",
	Summary:   "At a fixed interval the oldest agent, or one at random, is replaced by a naive newborn.",
	Stateless: true,
}, New)

// Params are the settings of turnover.
type Params struct {
	Every   int64  `default:"100" min:"1" unit:"steps" source:"ours" live:"true" help:"Time between replacements."`
	Births  int    `default:"1" min:"0" source:"ours" live:"true" help:"Agents replaced at a time; 0 halts the turnover."`
	Replace string `default:"oldest" choices:"oldest,random" source:"ours" live:"true" help:"Who gives way."`
}

// An Evolution renews a population and selects for nothing.
type Evolution struct {
	params Params
	urn    urn.Urn
	byAge  []agent.Slot
	births []sdk.Replacement
}

var _ sdk.Reconfigurer[Params] = (*Evolution)(nil)

// New builds the evolution.
func New(_ sdk.Setup, p Params) (*Evolution, error) { return &Evolution{params: p}, nil }

// Reconfigure implements sdk.Reconfigurer.
func (e *Evolution) Reconfigure(_ sdk.Tick, p Params) error {
	e.params = p
	return nil
}

// Select names those who give way. Each newborn joins the group of the agent that it replaces.
func (e *Evolution) Select(c sdk.Candidates) ([]sdk.Replacement, error) {
	if c.Step%e.params.Every != 0 {
		return nil, nil
	}
	e.births = e.births[:0]
	n := min(e.params.Births, len(c.Slots))
	if e.params.Replace == "random" {
		r := c.Key.Stream()
		e.urn.Fill(c.Slots)
		for range n {
			e.replace(e.urn.Draw(&r))
		}
		return e.births, nil
	}
	e.byAge = append(e.byAge[:0], c.Slots...)
	slices.SortFunc(e.byAge, func(a, b agent.Slot) int { return cmp.Compare(c.Roster.ID(a), c.Roster.ID(b)) })
	for _, s := range e.byAge[:n] {
		e.replace(s)
	}
	return e.births, nil
}

func (e *Evolution) replace(s agent.Slot) {
	e.births = append(e.births, sdk.Replacement{Parents: agent.Orphan, Replaced: s})
}
