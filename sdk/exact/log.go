// Package exact has elementary functions that give the same bits on every CPU.
//
// Those of package math do not: their last bit depends on the architecture and on whether the CPU
// fuses multiplication with addition. Use these for anything that feeds simulation state.
// math.Sqrt, Floor and Abs are exact everywhere. This package imports only the standard library.
package exact

import "math"

// Log returns the natural logarithm of x, to within a few units in the last place.
//
// With x = m·2ᵉ, √½ ≤ m < √2 and s = (m−1)/(m+1):
//
//	ln x = e·ln 2 + 2(s + s³/3 + s⁵/5 + …)
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	square := s * s
	tail := 0.0
	for _, c := range [...]float64{1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3} {
		tail = float64(square * (c + tail))
	}
	half := s + float64(s*tail)
	return float64(float64(e)*math.Ln2) + (half + half)
}
