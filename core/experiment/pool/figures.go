package pool

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// Limits on what the figures show. The tables have everything.
const (
	mostPanels  = 24   // values that are drawn at all
	somePanels  = 6    // in a figure
	fewPoints   = 150  // in a panel, below which each is drawn in full colour
	mostFigures = 6    // of a kind
	mostPoints  = 2000 // in a panel
	mostColors  = 8
	mostLevels  = 40 // that get means, or a heat map's rows
)

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// figures draws the runs' values against the sweep.
func (p *pool) figures(variables []*variable) (figures []figure.Figure) {
	if len(variables) == 0 {
		return nil
	}
	dimensions := p.dimensions()
	switch x, color, ok := p.layout(dimensions); {
	case ok:
		for some := range slices.Chunk(first(variables, mostPanels), somePanels) {
			name, title := "values", "Every run"
			if len(figures) > 0 {
				name, title = fmt.Sprint(name, "-", len(figures)+1), title+": further values"
			}
			figures = append(figures, p.replicates(name, title, some, x, color))
		}
	default:
		for i, d := range first(dimensions, mostFigures) {
			f := p.replicates(fmt.Sprint("by-", i+1), "Every run, by "+d.label, first(variables, somePanels), d, dimension{})
			if len(dimensions) > 1 {
				f.Caption += " The other swept parameters vary within each column."
			}
			figures = append(figures, f)
		}
	}
	maps := 0
	for i, x := range dimensions {
		for _, y := range dimensions[i+1:] {
			// Two columns of one list of designs make a map only if the designs fill it.
			filled := x.axis != y.axis || 2*len(x.names)*len(y.names) <= 3*p.Axes[x.axis].Levels() && max(len(x.names), len(y.names)) <= mostColors
			if mappable(x) && mappable(y) && filled && maps < mostFigures {
				maps++
				figures = append(figures, p.heatMap(fmt.Sprint("map-", maps), first(variables, somePanels), x, y))
			}
		}
	}
	return figures
}

func mappable(d dimension) bool { return len(d.names) <= mostLevels }

// layout picks the x axis and the colours with which one figure tells all conditions apart, if it can.
func (p *pool) layout(dimensions []dimension) (x, color dimension, ok bool) {
	switch len(dimensions) {
	case 0:
		return x, color, true
	case 1:
		return dimensions[0], color, true
	}
	x, color = dimensions[0], dimensions[1]
	if len(color.names) > mostColors || (x.numbers == nil && color.numbers != nil && len(x.names) <= mostColors) {
		x, color = color, x
	}
	return x, color, len(dimensions) == 2 && len(color.names) <= mostColors
}

// replicates draws a dot for every run, with the means and their intervals.
func (p *pool) replicates(name, title string, variables []*variable, x, color dimension) figure.Figure {
	f := figure.Figure{Name: name, Title: title, Caption: "A dot is a run at its end. A larger one with a bar is a mean, with its 95% interval."}
	if p.Runs() > mostPoints {
		f.Caption += fmt.Sprintf(" %d of the runs have a dot; all count in the means.", mostPoints)
	}
	if len(x.names)*max(len(color.names), 1) > 8 || len(variables) == 1 {
		f.Columns = min(2, len(variables))
	}
	for _, v := range variables {
		panel := figure.Panel{Title: short(v.Name), X: x.figureAxis(), Y: figure.Axis{Label: v.Unit}}
		if x.place == nil {
			panel.X = figure.Axis{Hidden: true, Min: -0.5, Max: 0.5}
		}
		panel.Series = p.dots(v, x, color)
		f.Panels = append(f.Panels, panel)
	}
	return f
}

func (p *pool) dots(v *variable, x, color dimension) []figure.Series {
	const golden = 0.6180339887498949 // its multiples spread evenly, however many are taken
	colors := max(len(color.names), 1)
	// Each colour has a lane of its own within a category.
	lane := 0.0
	if x.categorical() {
		lane = 0.8 / float64(colors)
	}
	centre := func(place, hue int) float64 { return x.x(place) + lane*(float64(hue)-float64(colors-1)/2) }
	runs, means := make([]figure.Series, colors), make([]figure.Series, colors)
	cells := p.cells(v, x, color)
	for i := range min(p.Runs(), mostPoints) {
		run := i * p.Runs() / min(p.Runs(), mostPoints)
		condition, _ := p.Split(run)
		_, spread := math.Modf(0.5 + golden*float64(i))
		hue := p.at(color, condition)
		runs[hue].Add(centre(p.at(x, condition), hue)+0.6*lane*(spread-0.5), v.byRun[run])
	}
	for hue := range colors {
		runs[hue].Mark, runs[hue].Color, runs[hue].Weight = figure.Points, figure.Color(hue+1), figure.Faint
		if p.Runs() <= fewPoints {
			runs[hue].Weight = figure.Normal
		}
		mean := figure.Series{Mark: figure.Points, Color: figure.Ink, Weight: figure.Bold}
		if color.place != nil {
			mean.Name, mean.Color = color.label+" = "+color.names[hue], runs[hue].Color
		}
		for place, m := range cells[hue] {
			if e := m.estimate(); m.n > 1 && mappable(x) {
				mean.Add(centre(place, hue), e.value)
				mean.Low, mean.High = append(mean.Low, e.low), append(mean.High, e.high)
			}
		}
		if means[hue] = mean; len(mean.X) == 0 {
			runs[hue].Name, means[hue].Name = mean.Name, ""
		}
	}
	return slices.Concat(runs, means)
}

// cells gathers a variable's runs by their places along two dimensions: y, and then x.
func (p *pool) cells(v *variable, x, y dimension) [][]moments {
	cells := make([][]moments, max(len(y.names), 1))
	for i := range cells {
		cells[i] = make([]moments, max(len(x.names), 1))
	}
	for c := range p.Conditions {
		cell := &cells[p.at(y, c)][p.at(x, c)]
		for _, value := range p.of(v, c) {
			cell.add(value)
		}
	}
	return cells
}

func (p *pool) heatMap(name string, variables []*variable, x, y dimension) figure.Figure {
	f := figure.Figure{
		Name: name, Title: "Means by " + x.label + " and " + y.label, Columns: min(2, len(variables)),
		Caption: "Each cell is the mean of all runs that have those two values.",
	}
	for _, v := range variables {
		grid := &figure.Cells{Width: len(x.names), Label: v.Unit}
		for _, m := range slices.Concat(p.cells(v, x, y)...) {
			grid.Values = append(grid.Values, m.estimate().value)
		}
		f.Panels = append(f.Panels, labelled(figure.Panel{
			Title: short(v.Name), Cells: grid, X: figure.Axis{Label: x.label, Names: x.names}, Y: figure.Axis{Label: y.label, Names: y.names},
		}, "%.3g"))
	}
	return f
}

// labelled writes the values on a panel's cells, if they are wide enough.
func labelled(panel figure.Panel, format string) figure.Panel {
	const mostColumns, mostRows = 6, 18
	width := panel.Cells.Width
	if width > mostColumns || len(panel.Cells.Values) > mostRows*width {
		return panel
	}
	text := figure.Series{Mark: figure.Text}
	for i, value := range panel.Cells.Values {
		if !math.IsNaN(value) {
			text.Add(float64(i%width), float64(i/width))
			text.Labels = append(text.Labels, fmt.Sprintf(format, value))
		}
	}
	panel.Series = append(panel.Series, text)
	return panel
}

// correlations ranks each value against each numeric parameter that is sampled or finely stepped.
func (p *pool) correlations(variables []*variable) (table.Table, figure.Figure) {
	type row struct {
		Value, Parameter string
		Runs             int
		Rho, Low, High   float64
	}
	dimensions := slices.DeleteFunc(p.dimensions(), dimension.categorical)
	panel := figure.Panel{Y: figure.Axis{Reversed: true}, Cells: &figure.Cells{Width: len(dimensions), Label: "ρ", Scale: figure.Diverging, Min: -1, Max: 1}}
	for _, d := range dimensions {
		panel.X.Names = append(panel.X.Names, d.label)
	}
	var rows []row
	x := make([]float64, p.Runs())
	for i, v := range variables {
		for _, d := range dimensions {
			for run := range x {
				x[run] = d.numbers[p.at(d, run/p.Base.Replicates)]
			}
			rho, n := spearman(x, v.byRun)
			if rows = append(rows, row{v.Name, d.path, n, rho.value, rho.low, rho.high}); i < mostPanels {
				panel.Cells.Values = append(panel.Cells.Values, rho.value)
			}
		}
		if i < mostPanels {
			panel.Y.Names = append(panel.Y.Names, short(v.Name))
		}
	}
	if len(rows) == 0 {
		return table.Table{}, figure.Figure{}
	}
	return table.Of("correlations", "Rank correlations, with 95% intervals", rows), figure.Figure{
		Name: "correlations", Title: "Rank correlations", Panels: []figure.Panel{labelled(panel, "%.2f")},
		Caption: "Spearman's ρ between each parameter and each value, over all runs. It misses effects that rise and then fall.",
	}
}
