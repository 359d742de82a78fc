package exact

import "math"

// expSeries holds 1/k! from k = 2: on |r| ≤ ½·ln 2 the next term is under 2^−57.
var expSeries = []float64{
	1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800,
	1. / 39916800, 1. / 479001600, 1. / 6227020800,
}

// Exp returns e^x, to within one unit in the last place.
func Exp(x float64) float64 {
	// The head of ln 2 has 32 bits, so that its product with k is exact.
	const head = 0x1.62e42feep-1
	switch {
	case math.IsNaN(x):
		return x
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	k := math.RoundToEven(x * math.Log2E)
	r := x - float64(k*head) - float64(k*(math.Ln2-head))
	return math.Ldexp(1+(r+float64(r*r*polynomial(expSeries, r))), int(k))
}

// polynomial returns Σ terms[k]·x^k by Horner's rule.
func polynomial(terms []float64, x float64) float64 {
	sum := terms[len(terms)-1]
	for k := len(terms) - 2; k >= 0; k-- {
		sum = float64(sum*x) + terms[k]
	}
	return sum
}
