package lineage

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

const advice = "To see when discrimination arose, have lineage in the scenario from the start of the run, with a setting such as every = 10_000."

type birthRow struct {
	Agent, FirstParent, SecondParent agent.ID
	Generation                       int64
}

// An ancestorRow is the line at one sample.
type ancestorRow struct {
	Step                          int64
	Agent                         agent.ID
	Generation                    int64
	Accuracy, Low, High, SideBias float64
	Undecided                     float64
}

func (a *Analysis) report(lab sdk.Lab) (*sdk.Result, error) {
	t, living := a.tree, lab.Agents()
	ranked, err := a.p.Rank(lab)
	if err != nil {
		return nil, err
	}
	if len(ranked) == 0 {
		return &sdk.Result{Findings: []string{subject.NobodyLeft}}, nil
	}
	if t.size() == 0 {
		return &sdk.Result{Findings: []string{"No birth was followed, as the run was made without this analysis. " + advice}}, nil
	}
	best := ranked[0]
	slot := living[slices.IndexFunc(living, func(s agent.Slot) bool { return t.roster.ID(s) == best.ID })]
	line := slices.Collect(t.line(t.living(slot)))
	slices.Reverse(line)
	ancestors, err := a.testLine(lab, line, best)
	if err != nil {
		return nil, err
	}
	var births []birthRow
	for _, r := range line {
		b := t.births[r]
		births = append(births, birthRow{b.ID, b.Parents[0], b.Parents[1], b.Generation})
	}
	r := a.census(lab)
	r.Tables = []table.Table{table.Of("ancestors", "", ancestors), table.Of("births", "", births)}
	generation := births[len(births)-1].Generation
	r.Set("generation", float64(generation))
	text := fmt.Sprintf("Agent %d is of generation %d, counting through first parents from agent %d.", best.ID, generation, births[0].Agent)
	if common := t.commonAncestor(living); common != nobody {
		b := t.births[common]
		r.Set("common_ancestor_generation", float64(b.Generation))
		text += fmt.Sprintf(" All of the living descend from agent %d, of generation %d.", b.ID, b.Generation)
	}
	r.Findings = []string{text}
	if len(ancestors) == 1 {
		r.Findings = append(r.Findings, "None of its ancestors was sampled. "+advice)
		return r, nil
	}
	a.whenItArose(r, ancestors)
	return r, nil
}

// testLine tests whoever carried a line, given from its founder on, at each sample and now.
func (a *Analysis) testLine(lab sdk.Lab, line []ref, last sdk.Subject) ([]ancestorRow, error) {
	t, now := a.tree, lab.Tick().Step
	var rows []ancestorRow
	for i, r := range line {
		b, child := t.births[r], agent.ID(math.MaxUint64)
		if i+1 < len(line) {
			child = t.births[line[i+1]].ID
		}
		for _, sample := range a.carries(b.ID, child) {
			if sample.Step == now || len(t.fossils[r]) == 0 {
				continue
			}
			var s sdk.Subject
			if err := json.Unmarshal(t.fossils[r], &s); err != nil {
				return nil, fmt.Errorf("the saved copy of agent %d is damaged: %w", b.ID, err)
			}
			row, err := a.test(lab, s, sample.Step, b.Generation)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	row, err := a.test(lab, last, now, t.births[line[len(line)-1]].Generation)
	return append(rows, row), err
}

func (a *Analysis) test(lab sdk.Lab, s sdk.Subject, step, generation int64) (ancestorRow, error) {
	task, err := a.p.Task(lab, s)
	if err != nil {
		return ancestorRow{}, err
	}
	trials := task.Repeat(nil, 0, sdk.Intact, a.p.Repeats, lab.Tick().Key.With(uint64(step)))
	out, err := task.Run(sdk.Block{Subjects: []sdk.Subject{s}, Trials: trials})
	if err != nil {
		return ancestorRow{}, err
	}
	var tally subject.Tally
	for i, trial := range trials {
		tally.Count(task.Pairs[trial.Condition], out.Choices[i], out.Steps[i])
	}
	accuracy, score := stats.Proportion(tally.Correct, tally.Trials), tally.Score()
	return ancestorRow{step, s.ID, generation, accuracy.Value, accuracy.Low, accuracy.High, score.SideBias, score.Undecided}, nil
}

func (a *Analysis) whenItArose(r *sdk.Result, ancestors []ancestorRow) {
	accuracy, bias := figure.Series{Mark: figure.Line}, figure.Series{Mark: figure.Line}
	first, since := -1, 0
	for i, row := range ancestors {
		accuracy.Add(float64(row.Step), row.Accuracy)
		accuracy.Low, accuracy.High = append(accuracy.Low, row.Low), append(accuracy.High, row.High)
		bias.Add(float64(row.Step), row.SideBias)
		if row.Low > a.p.Threshold {
			if since++; first < 0 {
				first = i
			}
		}
	}
	rules := []figure.Rule{{At: 0.5, Label: "chance"}}
	text := fmt.Sprintf("At none of the %d samples is the line's accuracy surely above %g.", len(ancestors), a.p.Threshold)
	if first >= 0 {
		row, when := ancestors[first], "was there at the first sample"
		if first > 0 {
			when = fmt.Sprintf("first shows between steps %d and %d", ancestors[first-1].Step, row.Step)
		}
		r.Set("discrimination_step", float64(row.Step))
		r.Set("discriminating_share", float64(since)/float64(len(ancestors)-first))
		rules = append(rules, figure.Rule{At: float64(row.Step), Vertical: true})
		text = fmt.Sprintf("Discrimination %s: agent %d, of generation %d, is right in %.0f%% of trials. The line is surely above %g at %d of the %d samples from then on.",
			when, row.Agent, row.Generation, 100*row.Accuracy, a.p.Threshold, since, len(ancestors)-first)
	}
	steps := figure.Axis{Label: "step"}
	r.Findings = append(r.Findings, text)
	r.Figures = []figure.Figure{{
		Name: "descent", Title: "The best agent's line of descent",
		Caption: "The ancestor that carried the line at each sample, tested at the end of the run. The band is a 95% interval. " +
			"Side bias runs from −1, always the first side, to 1, always the second.",
		Panels: []figure.Panel{
			{X: steps, Y: figure.Axis{Label: "accuracy", Max: 1}, Rules: rules, Series: []figure.Series{accuracy}},
			{X: steps, Y: figure.Axis{Label: "side bias", Min: -1, Max: 1}, Rules: []figure.Rule{{}}, Series: []figure.Series{bias}},
		},
	}}
}
