// Package audit checks a plugin in the setting that a scenario gives it. The checks are those of
// sdk/plugintest, except for an analysis, which needs real agents and so gets short real runs.
package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/plugintest"
)

// UseOf returns the first place at which a scenario uses a plugin, and whether there is one.
func UseOf(plugin sdk.Plugin, sc *scenario.Scenario) (scenario.Use, bool) {
	for _, u := range sc.Uses() {
		if scenario.SamePlugin(u.Plugin.Name, plugin.Name) {
			return u, true
		}
	}
	return scenario.Use{}, false
}

// Check checks a plugin as a scenario uses it. The error is a fault of the scenario.
func Check(ctx context.Context, plugin sdk.Plugin, src scenario.Source, catalog scenario.Catalog) ([]plugintest.Finding, error) {
	const steps = 200
	src, catalog = src.Shortened(steps), substitute{catalog, plugin}
	sc, err := scenario.Resolve(src, catalog)
	if err != nil {
		return nil, err
	}
	use, ok := UseOf(plugin, sc)
	if !ok {
		return nil, fmt.Errorf("%s does not use %s", src.Name, plugin.Name)
	}
	if plugin.Role == sdk.RoleAnalysis {
		return checkAnalysis(ctx, sc, use)
	}
	c := plugintest.Case{Params: use.Params, Closed: plugin.Role == sdk.RoleEnvironment && len(sc.Evolutions) == 0}
	for _, g := range sc.Groups {
		c.Groups = append(c.Groups, sdk.Group{Name: g.Name, Count: g.Count, HasBrain: g.Brain != nil})
	}
	if plugin.Role == sdk.RoleBrain {
		g := slices.IndexFunc(sc.Groups, func(g scenario.Group) bool { return g.Brain != nil && g.Brain.Path == use.Path })
		if c.Stages, err = stagesOf(sc, agent.Group(g)); err != nil {
			return nil, err
		}
		c.Groups = c.Groups[g : g+1]
	}
	return plugintest.Check(plugin, c), nil
}

// stagesOf returns the stages in which a group takes part.
func stagesOf(sc *scenario.Scenario, g agent.Group) ([]sdk.Stage, error) {
	w, err := world.New(sc, 1)
	if err != nil {
		return nil, err
	}
	stages := slices.Clone(w.Stages)
	for i, s := range stages {
		if stages[i].Groups = nil; len(s.Groups) > 0 && !slices.Contains(s.Groups, g) {
			stages[i].Observations, stages[i].Actions = nil, nil
		}
	}
	return stages, w.Close()
}

// A substitute is a catalog in which one plugin takes the place of its namesakes, as external/rnn does of rnn.
type substitute struct {
	scenario.Catalog
	plugin sdk.Plugin
}

func (s substitute) Find(name string) (sdk.Plugin, error) {
	if scenario.SamePlugin(name, s.plugin.Name) {
		return s.plugin, nil
	}
	return s.Catalog.Find(name)
}
