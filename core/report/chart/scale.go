package chart

import (
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/figure"
)

// drawable reports whether x is a number, and small enough that differences cannot overflow.
func drawable(x float64) bool { return math.Abs(x) < 1e300 }

// A scale is an axis with its range. The range is kept in logarithms if the axis is logarithmic.
type scale struct {
	figure.Axis
	lo, hi     float64
	fractional bool // some datum is not a whole number
	// A datum that was added flush, such as the edge of a cell or the foot of a bar, gets no margin.
	flushLo, flushHi float64
}

func newScale(a figure.Axis) scale {
	a.Log = a.Log && len(a.Names) == 0
	return scale{Axis: a, lo: math.Inf(1), hi: math.Inf(-1), flushLo: math.Inf(1), flushHi: math.Inf(-1)}
}

func (s *scale) linear(x float64) float64 {
	if s.Log {
		return math.Log10(x)
	}
	return x
}

// add widens the range to hold each x that can be drawn.
func (s *scale) add(flush bool, xs ...float64) {
	for _, x := range xs {
		if x = s.linear(x); !drawable(x) {
			continue
		}
		s.lo, s.hi = min(s.lo, x), max(s.hi, x)
		s.fractional = s.fractional || x != math.Trunc(x)
		if flush {
			s.flushLo, s.flushHi = min(s.flushLo, x), max(s.flushHi, x)
		}
	}
}

// settle fixes the range once all data are in.
func (s *scale) settle() {
	if n := len(s.Names); n > 0 {
		s.add(true, -0.5, float64(n)-0.5)
	}
	fixed := s.Min < s.Max && drawable(s.linear(s.Min)) && drawable(s.linear(s.Max))
	if fixed {
		s.lo, s.hi = s.linear(s.Min), s.linear(s.Max)
	}
	switch span := s.hi - s.lo; {
	case span < 0:
		s.lo, s.hi = 0, 1
	case span <= 1e-11*math.Abs(s.hi) || span < 1e-290 || (s.Log && span < 1e-11): // only rounding tells the data apart
		margin := math.Abs(s.hi) / 10
		if !s.fractional || s.Log || margin < 1e-290 {
			margin = max(margin, 1)
		}
		s.lo, s.hi = s.lo-margin, s.hi+margin
	case fixed:
		s.fractional = s.fractional || span < 3
	default:
		if s.lo != s.flushLo {
			s.lo -= span / 20
		}
		if s.hi != s.flushHi {
			s.hi += span / 20
		}
	}
}

// share returns how far along the axis x lies, from 0 to 1 within the range, or NaN.
func (s *scale) share(x float64) float64 {
	if x = s.linear(x); !drawable(x) {
		return math.NaN()
	}
	t := min(max((x-s.lo)/(s.hi-s.lo), -1e6), 1e6)
	if s.Reversed {
		return 1 - t
	}
	return t
}

// foot returns where a bar starts.
func (s *scale) foot() float64 {
	if s.Log {
		return math.Pow(10, s.lo)
	}
	return 0
}

// at returns xs[i], or NaN if xs is one of a series' empty slices.
func at(xs []float64, i int) float64 {
	if len(xs) == 0 {
		return math.NaN()
	}
	return xs[i]
}

// counts reports whether n cells between two edges are a unit wide, with whole numbers as edges or centres.
func counts(from, to float64, n int) bool { return to-from == float64(n) && math.Mod(from, 0.5) == 0 }

// fit returns the scales that hold all that a panel shows.
func fit(p figure.Panel, cells *grid, bars barSlots) (x, y scale) {
	x, y = newScale(p.X), newScale(p.Y)
	if cells != nil {
		x.add(true, cells.X0, cells.X1)
		y.add(true, cells.Y0, cells.Y1)
		x.fractional, y.fractional = !counts(cells.X0, cells.X1, cells.Width), !counts(cells.Y0, cells.Y1, cells.height)
	}
	for _, r := range p.Rules {
		if r.Vertical {
			x.add(false, r.At)
		} else {
			y.add(false, r.At)
		}
	}
	onlyLines := !slices.ContainsFunc(p.Series, func(s figure.Series) bool { return s.Mark != figure.Line })
	for _, s := range p.Series {
		x.add(onlyLines, s.X...)
		y.add(false, s.Y...)
		y.add(false, s.Low...)
		y.add(false, s.High...)
		for i := range s.X {
			switch s.Mark {
			case figure.Arrows, figure.Edges:
				x.add(false, s.X[i]+at(s.DX, i))
				y.add(false, s.Y[i]+at(s.DY, i))
			case figure.Bars:
				if centre := x.linear(s.X[i]); drawable(centre) {
					x.lo, x.hi = min(x.lo, centre-bars.gap/2), max(x.hi, centre+bars.gap/2)
				}
				y.add(true, 0)
			default:
			}
		}
		if len(s.Labels) > 0 && s.Mark == figure.Bars && y.hi > y.lo {
			y.hi += (y.hi - y.lo) / 20
		}
	}
	x.settle()
	y.settle()
	return x, y
}
