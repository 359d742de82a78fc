package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// barSlots says how the bars of a panel share its width. Only series that meet at an x stand side
// by side there, so series that colour different bars of one row stay centred.
type barSlots struct {
	gap     float64           // the least distance between two bars' x
	sharers map[float64][]int // the series with a bar at each x
	most    int               // of sharers
}

func newBarSlots(p figure.Panel) barSlots {
	b := barSlots{gap: math.Inf(1), sharers: map[float64][]int{}, most: 1}
	axis := newScale(p.X)
	var xs []float64
	for index, s := range p.Series {
		for _, x := range s.X {
			if s.Mark == figure.Bars && drawable(axis.linear(x)) && !slices.Contains(b.sharers[x], index) {
				b.sharers[x] = append(b.sharers[x], index)
				b.most = max(b.most, len(b.sharers[x]))
				xs = append(xs, axis.linear(x))
			}
		}
	}
	slices.Sort(xs)
	for i := 1; i < len(xs); i++ {
		if gap := xs[i] - xs[i-1]; gap > 0 {
			b.gap = min(b.gap, gap)
		}
	}
	if math.IsInf(b.gap, 1) || len(p.X.Names) > 0 {
		b.gap = min(b.gap, 1)
	}
	return b
}

func (p *panel) drawBars(out surface, s figure.Series, index int, l look) {
	filled := 0.76
	if len(p.X.Names) == 0 && p.bars.most == 1 {
		filled = 0.9 // a histogram
	}
	width := vg.Length(filled*p.bars.gap/(p.x.hi-p.x.lo)) * p.area.Size().X / vg.Length(p.bars.most)
	width = min(max(width, 0.4), 60)
	shift := func(i int) vg.Length {
		sharers := p.bars.sharers[s.X[i]]
		return width * (vg.Length(slices.Index(sharers, index)) - vg.Length(len(sharers)-1)/2)
	}
	var bars [][]vg.Point
	for i := range s.X {
		top, ok := p.place(s.X[i], s.Y[i])
		foot, also := p.place(s.X[i], p.y.foot())
		if !ok || !also {
			continue
		}
		top.X += shift(i)
		if bar, ok := intersect(box(top.X-0.48*width, foot.Y, top.X+0.48*width, top.Y), p.area); ok {
			bars = append(bars, outline(bar))
			p.labels.avoid(bar)
		}
		if high, ok := p.place(s.X[i], at(s.High, i)); ok && s.Y[i] >= 0 {
			top.Y = high.Y
		}
		if len(s.Labels) > 0 && p.shows(top) {
			p.labels.beside(tickLabel.colored(ink), s.Labels[i], top, 1)
		}
	}
	out.fill(l.color, bars...)
	p.drawErrors(out, s, ink, shift)
}
