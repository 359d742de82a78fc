package vec

import "math"

const (
	// Adding rounder to t leaves round(t) + 127, the biased exponent of 2^round(t), in the low bits.
	rounder = 3<<22 + 127

	// Both bound a power of two, and keep products of results clear of denormals, which are slow.
	logisticLimit = 60
	gaussianFloor = -40

	padeEven, padeOdd = 25.039106, 8.677839
)

// exp2 returns 2^t for |t| < 126, with a relative error under 3e-7, and exactly 1 at 0. The
// polynomial has the least greatest relative error on [−½, ½].
func exp2(t float32) float32 {
	rounded := t + rounder
	f := t - (rounded - rounder)
	return float32((1 + float32(f*(0.693147+float32(f*(0.24022242+float32(f*(0.055507336+float32(f*(0.009671513+float32(f*0.001326473)))))))))) *
		math.Float32frombits(math.Float32bits(rounded)<<23))
}

// logisticPower returns t such that e^−x = 2^t, within the limits.
func logisticPower(x float32) float32 {
	t := float32(x * -math.Log2E)
	if t > logisticLimit {
		return logisticLimit
	}
	if t < -logisticLimit {
		return -logisticLimit
	}
	return t
}

// logistic returns 1/(1 + 2^t). With f = t − round(t), 2^f is the ratio (p + q)/(p − q) of
// p = f² + padeEven and q = padeOdd·f, to within 5e-7. So one division serves both.
func logistic(t float32) float32 {
	f := t - (t + rounder - rounder)
	p, q := float32(f*f)+padeEven, float32(f*padeOdd)
	return (p - q) / (p - q + float32((p+q)*math.Float32frombits(math.Float32bits(t+rounder)<<23)))
}

// Logistic sets dst[i] = 1/(1 + e^−x[i]), to within 2e-7. The least result is 2^−60, and NaN gives
// NaN. dst may be x.
func Logistic(dst, x []float32) {
	sameLength(len(dst), len(x))
	n := blocks(len(x))
	if n > 0 {
		logisticBlocks(&dst[0], &x[0], n)
	}
	dst = dst[n:]
	for i, v := range x[n:][:len(dst)] {
		dst[i] = logistic(logisticPower(v))
	}
}

// Gaussian sets dst[i] = exp(−|pᵢ − at|² / 2σ²) for points in one to three dimensions, given by
// axis: axes[d][i] is coordinate d of point i. Results below 2^−40, which lie beyond 7.4σ, are
// exactly 0, so a far-off point serves as padding. σ must be positive.
func Gaussian(dst []float32, axes [][]float32, at []float32, sigma float32) {
	sameLength(len(axes), len(at))
	if len(axes) < 1 || len(axes) > 3 {
		panic("vec: Gaussian takes one to three dimensions")
	}
	for _, axis := range axes {
		sameLength(len(dst), len(axis))
	}
	scale := max(-math.Log2E/2/float32(sigma*sigma), -math.MaxFloat32)
	n := blocks(len(dst))
	if n > 0 {
		var starts [3]*float32
		var centre [3]float32
		for d, axis := range axes {
			starts[d], centre[d] = &axis[0], at[d]
		}
		switch len(axes) {
		case 1:
			gaussian1Blocks(&dst[0], &starts, &centre, scale, n)
		case 2:
			gaussian2Blocks(&dst[0], &starts, &centre, scale, n)
		default:
			gaussian3Blocks(&dst[0], &starts, &centre, scale, n)
		}
	}
	if dst = dst[n:]; len(dst) == 0 {
		return
	}
	squareDistances(dst, axes, at, n)
	for i, square := range dst {
		if t := float32(square * scale); t < gaussianFloor {
			dst[i] = 0
		} else {
			dst[i] = exp2(t)
		}
	}
}

// squareDistances sets dst[i] = |pⱼ − at|², for j = from + i.
func squareDistances(dst []float32, axes [][]float32, at []float32, from int) {
	axis := func(d int) (float32, []float32) { return at[d], axes[d][from:][:len(dst)] }
	square := func(gap float32) float32 { return float32(gap * gap) }
	x, xs := axis(0)
	switch len(axes) {
	case 1:
		for i := range dst {
			dst[i] = square(x - xs[i])
		}
	case 2:
		y, ys := axis(1)
		for i := range dst {
			dst[i] = square(x-xs[i]) + square(y-ys[i])
		}
	default:
		y, ys := axis(1)
		z, zs := axis(2)
		for i := range dst {
			dst[i] = square(x-xs[i]) + square(y-ys[i]) + square(z-zs[i])
		}
	}
}
