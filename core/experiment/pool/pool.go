// Package pool joins the results of an experiment's runs into the tables and findings of its top
// folder. It reads only the runs' folders, in the plan's order, so the outcome does not depend on
// where or when they were made. Of each run it holds only the headline values in memory.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

const (
	// name is that of the pool's own table and result, which no analysis or record may take.
	name = "runs"
	// fewConditions is the most for which each gets time courses, and entries in summary.json.
	fewConditions = 100
)

// A variable is one headline value, across runs.
type variable struct {
	record.Headline
	byRun []float64 // table.Missing where there is none
}

type pool struct {
	*experiment.Plan
	folder    *record.Folder
	found     *record.Findings
	factors   []table.Column // see levels
	outcomes  []outcome      // by run
	variables []*variable
	series    []record.Series // of all conditions together
	// pooled has the analyses' Pooled values, in which byRun is by condition.
	pooled []*variable
}

type outcome struct {
	status record.Status
	step   int64
	error  string
	early  bool // a stop condition ended it
}

// Write pools the runs that are done, and returns what they show and how all the runs stand.
func Write(ctx context.Context, plan *experiment.Plan, folder *record.Folder) (*record.Findings, experiment.Tally, error) {
	p := &pool{Plan: plan, folder: folder, outcomes: make([]outcome, plan.Runs())}
	p.found = &record.Findings{Title: plan.Base.Title, Description: plan.Base.Description, Scenario: plan.Tree}
	p.factors = p.levels()
	if err := p.gather(ctx); err != nil {
		return nil, nil, err
	}
	tally := experiment.Tally{}
	for _, o := range p.outcomes {
		tally[o.status]++
	}
	p.note(tally)
	if err := p.writeRuns(); err != nil {
		return nil, nil, err
	}
	own, err := p.compare()
	if err != nil {
		return nil, nil, err
	}
	courses, err := p.courses(ctx)
	if err != nil {
		return nil, nil, err
	}
	own.Figures = append(own.Figures, courses...)
	p.found.Results = []sdk.NamedResult{{Name: name, Result: own}}
	if err := p.summarize(ctx); err != nil {
		return nil, nil, err
	}
	if own := &p.found.Results[0].Result; len(p.pooled) > 0 && len(p.Factors) > 0 {
		own.Tables = append(own.Tables, p.pooledTable())
	}
	p.judge()
	return p.found, tally, folder.WriteFindings(p.found)
}

// gather reads each run's state and summary.
func (p *pool) gather(ctx context.Context) (err error) {
	described := -1
	walking := p.Walk(p.folder.Dir, experiment.Shard{}, func(r experiment.Run) bool {
		message, _, _ := strings.Cut(r.Error, "\n")
		p.outcomes[r.Index] = outcome{r.Status, r.Step, message, r.Status == record.Done && r.Step < r.Condition.Steps}
		if err = ctx.Err(); err != nil || r.Status != record.Done {
			return err == nil
		}
		p.found.Step = max(p.found.Step, r.Step)
		if condition, _ := p.Split(r.Index); condition != described {
			err, described = p.describe(r.Dir), condition
		}
		var summary map[string]*float64
		if err == nil {
			summary, err = record.ReadSummary(r.Dir)
		}
		for _, v := range p.variables {
			if x := summary[v.Name]; x != nil {
				v.byRun[r.Index] = *x
			}
		}
		return err == nil
	})
	return cmp.Or(walking, err)
}

// describe adds what one run's findings say of its whole condition.
func (p *pool) describe(dir string) error {
	f, err := record.ReadFindings(dir)
	if err != nil {
		return err
	}
	if p.found.Groups == nil {
		p.found.Groups, p.found.Stages = f.Groups, f.Stages
	}
	for _, h := range f.Values {
		variableOf(&p.variables, h, p.Runs())
	}
	p.found.Plugins = union(p.found.Plugins, f.Plugins, func(a, b record.Plugin) bool { return a.Path == b.Path && a.Info.Name == b.Info.Name })
	if p.Conditions > fewConditions {
		return nil
	}
	p.found.Changes = union(p.found.Changes, f.Changes, func(a, b record.Change) bool { return a == b })
	p.series = union(p.series, f.Series, func(a, b record.Series) bool { return a.Table == b.Table })
	for _, s := range f.Series {
		all := &p.series[slices.IndexFunc(p.series, func(known record.Series) bool { return known.Table == s.Table })]
		all.Measures = union(all.Measures, s.Measures, func(a, b scenario.Measure) bool { return a.Name == b.Name })
	}
	return nil
}

func union[T any](all, more []T, same func(a, b T) bool) []T {
	for _, item := range more {
		if !slices.ContainsFunc(all, func(known T) bool { return same(known, item) }) {
			all = append(all, item)
		}
	}
	return all
}

func find(variables []*variable, name string) *variable {
	if i := slices.IndexFunc(variables, func(v *variable) bool { return v.Name == name }); i >= 0 {
		return variables[i]
	}
	return nil
}

// variableOf returns the variable of a headline, adding one with n missing values if there is none.
func variableOf(variables *[]*variable, h record.Headline, n int) *variable {
	v := find(*variables, h.Name)
	if v == nil {
		v = &variable{h, slices.Repeat([]float64{table.Missing}, n)}
		*variables = append(*variables, v)
	}
	return v
}

// of returns a variable's values in one condition, by replicate.
func (p *pool) of(v *variable, condition int) []float64 {
	return v.byRun[condition*p.Base.Replicates:][:p.Base.Replicates]
}

// done lists the folders of a condition's runs that are done.
func (p *pool) done(condition int) (dirs []string) {
	for run := condition * p.Base.Replicates; run < (condition+1)*p.Base.Replicates; run++ {
		if p.outcomes[run].status == record.Done {
			dirs = append(dirs, p.Dir(p.folder.Dir, run))
		}
	}
	return dirs
}

// note says what a reader must know before trusting the means.
func (p *pool) note(tally experiment.Tally) {
	say := func(count int, format string, args ...any) {
		if count > 0 {
			p.found.Notes = append(p.found.Notes, fmt.Sprintf("In %d of %d runs, ", count, p.Runs())+fmt.Sprintf(format, args...))
		}
	}
	if tally[record.Done] < p.Runs() {
		p.found.Notes = append(p.found.Notes, fmt.Sprintf("Only the runs that are done are pooled: %s. The table of runs has each one's status.", tally))
	}
	early := 0
	for _, o := range p.outcomes {
		if o.early && !p.AnalysisOnly {
			early++
		}
	}
	say(early, "a stop condition came before the last step.")
	for _, g := range p.Base.Groups {
		if v, extinct := find(p.variables, "agents."+g.Name+".count"), 0; v != nil && g.Count > 0 {
			for _, count := range v.byRun {
				if count == 0 {
					extinct++
				}
			}
			say(extinct, "the group %s died out; means of its measures are over the others.", g.Name)
		}
	}
	if p.Base.From != "" {
		p.found.Notes = append(p.found.Notes, fmt.Sprintf("The runs start from %s.", p.Base.From))
	}
}

// judge sets the headline values, and the expectations beside them. A value is its mean over the runs,
// or, if it is an analysis's Pooled one, over the conditions.
func (p *pool) judge() {
	add := func(v *variable, label string, values []float64) {
		h := v.Headline
		if h.Value = nil; label != "" {
			h.Name += "[" + label + "]"
		}
		if m := momentsOf(values); m.n > 0 {
			h.Value = &m.mean
		}
		if !slices.ContainsFunc(p.found.Values, func(known record.Headline) bool { return known.Name == h.Name }) {
			p.found.Values = append(p.found.Values, h)
		}
	}
	for _, v := range slices.Concat(p.variables, p.pooled) {
		add(v, "", v.byRun)
	}
	for _, v := range p.pooled {
		for c := 0; c < p.Conditions && p.Conditions <= fewConditions; c++ {
			add(v, p.Label(c), v.byRun[c:c+1])
		}
	}
	sc := *p.Base
	sc.Expects = slices.Clone(sc.Expects)
	for i, e := range sc.Expects {
		conditions, label := p.About(i)
		if label == "" {
			continue
		}
		sc.Expects[i].Value += "[" + label + "]"
		var values []float64
		if v := find(p.variables, e.Value); v != nil {
			for _, c := range conditions {
				values = append(values, p.of(v, c)...)
			}
			add(v, label, values)
		} else if v := find(p.pooled, e.Value); v != nil {
			for _, c := range conditions {
				values = append(values, v.byRun[c])
			}
			add(v, label, values)
		}
	}
	p.found.Judge(&sc, true)
}
