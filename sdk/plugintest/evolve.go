package plugintest

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// column stands in for any per-agent measure.
func (w *world) column(name string, s agent.Slot) float64 {
	return new(w.tick(name).Key.With(uint64(w.roster.ID(s))).Stream()).Float64()
}

// evolve carries out the replacements of the plugin, if it is an evolution, or else of a stand-in.
func (w *world) evolve() error {
	candidates := w.roster.Adults(nil, agent.All)
	replacements := w.turnover(candidates)
	if w.Role == sdk.RoleEvolution {
		var err error
		if replacements, err = w.selection(candidates); err != nil {
			return err
		}
	}
	var children []agent.Slot
	var parents []agent.Parents
	for _, r := range replacements {
		if !r.Childless {
			children, parents = append(children, w.roster.Add(w.roster.Group(heir(r)), r.Parents)), append(parents, r.Parents)
		}
	}
	for _, r := range replacements {
		if r.Replaced != agent.None {
			w.roster.Kill(r.Replaced)
		}
	}
	return w.welcome(children, parents)
}

// heir returns the agent whose group a child joins.
func heir(r sdk.Replacement) agent.Slot {
	if r.Parents[0] == agent.None {
		return r.Replaced
	}
	return r.Parents[0]
}

// turnover replaces three agents in every other step, by children of two parents, of one and of none.
func (w *world) turnover(candidates []agent.Slot) []sdk.Replacement {
	if w.Closed || w.step%2 == 1 || len(candidates) < 4 {
		return nil
	}
	first := new(w.tick("turnover").Key.Stream()).IntN(len(candidates) - 3)
	a, b, c := candidates[first], candidates[first+1], candidates[first+2]
	if w.roster.Group(a) != w.roster.Group(b) {
		return nil
	}
	return []sdk.Replacement{
		{Parents: agent.Parents{a, b}, Replaced: a}, {Parents: agent.Parents{b, agent.None}, Replaced: b}, {Parents: agent.Orphan, Replaced: c},
	}
}

func (w *world) selection(candidates []agent.Slot) ([]sdk.Replacement, error) {
	c := sdk.Candidates{Batch: w.batch("select", 0, candidates)}
	if slices.ContainsFunc(w.Info.Params, func(f param.Field) bool { return f.Type == param.TypeColumn }) {
		c.Fitness = func(s agent.Slot) float64 { return w.column("fitness", s) }
	}
	replacements, err := w.in.Evolution.Select(c)
	for _, r := range replacements {
		for _, s := range []agent.Slot{r.Parents[0], r.Parents[1], r.Replaced} {
			if heir(r) == agent.None || (s != agent.None && !slices.Contains(candidates, s)) {
				return nil, fmt.Errorf("it gave the replacement %+v; parents and the replaced must be candidates, and one of them is needed", r)
			}
		}
	}
	w.trace.note(moment{w.step, "the replacements", 0}, replacements)
	return replacements, err
}
