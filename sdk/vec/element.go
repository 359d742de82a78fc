package vec

import "math"

// Pull moves each value toward a target by its own weight:
//
//	x[i] += (rate·w[i])·(target − x[i])
func Pull(x, w []float32, rate, target float32) {
	sameLength(len(x), len(w))
	n := blocks(len(x))
	if n > 0 {
		pullBlocks(&x[0], &w[0], rate, target, n)
	}
	x = x[n:]
	w = w[n:][:len(x)]
	pull := func(i int) { x[i] += float32(float32(rate*w[i]) * (target - x[i])) }
	i := 0
	for ; i < len(x)-3; i += 4 {
		pull(i)
		pull(i + 1)
		pull(i + 2)
		pull(i + 3)
	}
	for ; i < len(x); i++ {
		pull(i)
	}
}

// Approach moves each value toward its own target: x[i] += rate[i]·(target[i] − x[i]).
func Approach(x, target, rate []float32) {
	sameLength(len(x), len(target))
	sameLength(len(x), len(rate))
	n := blocks(len(x))
	if n > 0 {
		approachBlocks(&x[0], &target[0], &rate[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i] += float32(rate[i] * (target[i] - x[i]))
	}
}

// AddScaled sets dst[i] += scale·x[i].
func AddScaled(dst, x []float32, scale float32) {
	sameLength(len(dst), len(x))
	n := blocks(len(x))
	if n > 0 {
		addScaledBlocks(&dst[0], &x[0], scale, n)
	}
	dst = dst[n:]
	for i, v := range x[n:][:len(dst)] {
		dst[i] += float32(scale * v)
	}
}

// Choose sets dst[i] to b[i] if bit i%64 of bits[i/64] is set, and to a[i] if not. With random
// bits this is uniform crossover. dst may be a or b.
func Choose(dst, a, b []float32, bits []uint64) {
	sameLength(len(dst), len(a))
	sameLength(len(dst), len(b))
	sameLength((len(dst)+63)/64, len(bits))
	n := blocks(len(dst))
	if n > 0 {
		chooseBlocks(&dst[0], &a[0], &b[0], &bits[0], n)
	}
	for i := uint(n); i < uint(len(dst)); i++ {
		// A branch on random bits would be mispredicted half the time.
		first, second := math.Float32bits(a[i]), math.Float32bits(b[i])
		mask := -uint32(bits[i/64] >> (i % 64) & 1)
		dst[i] = math.Float32frombits(first ^ (first^second)&mask)
	}
}
