package activity

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// A cloud is the running mean and scatter of points, by Welford's method.
type cloud struct {
	count   float64
	mean    []float64
	scatter *mat.SymDense // or nil, if only the mean is wanted
}

// add takes in a point, using offset as scratch space.
func (c *cloud) add(point []float32, offset *mat.VecDense) {
	if c.count++; c.mean == nil {
		c.mean = make([]float64, len(point))
	}
	for i, u := range point {
		offset.SetVec(i, float64(u)-c.mean[i])
		c.mean[i] += offset.AtVec(i) / c.count
	}
	if c.scatter != nil {
		c.scatter.SymRankOne(c.scatter, (c.count-1)/c.count, offset)
	}
}

// components returns the principal axes and their shares of the variance, from the greatest down,
// or none if nothing varies. Each axis points so that its greatest weight is positive.
func (c *cloud) components() (axes [][]float64, shares []float64, err error) {
	total := mat.Trace(c.scatter)
	if total == 0 {
		return nil, nil, nil
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(c.scatter, true) {
		return nil, nil, errors.New("the activity has no principal components, as some of it is not finite")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for i, variance := range slices.Backward(eigen.Values(nil)) {
		axis := mat.Col(nil, i, &vectors)
		floats.Scale(math.Copysign(1, floats.Max(axis)+floats.Min(axis)), axis)
		axes, shares = append(axes, axis), append(shares, max(0, variance/total))
	}
	return axes, shares, nil
}

// paths gathers activity in the first steps of trials.
type paths struct {
	*subject.Probed
	all    cloud
	at     [][]cloud // by condition, then step
	offset *mat.VecDense
}

func newPaths(s *subject.Probed, steps int) *paths {
	p := &paths{Probed: s, all: cloud{scatter: mat.NewSymDense(len(s.Units), nil)}, offset: mat.NewVecDense(len(s.Units), nil)}
	for range s.Pairs {
		p.at = append(p.at, make([]cloud, steps))
	}
	return p
}

func (p *paths) add(t subject.Trace) {
	at := p.at[t.Condition]
	for step := range min(len(at), t.Activity.Len()) {
		p.all.add(t.Activity.Row(step), p.offset)
		at[step].add(t.Activity.Row(step), p.offset)
	}
}

type pathRow struct {
	Left, Right   float64
	Step, Trials  int
	First, Second float64
}

type componentRow struct {
	Component     int
	VarianceShare float64
}

func (p *paths) report(r *sdk.Result, chosen []int) error {
	axes, shares, err := p.all.components()
	if len(axes) == 0 {
		return err
	}
	var components []componentRow
	for i, share := range shares {
		components = append(components, componentRow{i + 1, share})
	}
	dimensions := 1 / floats.Dot(shares, shares)
	axes, shares = append(axes, make([]float64, len(p.Units))), append(shares, 0) // a single unit has no second component
	r.Set("plane_variance", shares[0]+shares[1])
	r.Set("dimensions", dimensions)
	r.Findings = append(r.Findings, fmt.Sprintf("Its activity in effect fills %.1f of its %d dimensions; the first two principal components hold %.0f%% of the variance.",
		dimensions, len(p.Units), 100*(shares[0]+shares[1])))

	axis := func(i int) figure.Axis {
		return figure.Axis{Label: fmt.Sprintf("component %d (%.0f%%)", i+1, 100*shares[i])}
	}
	every, some := figure.Panel{Title: "every pair", X: axis(0), Y: axis(1)}, figure.Panel{Title: "the traced pairs", X: axis(0), Y: axis(1)}
	var rows []pathRow
	var named [2]bool
	for condition, pair := range p.Pairs {
		line, steps := figure.Series{Mark: figure.Line}, figure.Series{Mark: figure.Points}
		for step, c := range p.at[condition] {
			if 2*c.count < p.at[condition][0].count {
				break
			}
			centred := floats.SubTo(make([]float64, len(c.mean)), c.mean, p.all.mean)
			row := pathRow{pair.Quantity[0], pair.Quantity[1], step + 1, int(c.count), floats.Dot(centred, axes[0]), floats.Dot(centred, axes[1])}
			line.Add(row.First, row.Second)
			rows, steps.Labels = append(rows, row), append(steps.Labels, fmt.Sprint(row.Step))
		}
		if i := slices.Index(chosen, condition); i >= 0 {
			line.Name, line.Color = describe(pair), figure.Color(i+1)
			steps.X, steps.Y, steps.Color = line.X, line.Y, line.Color
			some.Series = append(some.Series, line, steps)
		}
		line.Name, line.Color, line.Weight = "", figure.Color(pair.Greater()+1), figure.Faint
		if !named[pair.Greater()] {
			line.Name, named[pair.Greater()] = "more on the "+p.Choices[pair.Greater()], true
		}
		every.Series = append(every.Series, line)
	}
	r.Tables = append(r.Tables, table.Of("components", "", components), table.Of("trajectories", "", rows))
	r.Figures = append(r.Figures, figure.Figure{
		Name: "trajectories", Title: "Trajectories along the principal components", Panels: []figure.Panel{every, some},
		Caption: "Mean activity at each step, for as long as half of a pair's trials are still undecided. Numbers are steps.",
	})
	return nil
}
