package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/rng"
)

// A grid is cells with their extent and the range of their colours settled.
type grid struct {
	figure.Cells
	height int
	values scale
	colors []color.NRGBA // by shade; the last is for missing values
	ticks  []tick
}

// finest is the most cells drawn along a side. A finer grid is drawn in blocks.
const finest = 256

// newGrid returns nil if there are no cells.
func newGrid(p figure.Panel) *grid {
	c := p.Cells
	if c == nil || len(c.Values) == 0 {
		return nil
	}
	g := &grid{Cells: *c, height: len(c.Values) / c.Width, values: newScale(figure.Axis{Min: c.Min, Max: c.Max}), colors: sequential}
	if c.X0 == 0 && c.X1 == 0 && c.Y0 == 0 && c.Y1 == 0 {
		g.X0, g.X1, g.Y0, g.Y1 = -0.5, float64(g.Width)-0.5, -0.5, float64(g.height)-0.5
	}
	g.values.add(true, c.Values...)
	switch c.Scale {
	case figure.Diverging:
		g.colors = diverging
	case figure.Categorical:
		g.colors = append(append([]color.NRGBA{}, hues...), grey, ink)
		if slices.ContainsFunc(p.Series, func(s figure.Series) bool { return len(s.X) > 0 }) {
			for i, hue := range g.colors { // a ground for marks is pale
				g.colors[i] = mix(hue, white, 0.6)
			}
		}
		n := min(max(g.values.hi, 1), float64(len(hues)))
		g.values = newScale(figure.Axis{Min: 0.5, Max: n + 0.5})
	default:
	}
	g.values.settle()
	g.values.fractional = g.values.fractional && c.Scale != figure.Categorical
	g.colors = append(g.colors[:len(g.colors):len(g.colors)], faint)
	g.ticks = g.values.ticks(100, 17)
	return g
}

const blank = -1

// shade returns a value's index in colors, or blank.
func (g *grid) shade(value float64) int {
	switch {
	case !drawable(value):
		return len(g.colors) - 1
	case g.Scale != figure.Categorical:
		return int(math.Round(min(max(g.values.share(value), 0), 1) * (shades - 1)))
	case value >= 1:
		return int(math.Mod(value-1, float64(len(hues))))
	case value == float64(figure.Grey):
		return len(hues)
	case value < 0:
		return len(hues) + 1
	}
	return blank
}

// shadeOfBlock returns the shade of the mean of the cells from column i and row j on. Categories have no
// mean, so one cell stands for the block; its place varies, or fine stripes would look plain.
func (g *grid) shadeOfBlock(i, j, across, up int) int {
	across, up = min(across, g.Width-i), min(up, g.height-j)
	if g.Scale == figure.Categorical {
		r := rng.Key(0).With(uint64(j*g.Width + i)).Stream()
		return g.shade(g.Values[(j+r.IntN(up))*g.Width+i+r.IntN(across)])
	}
	var sum, n float64
	for row := j; row < j+up; row++ {
		for _, value := range g.Values[row*g.Width+i:][:across] {
			if drawable(value) {
				sum, n = sum+value, n+1
			}
		}
	}
	return g.shade(sum / n)
}

// span returns where the columns from i0 up to i1 and the rows from j0 up to j1 lie on the sheet.
func (g *grid) span(p *panel, i0, j0, i1, j1 int) (vg.Rectangle, bool) {
	corner := func(i, j int) (vg.Point, bool) {
		return p.place(g.X0+(g.X1-g.X0)*float64(i)/float64(g.Width), g.Y0+(g.Y1-g.Y0)*float64(j)/float64(g.height))
	}
	a, ok := corner(i0, j0)
	b, also := corner(i1, j1)
	if !ok || !also {
		return vg.Rectangle{}, false
	}
	return intersect(box(a.X, a.Y, b.X, b.Y), p.area)
}

// under returns the colour and the size of the cell at (x, y), if there is one.
func (g *grid) under(p *panel, x, y float64) (c color.NRGBA, size vg.Point, ok bool) {
	if g == nil {
		return c, size, false
	}
	u, v := (x-g.X0)/(g.X1-g.X0), (y-g.Y0)/(g.Y1-g.Y0)
	if inside := u >= 0 && u < 1 && v >= 0 && v < 1; !inside {
		return c, size, false
	}
	i, j := int(u*float64(g.Width)), int(v*float64(g.height))
	cell, ok := g.span(p, i, j, i+1, j+1)
	c = white
	if shade := g.shade(g.Values[j*g.Width+i]); shade != blank {
		c = g.colors[shade]
	}
	return c, cell.Size(), ok
}

func (g *grid) draw(out surface, p *panel) {
	tiles := make([][]vg.Rectangle, len(g.colors))
	across, up := (g.Width+finest-1)/finest, (g.height+finest-1)/finest
	for j := 0; j < g.height; j += up {
		for from, to := 0, 0; from < g.Width; from = to {
			shade := g.shadeOfBlock(from, j, across, up)
			for to < g.Width && g.shadeOfBlock(to, j, across, up) == shade {
				to += across
			}
			if tile, ok := g.span(p, from, j, min(to, g.Width), min(j+up, g.height)); ok && shade != blank {
				tiles[shade] = append(tiles[shade], tile)
			}
		}
	}
	for shade, boxes := range tiles {
		if len(boxes) > 0 {
			out.tiles(g.colors[shade], boxes...)
		}
	}
	if g.barRoom() > 0 {
		g.drawBar(out, p)
	}
}

const barGap, barWidth vg.Length = 8, 8

// barRoom returns the width of the colour bar with its text. Categories have one only if it is labelled.
func (g *grid) barRoom() vg.Length {
	switch {
	case g == nil || (g.Scale == figure.Categorical && g.Label == ""):
		return 0
	case g.Label == "":
		return barGap + barWidth + widest(g.ticks)
	}
	return barGap + barWidth + widest(g.ticks) + axisLabel.leading() + 2
}

func (g *grid) drawBar(out surface, p *panel) {
	x0 := p.area.Max.X + barGap
	x1, n := x0+barWidth, shades
	if g.Scale == figure.Categorical {
		n = int(g.values.hi)
	}
	for i := range n {
		out.tiles(g.colors[i], box(x0, p.up(float64(i)/float64(n)), x1, p.up(float64(i+1)/float64(n))))
	}
	lines := [][]vg.Point{outline(box(x0, p.area.Min.Y, x1, p.area.Max.Y))}
	for _, t := range g.ticks {
		y := p.up(t.share)
		lines = append(lines, segment(x1, y, x1+2, y))
		out.text(tickLabel, vg.Point{X: x1 + 4, Y: y - tickLabel.drop()}, t.label)
	}
	out.stroke(pen{color: grey, width: 0.5}, lines...)
	if g.Label != "" {
		where := vg.Point{X: x1 + 6 + widest(g.ticks) + axisLabel.size, Y: p.up(0.5)}
		out.text(axisLabel.turned(90), where, axisLabel.shorten(g.Label, p.area.Size().Y+30))
	}
}
