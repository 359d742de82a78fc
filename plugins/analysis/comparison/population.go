package comparison

import (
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

// blockTrials is about how many trials are held in memory at once.
const blockTrials = 1 << 16

// A population is the outcome of testing every agent.
type population struct {
	task    *subject.Task
	agents  []agentRow // by id
	total   subject.Tally
	ranking []agent.ID
	best    sdk.Subject
}

type agentRow struct {
	ID    agent.ID
	Group string
	subject.Score
	Intake float64
}

func (a *Analysis) testPopulation(lab sdk.Lab, repeats int) (*population, error) {
	living := lab.Agents()
	first, err := lab.Subjects(living[:1])
	if err != nil {
		return nil, err
	}
	p := new(population)
	if p.task, err = a.params.Task(lab, first[0]); err != nil {
		return nil, err
	}
	var trials []sdk.Trial
	key := lab.Tick().Key.Named("population")
	for slots := range slices.Chunk(living, max(1, blockTrials/(repeats*len(p.task.Pairs)))) {
		subjects, err := lab.Subjects(slots)
		if err != nil {
			return nil, err
		}
		trials = trials[:0]
		for i, s := range subjects {
			trials = p.task.Repeat(trials, int32(i), sdk.Intact, repeats, key.With(uint64(s.ID)))
		}
		if err := p.run(sdk.Block{Subjects: subjects, Trials: trials}); err != nil {
			return nil, err
		}
	}
	if a.params.Intake != "" {
		intakes, err := lab.Column(string(a.params.Intake), living)
		if err != nil {
			return nil, err
		}
		for i, intake := range intakes {
			p.agents[i].Intake = intake
		}
	}
	return p, p.rank(lab, living)
}

// run adds a row for each of a block's subjects.
func (p *population) run(block sdk.Block) error {
	outcomes, err := p.task.Run(block)
	if err != nil {
		return err
	}
	tallies := make([]subject.Tally, len(block.Subjects))
	for i, trial := range block.Trials {
		tallies[trial.Subject].Count(p.task.Pairs[trial.Condition], outcomes.Choices[i], outcomes.Steps[i])
	}
	for i, s := range block.Subjects {
		p.agents = append(p.agents, agentRow{s.ID, s.Group, tallies[i].Score(), table.Missing})
		p.total.Add(tallies[i])
	}
	return nil
}

func (p *population) rank(lab sdk.Lab, living []agent.Slot) error {
	names := make([]sdk.Subject, len(p.agents))
	for i, row := range p.agents {
		names[i].ID = row.ID
	}
	for _, s := range subject.ByScore(names, column(p.agents, accuracyOf)) {
		p.ranking = append(p.ranking, s.ID)
	}
	i := slices.IndexFunc(p.agents, func(row agentRow) bool { return row.ID == p.ranking[0] })
	best, err := lab.Subjects(living[i : i+1])
	if err == nil {
		p.best = best[0]
	}
	return err
}

func accuracyOf(row agentRow) float64 { return row.Accuracy }
func reactionOf(row agentRow) float64 { return row.ReactionTime }
func intakeOf(row agentRow) float64   { return row.Intake }

func column[Row any](rows []Row, of func(Row) float64) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
}

func (p *population) measure(result *sdk.Result, criterion float64) {
	accuracies, total := column(p.agents, accuracyOf), p.total.Score()
	discriminators := 0
	for _, accuracy := range accuracies {
		if accuracy >= criterion {
			discriminators++
		}
	}
	result.Ranking = p.ranking
	result.Set("median_accuracy", stats.Median(accuracies))
	result.Set("discriminators", ratio(discriminators, len(p.agents)))
	result.Set("undecided", total.Undecided)
	result.Set("shared_bias", math.Abs(total.SideBias))
	if fit, ok := line(accuracies, column(p.agents, reactionOf)); ok {
		result.Set("reaction_correlation", rounded(fit.Beta))
	}
	if fit, ok := line(accuracies, column(p.agents, intakeOf)); ok {
		result.Set("intake_correlation", rounded(fit.Beta))
	}
}

// byGroup splits the agents by group, in order of each group's oldest member.
func (p *population) byGroup() [][]agentRow {
	var groups [][]agentRow
	for _, row := range p.agents {
		i := slices.IndexFunc(groups, func(members []agentRow) bool { return members[0].Group == row.Group })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], row)
	}
	return groups
}

func (p *population) report(result *sdk.Result, intake string) {
	groups := p.byGroup()
	result.Tables = append(result.Tables, table.Of("agents", "", p.agents))
	if len(groups) > 1 {
		result.Tables = append(result.Tables, groupTable(groups))
	}
	result.Figures = append(result.Figures, histogram(groups), tradeOff(groups, intake))
	result.Findings = append(result.Findings, fmt.Sprintf(
		"Of the %d tested, the median agent chose the greater quantity in %s of its %d trials. In %s of all trials no choice came within %d steps, which counts as wrong.",
		len(p.agents), percent(result.Value("median_accuracy")), p.total.Trials/len(p.agents), percent(result.Value("undecided")), p.task.MaxSteps))
	// Agents of one population are kin and not independent samples, so this is no test.
	if r := result.Value("reaction_correlation"); !table.IsMissing(r) {
		result.Findings = append(result.Findings, fmt.Sprintf(
			"In this population accuracy and reaction time correlate at r = %.2f, which is positive where poorer discriminators decide faster.", r))
	}
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func groupTable(groups [][]agentRow) table.Table {
	type row struct {
		Group                       string
		Agents                      int
		MedianAccuracy, TopAccuracy float64
	}
	var rows []row
	for _, members := range groups {
		accuracies := column(members, accuracyOf)
		rows = append(rows, row{members[0].Group, len(members), stats.Median(accuracies), slices.Max(accuracies)})
	}
	return table.Of("groups", "Accuracy by group", rows)
}

// seriesOf starts the series of one group, which is named if there are others.
func seriesOf(groups [][]agentRow, i int, mark figure.Mark) figure.Series {
	if len(groups) == 1 {
		return figure.Series{Mark: mark}
	}
	return figure.Series{Mark: mark, Name: groups[i][0].Group}
}

func histogram(groups [][]agentRow) figure.Figure {
	const bins = 40
	panel := figure.Panel{
		X: figure.Axis{Label: "accuracy", Max: 1}, Y: figure.Axis{Label: "agents"},
		Rules: []figure.Rule{{At: 0.5, Vertical: true, Label: "chance"}},
	}
	for i, members := range groups {
		bars := seriesOf(groups, i, figure.Bars)
		for bin := range bins {
			bars.Add((float64(bin)+0.5)/bins, 0)
		}
		for _, row := range members {
			bars.Y[min(int(row.Accuracy*bins), bins-1)]++
		}
		panel.Series = append(panel.Series, bars)
	}
	return figure.Figure{
		Name: "population", Title: "Accuracy across the population", Panels: []figure.Panel{panel},
		Caption: "An agent that always goes one way scores one half. One that often fails to choose scores less.",
	}
}

func tradeOff(groups [][]agentRow, intake string) figure.Figure {
	against := func(label string, of func(agentRow) float64) figure.Panel {
		panel := figure.Panel{X: figure.Axis{Label: label}, Y: figure.Axis{Label: "accuracy"}}
		for i, members := range groups {
			points := seriesOf(groups, i, figure.Points)
			for _, row := range members {
				if x := of(row); !table.IsMissing(x) {
					points.Add(x, row.Accuracy)
				}
			}
			panel.Series = append(panel.Series, points)
		}
		return panel
	}
	panels := []figure.Panel{against("reaction time (steps)", reactionOf)}
	if intake != "" {
		panels = append(panels, against("intake ("+intake+")", intakeOf))
	}
	return figure.Figure{
		Name: "trade-off", Title: "What accuracy costs and earns", Panels: panels,
		Caption: "A point an agent. Reaction time is the mean over the trials in which it chose.",
	}
}
