package engine

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/table"
)

// findings gathers what the run showed, with the results of the final analyses.
func (r *Run) findings(results []sdk.NamedResult) (*record.Findings, error) {
	sc, w := r.Scenario, r.World
	f := &record.Findings{
		Title: sc.Title, Description: sc.Description, Step: w.Now, Notes: r.notes,
		Scenario: sc.Resolved, Groups: w.Groups, Stages: w.Stages, Results: results,
	}
	for _, u := range sc.Uses() {
		f.Plugins = append(f.Plugins, record.Plugin{Path: u.Path, Info: u.Plugin.Info})
	}
	for g, group := range sc.Groups {
		if group.Count > 0 && w.Roster.Count(agent.Group(g)) == 0 {
			f.Notes = append(f.Notes, fmt.Sprintf("The group %s died out, so its measures are empty from then on.", group.Name))
		}
	}
	var start int64
	if parent := r.manifest.Parent; parent != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("This run starts from step %d of %s.", parent.Step, parent.Dir))
		f.Changes, start = slices.Clone(parent.Changes), parent.Step
	}
	for _, mark := range Marks(sc.Changes) {
		if mark.Until > start && mark.At <= w.Now && !slices.Contains(f.Changes, mark) {
			f.Changes = append(f.Changes, mark)
		}
	}
	for _, rec := range sc.Records {
		if !rec.PerAgent {
			f.Series = append(f.Series, record.Series{Table: rec.Name, Measures: rec.Measures})
		}
	}
	for _, m := range sc.Measures {
		x, err := w.Read(m)
		if err != nil {
			return nil, err
		}
		f.Values = append(f.Values, headline(m, x))
	}
	for i, a := range sc.Analyses {
		for _, m := range a.Values() {
			f.Values = append(f.Values, headline(m, results[i].Result.Value(m.Info.Name)))
		}
		if a.Periodic() {
			f.Series = append(f.Series, record.Series{Table: a.Name, Analysis: true, Measures: a.Values()})
		}
	}
	f.Judge(sc, false)
	return f, nil
}

func headline(m scenario.Measure, x float64) record.Headline {
	h := record.Headline{Name: m.Name, Unit: m.Info.Unit, Help: m.Info.Help}
	if !table.IsMissing(x) {
		h.Value = &x
	}
	return h
}
