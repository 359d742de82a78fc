package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/core/lab"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// mostShown is how many conditions have their analyses' words, figures and files in the report.
const mostShown = 12

// summarize has each analysis that can do so pool its own results, condition by condition.
func (p *pool) summarize(ctx context.Context) error {
	for c := range p.Conditions {
		dirs := p.done(c)
		if len(dirs) == 0 {
			continue
		}
		sc, err := p.Condition(c)
		if err != nil {
			return err
		}
		analyses := slices.DeleteFunc(slices.Clone(sc.Analyses), func(a scenario.Analysis) bool { return !a.Plugin.Has(sdk.CanSummarize) })
		if len(analyses) == 0 {
			continue
		}
		w, err := world.New(sc, 1)
		if err != nil {
			return err
		}
		for i := 0; i < len(analyses) && err == nil; i++ {
			err = p.summarizeOne(ctx, w, analyses[i], c, dirs)
		}
		if err := errors.Join(err, w.Close()); err != nil {
			return fmt.Errorf("pooling the runs: %w", err)
		}
	}
	return nil
}

func (p *pool) summarizeOne(ctx context.Context, w *world.World, a scenario.Analysis, condition int, dirs []string) error {
	read := func(run int) (*sdk.Result, error) {
		if run < 0 || run >= len(dirs) {
			return nil, fmt.Errorf("there is no run %d among %d", run, len(dirs))
		} else if err := ctx.Err(); err != nil {
			return nil, err
		}
		f, err := record.ReadFindings(dirs[run])
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(f.Results, func(r sdk.NamedResult) bool { return r.Name == a.Name }); i >= 0 {
			return &f.Results[i].Result, nil
		}
		return nil, fmt.Errorf("%s has no result of %s", dirs[run], a.Name)
	}
	part := w.Part(a.Path)
	return w.Call(part, func() error {
		result, err := part.Summarizer.Summarize(len(dirs), read)
		if err != nil || result == nil {
			return err
		}
		if err := lab.Check(result, a.Plugin.Info); err != nil {
			return err
		}
		for _, info := range a.Plugin.Values {
			if info.Pooled {
				v := variableOf(&p.pooled, record.Headline{Name: a.Name + "." + info.Name, Unit: info.Unit, Help: info.Help}, p.Conditions)
				v.byRun[condition] = result.Value(info.Name)
			}
		}
		p.merge(sdk.NamedResult{Name: a.Name, Plugin: a.Plugin.Name, Group: w.Scenario.GroupName(a.Group), Result: *result}, condition)
		return nil
	})
}

// merge adds one condition's pooled result to those of the others. Tables of one name are joined,
// under the swept values; figures and files are numbered by condition.
func (p *pool) merge(r sdk.NamedResult, condition int) {
	if len(p.Factors) == 0 {
		p.found.Results = append(p.found.Results, r)
		return
	}
	at := slices.IndexFunc(p.found.Results, func(known sdk.NamedResult) bool { return known.Name == r.Name })
	if at < 0 {
		at, p.found.Results = len(p.found.Results), append(p.found.Results, sdk.NamedResult{Name: r.Name, Plugin: r.Plugin, Group: r.Group})
	}
	all, label, prefix := &p.found.Results[at].Result, p.Label(condition), fmt.Sprintf("c%d-", condition+1)
	for _, t := range r.Result.Tables {
		t = p.byCondition(t, slices.Repeat([]int{condition}, t.Len()))
		if i := slices.IndexFunc(all.Tables, func(known table.Table) bool { return known.Name == t.Name }); i < 0 {
			all.Tables = append(all.Tables, t)
		} else if !join(all.Tables[i], t) {
			t.Name = prefix + t.Name
			all.Tables = append(all.Tables, t)
		}
	}
	if condition >= mostShown {
		if more := fmt.Sprintf("Only the first %d conditions are shown here; the tables have them all.", mostShown); !slices.Contains(all.Findings, more) {
			all.Findings = append(all.Findings, more)
		}
		return
	}
	for _, finding := range r.Result.Findings {
		all.Findings = append(all.Findings, "With "+label+": "+finding)
	}
	for _, f := range r.Result.Figures {
		f.Name, f.Title = prefix+f.Name, f.Title+" ("+label+")"
		all.Figures = append(all.Figures, f)
	}
	for _, f := range r.Result.Files {
		f.Name, f.Title = prefix+f.Name, f.Title+" ("+label+")"
		all.Files = append(all.Files, f)
	}
}

// join appends the rows of one table to another, if they have the same columns.
func join(all, more table.Table) bool {
	if !slices.EqualFunc(all.Columns, more.Columns, func(a, b table.Column) bool { return a.Name == b.Name && a.Kind == b.Kind }) {
		return false
	}
	for i, c := range more.Columns {
		all.Columns[i].Numbers = append(all.Columns[i].Numbers, c.Numbers...)
		all.Columns[i].Texts = append(all.Columns[i].Texts, c.Texts...)
	}
	return true
}

// pooledTable has the analyses' Pooled values, with a row a condition.
func (p *pool) pooledTable() table.Table {
	t := table.Table{Name: "pooled", Title: "The analyses' pooled values"}
	for _, v := range p.pooled {
		t.Columns = append(t.Columns, table.Column{Name: v.Name, Kind: table.Real, Numbers: v.byRun})
	}
	conditions := make([]int, p.Conditions)
	for c := range conditions {
		conditions[c] = c
	}
	return p.byCondition(t, conditions)
}
