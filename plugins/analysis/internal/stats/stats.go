// Package stats has the tests and intervals that analyses report, on top of gonum. Every p is
// two-sided and every interval is at 95%. Where data have no variance each function states its
// result, and a number that does not exist is table.Missing: none returns any other NaN.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/biotope/biotope/sdk/table"
)

const upperQuantile = 0.975

// An Estimate is a value with its standard error and its confidence interval.
type Estimate struct{ Value, Error, Low, High float64 }

func exactly(x float64) Estimate { return Estimate{x, 0, x, x} }

func unsure(x float64) Estimate { return Estimate{x, table.Missing, table.Missing, table.Missing} }

func student(value, standardError float64, freedom int) Estimate {
	half := standardError * distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(upperQuantile)
	return Estimate{value, standardError, value - half, value + half}
}

// constant reports whether x varies by no more than rounding does.
func constant(x []float64) bool {
	low, high := floats.Min(x), floats.Max(x)
	return high-low <= 1e-14*max(-low, high)
}

// Mean estimates the mean of a sample, with Student's interval. One value has no error and no interval.
func Mean(x []float64) Estimate {
	switch {
	case len(x) == 0:
		return unsure(table.Missing)
	case len(x) == 1:
		return unsure(x[0])
	case constant(x):
		return exactly(x[0])
	}
	mean, deviation := stat.MeanStdDev(x, nil)
	return student(mean, stat.StdErr(deviation, float64(len(x))), len(x)-1)
}

// Proportion estimates a share from k successes in n trials, with Wilson's interval.
func Proportion(k, n int) Estimate {
	if n == 0 {
		return unsure(table.Missing)
	}
	z, size := distuv.UnitNormal.Quantile(upperQuantile), float64(n)
	p := float64(k) / size
	centre, half := float64(k)+z*z/2, z*math.Sqrt(size*p*(1-p)+z*z/4)
	return Estimate{p, math.Sqrt(p * (1 - p) / size), max(0, min(p, (centre-half)/(size+z*z))), min(1, max(p, (centre+half)/(size+z*z)))}
}

// A Test is an estimate, and a t-test of the hypothesis that it is 0. If its error is 0, then
// either the value is 0, T is 0 and P is 1, or else T is Missing and P is 0. If the sample is too
// small to give an error, T is Missing and P is 1.
type Test struct {
	Estimate
	T, P float64
}

func test(e Estimate, freedom int) Test {
	switch {
	case table.IsMissing(e.Error):
		return Test{e, table.Missing, 1}
	case e.Error == 0 && e.Value == 0:
		return Test{e, 0, 1}
	case e.Error == 0:
		return Test{e, table.Missing, 0}
	}
	t, nu := e.Value/e.Error, float64(freedom)
	return Test{e, t, mathext.RegIncBeta(nu/2, 0.5, nu/(nu+t*t))}
}

// OneSample tests whether the mean of x is 0.
func OneSample(x []float64) Test { return test(Mean(x), len(x)-1) }

// Paired tests whether the mean of a − b is 0.
func Paired(a, b []float64) Test { return OneSample(floats.SubTo(make([]float64, len(a)), a, b)) }

// A Regression is a least-squares line.
type Regression struct {
	Slope     Test
	Intercept float64
	R2        float64
	Beta      float64 // the standardised slope, which is Pearson's r
}

// Regress fits y = Intercept + Slope·x. If x or y is constant the line is flat, with R2 and Beta 0
// and P 1.
func Regress(x, y []float64) Regression {
	if len(x) == 0 || constant(x) || constant(y) {
		return Regression{Slope: test(exactly(0), 0), Intercept: Mean(y).Value}
	}
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	r := max(-1, min(1, stat.Correlation(x, y, nil)))
	estimate, freedom := unsure(slope), len(x)-2
	if freedom > 0 {
		estimate = student(slope, math.Sqrt((1-r*r)*stat.Variance(y, nil)/stat.Variance(x, nil)/float64(freedom)), freedom)
	}
	return Regression{test(estimate, freedom), intercept, r * r, r}
}

// Holm corrects a family of p-values by Holm's step-down method (1979), so that the chance of any
// false positive among those below α is at most α.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = floor
	}
	return corrected
}

// Median returns the middle value, or the mean of the middle two.
func Median(x []float64) float64 {
	if len(x) == 0 {
		return table.Missing
	}
	sorted := slices.Sorted(slices.Values(x))
	return (sorted[(len(x)-1)/2] + sorted[len(x)/2]) / 2
}
