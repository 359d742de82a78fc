package engine

import (
	"context"
	"slices"

	"github.com/biotope/biotope/core/lab"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// analyze calls the analyses that are due at the present step, in the order written.
func (r *Run) analyze(ctx context.Context, final bool) ([]sdk.NamedResult, error) {
	var results []sdk.NamedResult
	if final {
		results = r.parentResults()
	}
	inherited := len(results)
	for _, a := range r.Scenario.Analyses {
		if !final && !a.Due(r.World.Now) {
			continue
		}
		result, err := r.visit(ctx, a, final, results)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results[inherited:], nil
}

func (r *Run) visit(ctx context.Context, a scenario.Analysis, final bool, earlier []sdk.NamedResult) (sdk.NamedResult, error) {
	if final {
		for _, m := range r.options.Monitors {
			m.Analyzing(r, a.Name)
		}
	} else {
		// Half an analysis cannot be checkpointed, so an interruption waits for it.
		ctx = context.WithoutCancel(ctx)
	}
	if err := ctx.Err(); err != nil {
		return sdk.NamedResult{}, err
	}
	result, err := lab.Analyze(ctx, lab.Visit{
		World: r.World, Analysis: a, Workers: r.options.Workers, Final: final, Earlier: earlier,
		History: func() (table.Table, error) { return r.history(a) },
	})
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err() // a plugin in another process cannot pass the cause back as it is
		}
		return result, err
	}
	r.Latest = append(slices.DeleteFunc(r.Latest, func(old sdk.NamedResult) bool { return old.Name == a.Name }), result)
	if a.Periodic() {
		err = r.sampler.analysis(a, &result.Result)
	}
	return result, err
}

// history reads an analysis's earlier values back from its table, where they also are after a resumption.
func (r *Run) history(a scenario.Analysis) (table.Table, error) {
	t := table.Table{Name: a.Name, Columns: []table.Column{{Name: "step", Kind: table.Integer}}}
	for _, m := range a.Values() {
		t.Columns = append(t.Columns, table.Column{Name: m.Info.Name, Kind: table.Real})
	}
	if !a.Periodic() {
		return t, nil
	}
	if err := r.sampler.stream(a).Flush(); err != nil {
		return t, err
	}
	err := record.ScanSeries(r.Dir, a.Name, func(_ []string, row []float64) {
		for i := range min(len(row), len(t.Columns)) {
			t.Columns[i].Numbers = append(t.Columns[i].Numbers, row[i])
		}
	})
	return t, err
}
