package space

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/rng"
)

// A picture shows a sample of a big world, so that a replay stays small.
const (
	mostCellsAcross = 256
	mostMarks       = 5000
)

func mapPanel(from, to Vec, series []figure.Series) figure.Panel {
	return figure.Panel{
		X: figure.Axis{Min: from.X, Max: to.X, Hidden: true}, Y: figure.Axis{Min: from.Y, Max: to.Y, Hidden: true},
		Square: to.X == to.Y, Series: series,
	}
}

// Scene returns a map of the grid, with cells, which may be nil, under the series.
func (g *Grid) Scene(cells *figure.Cells, series ...figure.Series) []figure.Panel {
	panel := mapPanel(Vec{-0.5, -0.5}, Vec{float64(g.width) - 0.5, float64(g.height) - 0.5}, series)
	panel.Cells = cells
	return []figure.Panel{panel}
}

// Scene returns a map of the plane, with the series on it.
func (p *Plane) Scene(series ...figure.Series) []figure.Panel {
	return []figure.Panel{mapPanel(Vec{}, p.size, series)}
}

// Paint pictures a value of each cell, coloured from least to greatest. Of a grid over 256 cells across,
// it takes one from each block, from a place that differs from block to block: evenly spaced ones would
// show a fine pattern as a coarse one, or as none.
func (g *Grid) Paint(label string, least, greatest float64, value func(Cell) float64) *figure.Cells {
	width, height := min(g.width, mostCellsAcross), min(g.height, mostCellsAcross)
	cells := &figure.Cells{
		Width: width, Values: make([]float64, 0, width*height), Label: label, Min: least, Max: greatest,
		X0: -0.5, X1: float64(g.width) - 0.5, Y0: -0.5, Y1: float64(g.height) - 0.5,
	}
	r := rng.Key(0).Stream() // the same places in every frame
	pick := func(block, blocks, length int) int {
		first, next := block*length/blocks, (block+1)*length/blocks
		return first + r.IntN(next-first)
	}
	for y := range height {
		for x := range width {
			cells.Values = append(cells.Values, value(g.Cell(pick(x, width, g.width), pick(y, height, g.height))))
		}
	}
	return cells
}

// PaintLayer is Paint for a layer of numbers.
func PaintLayer[T Number](g *Grid, label string, least, greatest float64, l Layer[T]) *figure.Cells {
	return g.Paint(label, least, greatest, func(c Cell) float64 { return float64(l[c]) })
}

// PaintGroups pictures each cell in the colour of its holder's group.
func (g *SingleGrid) PaintGroups() *figure.Cells {
	cells := g.Paint("", 0, 0, func(c Cell) float64 {
		if s := g.At(c); s != agent.None {
			return float64(g.roster.Group(s)) + 1
		}
		return 0
	})
	cells.Scale = figure.Categorical
	return cells
}

// Marks returns a point for each living agent of a group, or of agent.All, that locate finds. If the
// roster has over 5,000, it takes a sample by id, the same share of every group. If heading is not nil,
// it gives each point a direction.
func Marks(roster *agent.Roster, name string, group agent.Group,
	locate func(agent.Slot) (Vec, bool), heading func(agent.Slot) Vec,
) figure.Series {
	series := figure.Series{Mark: figure.Points, Name: name}
	stride := agent.ID((roster.Count(agent.All)-1)/mostMarks + 1)
	for s := range roster.Living(group) {
		at, ok := locate(s)
		if !ok || roster.ID(s)%stride != 0 {
			continue
		}
		series.Add(at.X, at.Y)
		series.IDs = append(series.IDs, uint64(roster.ID(s)))
		if heading != nil {
			d := heading(s)
			series.DX, series.DY = append(series.DX, d.X), append(series.DY, d.Y)
		}
	}
	return series
}

// Center returns a cell's column and row as a point.
func (g *Grid) Center(c Cell) Vec {
	x, y := g.XY(c)
	return Vec{float64(x), float64(y)}
}

// Point returns a cell's centre for Marks, and false for Nowhere.
func (g *Grid) Point(c Cell) (Vec, bool) { return g.Center(c), c != Nowhere }

// Marks pictures the agents of a group, or of agent.All, that are on the grid.
func (g *MultiGrid) Marks(name string, group agent.Group) figure.Series {
	return Marks(g.roster, name, group, func(s agent.Slot) (Vec, bool) { return g.Point(g.Where(s)) }, nil)
}

// Marks pictures the agents of a group, or of agent.All, that are on the plane. heading may be nil.
func (p *Plane) Marks(name string, group agent.Group, heading func(agent.Slot) Vec) figure.Series {
	return Marks(p.roster, name, group, func(s agent.Slot) (Vec, bool) {
		if !p.Has(s) {
			return Vec{}, false
		}
		return p.Where(s), true
	}, heading)
}
