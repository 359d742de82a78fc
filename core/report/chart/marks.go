package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/biotope/biotope/sdk/figure"
)

// A look is the colour and the sizes of a series' marks.
type look struct {
	pen
	radius vg.Length
}

func lookOf(s figure.Series, index int) look {
	c := colorOf(s.Color, index)
	l := look{pen{color: c, width: 1.3}, 2.3}
	switch {
	case s.Weight < figure.Normal:
		l = look{pen{color: faded(c, 0.4), width: 0.7}, 1.4}
	case s.Weight > figure.Normal:
		l = look{pen{color: c, width: 2.2}, 3.6}
	}
	if s.Mark == figure.Arrows || s.Mark == figure.Edges {
		l.width *= 0.7
	}
	if s.Mark == figure.Line && s.Color == figure.Auto && s.Name != "" && index/len(hues)%2 == 1 {
		l.dash = 3 // the hues have run out
	}
	return l
}

// clip returns the parts of lines that lie in the area.
func (p *panel) clip(lines ...[]vg.Point) [][]vg.Point {
	canvas := draw.Canvas{Rectangle: grow(p.area, 0.01)}
	return slices.DeleteFunc(canvas.ClipLinesXY(lines...), func(line []vg.Point) bool { return len(line) < 2 })
}

// fewLabels is how many labels a wide panel can set in larger type.
const fewLabels = 10

func (p *panel) drawSeries(out surface, s figure.Series, index int) {
	l := lookOf(s, index)
	switch s.Mark {
	case figure.Line:
		p.drawBand(out, s, l)
		p.drawLine(out, s, l)
	case figure.Points:
		p.drawErrors(out, s, l.color, func(int) vg.Length { return 0 })
		p.drawPoints(out, s, l)
	case figure.Bars:
		p.drawBars(out, s, index, l)
		return
	case figure.Arrows, figure.Edges:
		p.drawArrows(out, s, l)
	case figure.Text:
		p.drawTexts(out, s, l)
		return
	}
	t := note
	if len(s.Labels) <= fewLabels && p.area.Size().X > 200 {
		t.size = 10.5
	}
	for i, label := range s.Labels {
		if where, ok := p.place(s.X[i], s.Y[i]); ok && p.shows(where) {
			p.labels.beside(t, label, where, l.radius)
		}
	}
}

// runs splits the indices below n into the stretches for which ok holds.
func runs(n int, ok func(i int) bool, each func(from, to int)) {
	for from := 0; from < n; from++ {
		to := from
		for to < n && ok(to) {
			to++
		}
		if to > from {
			each(from, to)
		}
		from = to
	}
}

func (p *panel) placed(x, y float64) bool {
	_, ok := p.place(x, y)
	return ok
}

// trace places a line. Of neighbours within a third of a point across, it keeps the first, the
// lowest, the highest and the last, which look the same as all of them.
func (p *panel) trace(xs, ys []float64) []vg.Point {
	point := func(i int) vg.Point {
		where, _ := p.place(xs[i], ys[i])
		return where
	}
	var line []vg.Point
	for first := 0; first < len(xs); {
		x, last, low, high := point(first).X, first, first, first
		for last+1 < len(xs) && math.Abs(float64(point(last+1).X-x)) < 0.33 {
			if last++; ys[last] < ys[low] {
				low = last
			} else if ys[last] > ys[high] {
				high = last
			}
		}
		for _, i := range slices.Compact([]int{first, min(low, high), max(low, high), last}) {
			line = append(line, point(i))
		}
		first = last + 1
	}
	return line
}

func (p *panel) drawLine(out surface, s figure.Series, l look) {
	var lines [][]vg.Point
	var lone []vg.Point
	runs(len(s.X), func(i int) bool { return p.placed(s.X[i], s.Y[i]) }, func(from, to int) {
		if line := p.trace(s.X[from:to], s.Y[from:to]); len(line) > 1 {
			lines = append(lines, p.clip(line)...)
		} else if p.shows(line[0]) {
			lone = append(lone, line[0])
		}
	})
	out.stroke(l.pen, lines...)
	out.dots(l.color, 1.3*l.width, lone...)
	p.labels.avoidLines(lines...)
}

func (p *panel) drawBand(out surface, s figure.Series, l look) {
	canvas := draw.Canvas{Rectangle: p.area}
	has := func(i int) bool { return p.placed(s.X[i], at(s.Low, i)) && p.placed(s.X[i], at(s.High, i)) }
	runs(len(s.X), has, func(from, to int) {
		back := p.trace(s.X[from:to], s.High[from:to])
		slices.Reverse(back)
		if band := canvas.ClipPolygonXY(append(p.trace(s.X[from:to], s.Low[from:to]), back...)); len(band) > 2 {
			out.fill(faded(l.color, 0.18), band)
		}
	})
}

// drawErrors draws error bars, each shifted sideways.
func (p *panel) drawErrors(out surface, s figure.Series, c color.NRGBA, shift func(i int) vg.Length) {
	const serif = 2
	var lines [][]vg.Point
	for i := range s.Low {
		low, ok := p.place(s.X[i], max(s.Low[i], p.lowest()))
		high, also := p.place(s.X[i], at(s.High, i))
		if x := low.X + shift(i); ok && also {
			lines = append(lines, segment(x, low.Y, x, high.Y), segment(x-serif, low.Y, x+serif, low.Y), segment(x-serif, high.Y, x+serif, high.Y))
		}
	}
	lines = p.clip(lines...)
	out.stroke(pen{color: c, width: 0.8}, lines...)
	p.labels.avoidLines(lines...)
}

// lowest is the least y that has a place: on a logarithmic axis an interval that reaches 0 runs off the panel.
func (p *panel) lowest() float64 {
	if p.y.Log {
		return 1e-299
	}
	return math.Inf(-1)
}

// direction returns the unit vector from a to b, and the distance.
func direction(a, b vg.Point) (vg.Point, vg.Length) {
	d := b.Sub(a)
	length := vg.Length(math.Hypot(float64(d.X), float64(d.Y)))
	return d.Scale(1 / length), length
}

// wedge returns a triangle with its tip at a point, heading along a unit vector.
func wedge(tip, heading vg.Point, length vg.Length) []vg.Point {
	base, side := tip.Sub(heading.Scale(length)), vg.Point{X: -heading.Y, Y: heading.X}.Scale(0.36*length)
	return []vg.Point{tip, base.Add(side), base.Sub(side)}
}

func (p *panel) drawPoints(out surface, s figure.Series, l look) {
	// Beyond this many in one half-point square, further dots change nothing that can be seen.
	const deepest = 12
	if s.Weight < figure.Normal && len(s.X) <= 100 { // too few to make a cloud, so each must show
		l.radius, l.color.A = 1.9, 150
	}
	depth := map[[2]int32]uint8{}
	var dots []vg.Point
	var wedges [][]vg.Point
	for i := range s.X {
		where, ok := p.place(s.X[i], s.Y[i])
		if !ok || !p.shows(where) {
			continue
		}
		square := [2]int32{int32(2 * where.X), int32(2 * where.Y)}
		if depth[square] == deepest {
			continue
		}
		depth[square]++
		p.labels.avoid(grow(vg.Rectangle{Min: where, Max: where}, l.radius))
		ahead, ok := p.place(s.X[i]+at(s.DX, i), s.Y[i]+at(s.DY, i))
		if heading, length := direction(where, ahead); ok && length > 0 {
			wedges = append(wedges, wedge(where.Add(heading.Scale(1.8*l.radius)), heading, 3.2*l.radius))
		} else {
			dots = append(dots, where)
		}
	}
	out.dots(l.color, l.radius, dots...)
	out.fill(l.color, wedges...)
}

func (p *panel) drawArrows(out surface, s figure.Series, l look) {
	var shafts, heads [][]vg.Point
	for i := range s.X {
		tail, ok := p.place(s.X[i], s.Y[i])
		tip, also := p.place(s.X[i]+at(s.DX, i), s.Y[i]+at(s.DY, i))
		heading, length := direction(tail, tip)
		if !ok || !also || length == 0 {
			continue
		}
		if s.Mark == figure.Arrows && p.shows(tip) {
			head := min(2+2.5*l.width, 0.7*length)
			heads = append(heads, wedge(tip, heading, head))
			tip = tip.Sub(heading.Scale(0.9 * head))
		}
		shafts = append(shafts, []vg.Point{tail, tip})
	}
	shafts = p.clip(shafts...)
	out.stroke(l.pen, shafts...)
	out.fill(l.color, heads...)
	p.labels.avoidLines(shafts...)
}

func (p *panel) drawTexts(out surface, s figure.Series, l look) {
	t := typeface{size: 10, color: l.color, bold: s.Weight > figure.Normal}
	if s.Weight < figure.Normal {
		t.size, t.color.A = 8, 170
	}
	for i, label := range s.Labels {
		where, ok := p.place(s.X[i], s.Y[i])
		if !ok || !p.shows(where) {
			continue
		}
		if under, size, ok := p.cells.under(p, s.X[i], s.Y[i]); ok {
			inCell := t.anchored(middle).colored(ink)
			if dark(under) {
				inCell.color = white
			} else if s.Color > figure.Auto {
				inCell.color = l.color
			}
			// Text that can be made to fit its cell stays in it.
			if inCell.size = min(8.5, size.Y, t.size*(size.X-2)/t.width(label)); inCell.size >= 4.5 {
				out.text(inCell, where.Sub(vg.Point{Y: inCell.drop()}), label)
				continue
			}
		}
		p.labels.on(t, label, where)
	}
}
