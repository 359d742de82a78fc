package pool

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/biotope/biotope/sdk/table"
)

// moments are a sample's running mean and sum of squared deviations (Welford 1962).
type moments struct{ n, mean, squares float64 }

// add takes in a number, unless it is missing.
func (m *moments) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	m.n++
	step := x - m.mean
	m.mean += step / m.n
	m.squares += float64(step * (x - m.mean))
}

func momentsOf(values []float64) (m moments) {
	for _, x := range values {
		m.add(x)
	}
	return m
}

func (m moments) variance() float64 { return table.Ratio(m.squares, max(m.n-1, 0)) }

// An estimate is a value with its 95% confidence interval. What does not exist is a NaN.
type estimate struct{ value, low, high float64 }

var unknown = estimate{table.Missing, table.Missing, table.Missing}

// criticals remembers Student's t by whole degrees of freedom, as a time course asks at every step.
var criticals sync.Map

func student(value, standardError, freedom float64) estimate {
	if !(freedom > 0) {
		return estimate{value, table.Missing, table.Missing}
	}
	t, known := criticals.Load(freedom)
	if !known {
		if t = (distuv.StudentsT{Sigma: 1, Nu: freedom}).Quantile(0.975); freedom == math.Trunc(freedom) {
			criticals.Store(freedom, t)
		}
	}
	half := standardError * t.(float64) //nolint:forcetypeassert // nothing else is stored
	return estimate{value, value - half, value + half}
}

func (m moments) estimate() estimate {
	if m.n == 0 {
		return unknown
	}
	return student(m.mean, math.Sqrt(m.variance()/m.n), m.n-1)
}

// difference estimates the mean of a less that of b: with Welch's interval, or, if they are paired,
// with Student's on the pairs.
func difference(a, b []float64, paired bool) estimate {
	if paired {
		var pairs moments
		for i := range a {
			pairs.add(a[i] - b[i])
		}
		return pairs.estimate()
	}
	x, y := momentsOf(a), momentsOf(b)
	if x.n == 0 || y.n == 0 {
		return unknown
	}
	u, v, d := x.variance()/x.n, y.variance()/y.n, x.mean-y.mean
	if u+v == 0 {
		return estimate{d, d, d}
	}
	return student(d, math.Sqrt(u+v), (u+v)*(u+v)/(u*u/(x.n-1)+v*v/(y.n-1)))
}

// hedges returns the difference of two means in pooled standard deviations, with Hedges's (1981)
// correction for small samples:
//
//	g = (1 − 3/(4ν − 1)) · (x̄ − ȳ)/s
func hedges(x, y moments) float64 {
	freedom := x.n + y.n - 2
	if x.n == 0 || y.n == 0 || freedom < 2 {
		return table.Missing
	}
	return table.Ratio((1-3/(4*freedom-1))*(x.mean-y.mean), math.Sqrt((x.squares+y.squares)/freedom))
}

// spearman returns the rank correlation of the pairs in which y exists, and how many those are.
// The interval is Fisher's, with Bonett and Wright's (2000) variance (1 + ρ²/2)/(n − 3).
func spearman(x, y []float64) (estimate, int) {
	var xs, ys []float64
	for i := range y {
		if !math.IsNaN(y[i]) {
			xs, ys = append(xs, x[i]), append(ys, y[i])
		}
	}
	n := len(xs)
	if n < 4 || !varies(xs) || !varies(ys) {
		return unknown, n
	}
	rho := max(-1, min(1, stat.Correlation(ranks(xs), ranks(ys), nil)))
	z, half := math.Atanh(rho), distuv.UnitNormal.Quantile(0.975)*math.Sqrt((1+rho*rho/2)/float64(n-3))
	return estimate{rho, math.Tanh(z - half), math.Tanh(z + half)}, n
}

// ranks gives ties the mean of their ranks.
func ranks(x []float64) []float64 {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	ranked := make([]float64, len(x))
	for first, next := 0, 0; first < len(x); first = next {
		for next < len(x) && x[order[next]] == x[order[first]] {
			next++
		}
		for _, i := range order[first:next] {
			ranked[i] = float64(first+next+1) / 2
		}
	}
	return ranked
}

func varies(values []float64) bool { return momentsOf(values).squares > 0 }
