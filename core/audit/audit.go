// Package audit checks a plugin in the setting that a scenario gives it. The checks are those of
// sdk/plugintest, except for an analysis, which needs real agents and so gets short real runs.
package audit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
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

// Thinned returns a scenario with one of its analyses alone, a few agents in each group, and a tenth of
// each count among the analysis's parameters. At full size, an analysis may take minutes.
func Thinned(src scenario.Source, sc *scenario.Scenario, analysis scenario.Use) scenario.Source {
	const few = 4
	for _, a := range sc.Analyses {
		if a.Path != analysis.Path {
			src = src.With(param.Value{}, "analysis", a.Name)
		}
	}
	for _, g := range sc.Groups {
		src = src.With(param.IntValue(int64(min(g.Count, few))), "agents", g.Name, "count")
	}
	thin := tenth(analysis.Plugin, analysis.Params, sc.Catalog)
	for i, key := range thin.Keys {
		src = src.With(thin.Items[i], append(strings.Split(analysis.Path, "."), key)...)
	}
	return src
}

// tenth divides the counts among a plugin's parameters, and those of any plugin that they name.
func tenth(plugin sdk.Plugin, params param.Value, catalog scenario.Catalog) param.Value {
	for _, f := range plugin.Params {
		v := params.Get(f.Name)
		if v.Kind == param.Int && f.Min != nil {
			v = param.IntValue(max(v.Int/10, int64(math.Ceil(*f.Min))))
		} else if f.Type == param.TypePlugin && v.Kind == param.Table {
			if inner, err := catalog.Find(param.PluginOf(v).Name); err == nil {
				v = tenth(inner, v, catalog)
			}
		}
		params = params.With(v, f.Name)
	}
	return params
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
	c := plugintest.Case{Params: use.Params, Closed: len(sc.Evolutions) == 0}
	for _, g := range sc.Groups {
		c.Groups = append(c.Groups, sdk.Group{Name: g.Name, Count: g.Count, HasBrain: g.Brain != nil})
	}
	if plugin.Role == sdk.RoleBrain {
		g := slices.IndexFunc(sc.Groups, func(g scenario.Group) bool { return g.Brain != nil && g.Brain.Path == use.Path })
		c.Group, c.Environment, c.EnvironmentParams = agent.Group(g), &sc.Environment.Plugin, sc.Environment.Params
	}
	return plugintest.Check(plugin, c), nil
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
