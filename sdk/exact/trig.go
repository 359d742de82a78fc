package exact

import "math"

// The Taylor series of (sin r − r)/r³ and (cos r − 1)/r², in powers of r², for |r| ≤ π/4.
var (
	sinSeries = []float64{
		-1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800, -1. / 1307674368000,
		1. / 355687428096000,
	}
	cosSeries = []float64{
		-1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600, -1. / 87178291200,
		1. / 20922789888000,
	}
)

// Sincos returns the sine and cosine of x radians, to within 3e-16 for |x| up to a million. Beyond
// that the error grows, but stays below the spacing of float64 values near x.
func Sincos(x float64) (sin, cos float64) {
	// π/2 in pieces whose products with a whole number under 2^20 are exact.
	const head, middle = 0x1.921fb544p0, 0x1.0b4611a6p-34
	if !(math.Abs(x) <= 1<<20) {
		if x = math.Mod(x, 2*math.Pi); math.IsNaN(x) {
			return x, x
		}
	}
	k := math.RoundToEven(x * (2 / math.Pi))
	r := x - float64(k*head) - float64(k*middle) - float64(k*(math.Pi/2-head-middle))
	square := r * r
	sin = r + float64(r*square*polynomial(sinSeries, square))
	cos = 1 + float64(square*polynomial(cosSeries, square))
	switch int(k) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Sin returns the sine of x radians, as [Sincos] does.
func Sin(x float64) float64 {
	sin, _ := Sincos(x)
	return sin
}

// Cos returns the cosine of x radians, as [Sincos] does.
func Cos(x float64) float64 {
	_, cos := Sincos(x)
	return cos
}
