package lab

import (
	"errors"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Fit checks, before a run, that each analysis can have what it declares it needs: that its subjects'
// brains fit its apparatus, and have its optional interfaces. The error is a param.Problems.
func Fit(w *world.World) error {
	var problems param.Problems
	for _, a := range w.Scenario.Analyses {
		if err := fit(w, a); err != nil {
			problems = append(problems, a.Blame(err)...)
		}
	}
	if len(problems) > 0 {
		return problems
	}
	return nil
}

func fit(w *world.World, a scenario.Analysis) error {
	var apparatuses []param.Plugin
	var file string
	for _, f := range a.Plugin.Params {
		if v := a.Params.Get(f.Name); f.Type == param.TypePlugin && f.Role == string(sdk.RoleEnvironment) && v.Kind == param.Table {
			apparatuses = append(apparatuses, param.PluginOf(v))
		} else if f.Type == param.TypePath && f.Role == string(sdk.RoleBrain) && v.Text != "" {
			file = v.Text
		}
	}
	if len(apparatuses) == 0 {
		return nil
	}
	kinds, err := kindsOf(w, a.Group, file)
	if err != nil {
		return err
	}
	for _, apparatus := range apparatuses {
		for _, kind := range kinds {
			b, err := newBench(w.Scenario, apparatus, kind)
			if err != nil {
				return errors.New(err.Error()) // its paths are the trial's, not the analysis's
			}
			if a.Plugin.NeedsProbe {
				_, err = b.Units(kind)
			}
			if err := errors.Join(err, b.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}

// kindsOf returns a subject for each kind of agent that an analysis may test.
func kindsOf(w *world.World, group agent.Group, file string) ([]sdk.Subject, error) {
	if file != "" {
		saved, err := population.Load(file)
		if err != nil {
			return nil, err
		}
		return saved.Subjects()[:min(1, len(saved.Agents))], nil
	}
	var kinds []sdk.Subject
	for g := range agent.Group(len(w.Groups)) {
		if (group == agent.All || group == g) && w.Brain(g) != nil {
			kinds = append(kinds, w.Kind(g))
		}
	}
	if len(kinds) == 0 {
		return nil, errors.New("it tests brains, and its agents have none")
	}
	return kinds, nil
}
