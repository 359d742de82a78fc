package comparison

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk/table"
)

// weber fits the fraction w by maximum likelihood, with a side bias c. If each quantity n is seen as
// normal about n with a standard deviation of w·n, then of the decided trials
//
//	P(second) = Φ(k·x + c),   x = (b − a)/√(a² + b²),   k = 1/w
//
// That is a probit regression, solved by Fisher scoring. An agent that never errs has w = 0.
func weber(pairs []subject.Pair, tallies []subject.Tally) float64 {
	const (
		iterations = 100
		ridge      = 1e-3 // keeps the fit finite where a line parts the choices perfectly
	)
	var total subject.Tally
	for _, t := range tallies {
		total.Add(t)
	}
	if total.Correct == total.Decided() {
		return 0
	}
	var k, c float64
	for range iterations {
		// The gradient of the penalised log-likelihood, and the information matrix.
		gk, gc, ikk, ikc, icc := -ridge*k, -ridge*c, ridge, 0.0, ridge
		for i, pair := range pairs {
			a, b, n := pair.Quantity[0], pair.Quantity[1], float64(tallies[i].Decided())
			x := (b - a) / math.Hypot(a, b)
			z := max(-8, min(8, k*x+c))
			p, density := distuv.UnitNormal.CDF(z), distuv.UnitNormal.Prob(z)
			scale := density / (p * distuv.UnitNormal.CDF(-z))
			residual, weight := (float64(tallies[i].Chose[1])-n*p)*scale, n*density*scale
			gk, gc = gk+residual*x, gc+residual
			ikk, ikc, icc = ikk+weight*x*x, ikc+weight*x, icc+weight
		}
		determinant := ikk*icc - ikc*ikc
		k, c = k+(icc*gk-ikc*gc)/determinant, c+(ikk*gc-ikc*gk)/determinant
	}
	if k <= 0 {
		return table.Missing
	}
	return 1 / k
}
