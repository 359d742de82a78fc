package pool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report/timeline"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

const (
	coursePoints = 300 // along a line
	mostTraces   = 20  // single runs drawn behind the mean, when there is one condition
)

// A course is one table of one condition: at each step, the moments of each measure over the runs.
type course map[int64][]moments

// courses pools each table that grew with the runs into one of the same name, and draws it.
func (p *pool) courses(ctx context.Context) (figures []figure.Figure, err error) {
	columns := slices.Concat(p.factors, columnsOf(table.Integer, "step"), columnsOf(table.Text, "measure"),
		columnsOf(table.Integer, "runs"), columnsOf(table.Real, "mean", "sd", "low", "high"))
	facet, color := p.courseLayout()
	for _, s := range p.series {
		facets := make([][]figure.Panel, max(len(facet.names), 1))
		for i := range facets {
			facets[i] = make([]figure.Panel, len(s.Measures))
		}
		err := p.folder.WriteRows(s.Table, columns, func(add func([]record.Cell) error) error {
			for c := 0; c < p.Conditions && ctx.Err() == nil; c++ {
				if err := p.course(s, c, p.look(c, facet, color), facets[p.at(facet, c)], add); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		for i, panels := range facets {
			f := p.courseFigure(s, panels)
			if len(facets) > 1 {
				f.Name, f.Title = fmt.Sprint(f.Name, "-", i+1), f.Title+", with "+facet.label+" = "+facet.names[i]
			}
			if len(f.Panels) > 0 {
				figures = append(figures, f)
			}
		}
	}
	return figures, nil
}

// course adds one condition to a pooled table and to its panels.
func (p *pool) course(s record.Series, condition int, look figure.Series, panels []figure.Panel, add func([]record.Cell) error) error {
	all := course{}
	for i, dir := range p.done(condition) {
		into := []course{all}
		if p.Conditions == 1 && i < mostTraces {
			into = append(into, course{})
		}
		// A sweep may give some conditions a table that others lack.
		if err := scan(dir, s, into); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, own := range into[1:] {
			own.draw(panels, figure.Series{Color: figure.Grey, Weight: figure.Faint})
		}
	}
	all.draw(panels, look)
	cells := p.setting(nil, condition)
	for _, step := range slices.Sorted(maps.Keys(all)) {
		for i, m := range all[step] {
			row, e := append(slices.Clip(cells), record.Int(step), record.Text(s.Measures[i].Name), record.Int(int64(m.n))), m.estimate()
			for _, x := range [...]float64{e.value, math.Sqrt(m.variance()), e.low, e.high} {
				row = append(row, record.Number(table.Real, x))
			}
			if err := add(row); err != nil {
				return err
			}
			cells = row[:len(cells)]
		}
	}
	return nil
}

func scan(dir string, s record.Series, into []course) error {
	var columns []int
	return record.ScanSeries(dir, s.Table, func(names []string, row []float64) {
		for i := len(columns); i < len(s.Measures); i++ {
			columns = append(columns, slices.Index(names, s.Measures[i].Name))
		}
		for _, c := range into {
			at := c[int64(row[0])]
			if at == nil {
				at = make([]moments, len(columns))
				c[int64(row[0])] = at
			}
			for i, column := range columns {
				if column >= 0 {
					at[i].add(row[column])
				}
			}
		}
	})
}

// courseLayout deals with more conditions than there are colours: each value of facet gets a figure,
// and color tells the lines apart as far as it can. Either may be the zero dimension.
func (p *pool) courseLayout() (facet, color dimension) {
	if p.Conditions <= mostColors {
		return facet, color
	}
	few := slices.DeleteFunc(p.dimensions(), func(d dimension) bool { return len(d.names) > mostColors })
	switch len(few) {
	case 0:
		return facet, color
	case 1:
		return facet, few[0]
	}
	if len(few[0].names) < len(few[1].names) {
		return few[0], few[1]
	}
	return few[1], few[0]
}

// look returns the name, colour and weight of a condition's line. It is faint if others look the same.
func (p *pool) look(condition int, facet, color dimension) figure.Series {
	line := figure.Series{Color: 1}
	if p.Conditions <= mostColors {
		var parts []string
		for _, f := range p.Factors {
			parts = append(parts, short(f.Path)+" = "+clip(experiment.Word(p.Value(condition, f))))
		}
		return figure.Series{Name: strings.Join(parts, ", "), Color: figure.Color(condition + 1)}
	}
	if place := p.at(color, condition); color.place != nil {
		line.Name, line.Color = color.label+" = "+color.names[place], figure.Color(place+1)
	}
	if p.Conditions > max(len(facet.names), 1)*len(color.names) {
		line.Weight = figure.Faint
	}
	return line
}

// draw adds a line to the panel of each measure, with a band unless it is faint.
func (c course) draw(panels []figure.Panel, look figure.Series) {
	steps := c.shown()
	for i := range panels {
		line := look
		line.Mark = figure.Line
		if slices.ContainsFunc(panels[i].Series, func(s figure.Series) bool { return s.Name == line.Name }) {
			line.Name = ""
		}
		for _, step := range steps {
			e := c[step][i].estimate()
			if line.Add(float64(step), e.value); look.Weight != figure.Faint {
				line.Low, line.High = append(line.Low, e.low), append(line.High, e.high)
			}
		}
		panels[i].Series = append(panels[i].Series, line)
	}
}

// shown picks the steps to draw, evenly. A run that stops early is sampled at a step at which the
// others are not, and that step's mean is left out.
func (c course) shown() (shown []int64) {
	steps := slices.Sorted(maps.Keys(c))
	most := 0.0
	for _, step := range slices.Backward(steps) {
		runs := 0.0
		for _, m := range c[step] {
			runs = max(runs, m.n)
		}
		gap := (steps[len(steps)-1] - steps[0]) / coursePoints
		if runs >= most && (len(shown) == 0 || shown[len(shown)-1]-step >= gap || step == steps[0]) {
			shown = append(shown, step)
		}
		most = max(most, runs)
	}
	slices.Reverse(shown)
	return shown
}

func (p *pool) courseFigure(s record.Series, panels []figure.Panel) figure.Figure {
	f := figure.Figure{
		Name: "course-" + s.Table, Title: s.Table + " over time",
		Caption: "A line is the mean of a condition's runs that have reached that step, and a band its 95% interval.",
	}
	if !s.Analysis {
		f.Title = strings.ToUpper(f.Title[:1]) + f.Title[1:]
	}
	if p.Conditions == 1 {
		f.Caption += fmt.Sprintf(" Up to %d single runs are in grey.", mostTraces)
	}
	for i, panel := range panels {
		moves := slices.ContainsFunc(panel.Series, func(line figure.Series) bool { return varies(line.Y) })
		if m := s.Measures[i]; moves && len(f.Panels) < mostPanels {
			panel.Title = strings.TrimPrefix(short(m.Name), s.Table+".")
			panel.X.Label, panel.Y.Label = timeline.Axis, m.Info.Unit
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}
