package comparison

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// A profile is one agent's behaviour, pair by pair.
type profile struct {
	task    *subject.Task
	subject sdk.Subject
	pairs   []subject.Tally
	times   [][]float64 // by pair, of the decided trials
	total   subject.Tally
}

func retest(lab sdk.Lab, task *subject.Task, s sdk.Subject, repeats int) (*profile, error) {
	trials := task.Repeat(nil, 0, sdk.Intact, repeats, lab.Tick().Key.Named("fresh"))
	outcomes, err := task.Run(sdk.Block{Subjects: []sdk.Subject{s}, Trials: trials})
	if err != nil {
		return nil, err
	}
	p := &profile{task: task, subject: s, pairs: make([]subject.Tally, len(task.Pairs)), times: make([][]float64, len(task.Pairs))}
	for i, trial := range trials {
		pair := trial.Condition
		p.pairs[pair].Count(task.Pairs[pair], outcomes.Choices[i], outcomes.Steps[i])
		if outcomes.Choices[i] != sdk.Undecided {
			p.times[pair] = append(p.times[pair], float64(outcomes.Steps[i]))
		}
	}
	for _, t := range p.pairs {
		p.total.Add(t)
	}
	return p, nil
}

// An effect is a way in which behaviour depends on the pair.
type effect struct {
	name, title string
	x, y        string // axes
	by          func(subject.Pair) float64
	timed       bool    // it is about reaction time, and not accuracy
	sign        float64 // of its slope in animals
}

func smaller(p subject.Pair) float64    { return min(p.Quantity[0], p.Quantity[1]) }
func difference(p subject.Pair) float64 { return math.Abs(p.Quantity[0] - p.Quantity[1]) }

var effects = []effect{
	{"size", "Size effect", "smaller quantity", "accuracy", smaller, false, -1},
	{"distance", "Distance effect", "difference", "accuracy", difference, false, 1},
	{"reaction", "Reaction time", "difference", "reaction time (steps)", difference, true, -1},
}

// shown reports whether a result's slope has the sign that animals' has.
func (e effect) shown(result *sdk.Result) bool { return e.sign*result.Value(e.name+"_slope") > 0 }

func (e effect) panel(series ...figure.Series) figure.Panel {
	panel := figure.Panel{Title: e.title, X: figure.Axis{Label: e.x}, Y: figure.Axis{Label: e.y}, Series: series}
	if !e.timed {
		panel.Rules = []figure.Rule{{At: 0.5, Label: "chance"}}
	}
	return panel
}

// curve estimates an effect at each of its levels.
func (p *profile) curve(e effect) figure.Series {
	levels := column(p.task.Pairs, e.by)
	slices.Sort(levels)
	curve := figure.Series{Mark: figure.Points, Color: 1}
	for _, level := range slices.Compact(levels) {
		var sum subject.Tally
		var times []float64
		for i, pair := range p.task.Pairs {
			if e.by(pair) == level {
				sum.Add(p.pairs[i])
				times = append(times, p.times[i]...)
			}
		}
		estimate := stats.Proportion(sum.Correct, sum.Trials)
		if e.timed {
			estimate = stats.Mean(times)
		}
		curve.Add(level, rounded(estimate.Value))
		curve.Low, curve.High = append(curve.Low, rounded(estimate.Low)), append(curve.High, rounded(estimate.High))
	}
	return curve
}

// trend fits a line to an effect, with a point for each pair.
func (p *profile) trend(e effect) (stats.Regression, bool) {
	return line(column(p.task.Pairs, e.by), column(p.pairs, func(t subject.Tally) float64 {
		if e.timed {
			return t.Score().ReactionTime
		}
		return t.Score().Accuracy
	}))
}

// sizeAlone is the slope of accuracy on the smaller quantity in a regression that also has the
// difference: that of what the difference leaves unexplained of each. Large pairs tend to be close
// ones, so a distance effect alone gives the plain slope a negative sign.
func (p *profile) sizeAlone() float64 {
	differences := column(p.task.Pairs, difference)
	unexplained := func(y []float64) []float64 {
		fit := stats.Regress(differences, y)
		for i, x := range differences {
			y[i] -= fit.Intercept + fit.Slope.Value*x
		}
		return y
	}
	accuracies := column(p.pairs, func(t subject.Tally) float64 { return t.Score().Accuracy })
	return rounded(stats.Regress(unexplained(column(p.task.Pairs, smaller)), unexplained(accuracies)).Slope.Value)
}

// noiseless reports whether there are repeats, and those of each pair all ended alike.
func (p *profile) noiseless() bool {
	for i, t := range p.pairs {
		alike := max(t.Chose[0], t.Chose[1]) == t.Trials && slices.Min(p.times[i]) == slices.Max(p.times[i])
		if t.Trials < 2 || (!alike && t.Decided() > 0) {
			return false
		}
	}
	return true
}

func (p *profile) measure(result *sdk.Result) {
	total := p.total.Score()
	result.Set("best_accuracy", total.Accuracy)
	result.Set("side_bias", total.SideBias)
	for _, e := range effects {
		if fit, ok := p.trend(e); ok {
			result.Set(e.name+"_slope", rounded(fit.Slope.Value))
		}
	}
	result.Set("size_slope_at_equal_distance", p.sizeAlone())
	if p.beatsChance() {
		result.Set("weber_fraction", rounded(weber(p.task.Pairs, p.pairs)))
	}
}

// beatsChance reports whether more than half of the trials ended correctly, by more than luck.
func (p *profile) beatsChance() bool {
	return stats.Proportion(p.total.Correct, p.total.Trials).Low > 0.5
}

func (p *profile) report(result *sdk.Result) {
	type row struct {
		Effect                  string
		Level, Value, Low, High float64
	}
	var rows []row
	var panels []figure.Panel
	for _, e := range effects {
		curve := p.curve(e)
		for i, level := range curve.X {
			rows = append(rows, row{e.name, level, curve.Y[i], curve.Low[i], curve.High[i]})
		}
		panels = append(panels, e.panel(figure.Series{Mark: figure.Line, X: curve.X, Y: curve.Y, Color: curve.Color}, curve))
	}
	result.Tables = append(result.Tables, table.Of("effects", "", rows), p.pairTable())
	result.Figures = append(result.Figures, figure.Figure{
		Name: "effects", Title: "The best agent's errors and times", Columns: len(panels), Panels: panels,
		Caption: fmt.Sprintf("Agent %d on %d fresh trials of each pair, with 95%% confidence intervals.", p.subject.ID, p.pairs[0].Trials),
	}, p.choiceMatrix())
	result.Findings = append(result.Findings, p.finding(result))
}

func (p *profile) pairTable() table.Table {
	type row struct {
		First, Second float64
		Trials        int
		subject.Score
	}
	var rows []row
	for i, pair := range p.task.Pairs {
		rows = append(rows, row{pair.Quantity[0], pair.Quantity[1], p.pairs[i].Trials, p.pairs[i].Score()})
	}
	t := table.Of("pairs", "", rows)
	t.Columns[0].Name, t.Columns[1].Name = p.task.Factors[0].Name, p.task.Factors[1].Name
	return t
}

func (p *profile) choiceMatrix() figure.Figure {
	var axes [2]figure.Axis
	for side := range axes {
		axes[side].Label = p.task.Factors[side].Name + " quantity"
		for _, quantity := range p.task.Quantities(side) {
			axes[side].Names = append(axes[side].Names, fmt.Sprint(float32(quantity)))
		}
	}
	width := len(axes[0].Names)
	cells := &figure.Cells{
		Width: width, Values: slices.Repeat([]float64{table.Missing}, width*len(axes[1].Names)),
		Label: "share choosing " + p.task.Choices[1], Scale: figure.Diverging, Max: 1,
	}
	for i, pair := range p.task.Pairs {
		cells.Values[pair.Level[1]*width+pair.Level[0]] = ratio(p.pairs[i].Chose[1], p.pairs[i].Decided())
	}
	return figure.Figure{
		Name: "choices", Title: "The best agent's choices",
		Caption: "A perfect agent splits the square along its diagonal; a side bias moves the border off it.",
		Panels:  []figure.Panel{{X: axes[0], Y: axes[1], Square: true, Cells: cells}},
	}
}

func (p *profile) finding(result *sdk.Result) string {
	var text strings.Builder
	accuracy := stats.Proportion(p.total.Correct, p.total.Trials)
	fmt.Fprintf(&text, "The best agent, %d of the group %s, chose the greater quantity in %s of fresh trials (95%% interval %s to %s). It went %s in %s and %s in %s.",
		p.subject.ID, p.subject.Group, percent(accuracy.Value), percent(accuracy.Low), percent(accuracy.High),
		p.task.Choices[0], percent(ratio(p.total.Chose[0], p.total.Trials)), p.task.Choices[1], percent(ratio(p.total.Chose[1], p.total.Trials)))
	if p.noiseless() {
		text.WriteString(" Every repeat of a pair ended alike, so these figures are exact for this agent, and the intervals mean nothing.")
	}
	if !p.beatsChance() {
		return text.String() + " That is no better than chance."
	}
	for _, e := range effects {
		fit, _ := p.trend(e)
		switch slope := rounded(fit.Slope.Value); {
		case fit.Slope.P >= significance:
			fmt.Fprintf(&text, " Its %s shows no clear trend with the %s.", e.y, e.x)
		case e.shown(result):
			fmt.Fprintf(&text, " Its %s changes by %+.3f per unit of the %s, in the direction seen in animals.", e.y, slope, e.x)
		default:
			fmt.Fprintf(&text, " Its %s changes by %+.3f per unit of the %s, against the direction seen in animals.", e.y, slope, e.x)
		}
	}
	fmt.Fprintf(&text, " Among pairs of equal difference, accuracy changes by %+.3f per unit of the smaller quantity.", result.Value("size_slope_at_equal_distance"))
	if w := result.Value("weber_fraction"); !table.IsMissing(w) {
		fmt.Fprintf(&text, " Its Weber fraction is %.2f.", w)
	}
	return text.String()
}
