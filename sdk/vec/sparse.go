package vec

import (
	"math"
	"slices"
)

// Rectify sets dst[i] = max(0, x[i]·gain[i]), and returns the greatest of them, or 0. NaN gives 0.
// dst may be x.
func Rectify(dst, x, gain []float32) float32 {
	sameLength(len(dst), len(x))
	sameLength(len(dst), len(gain))
	var best float32
	n := blocks(len(x))
	if n > 0 {
		best = rectifyBlocks(&dst[0], &x[0], &gain[0], n)
	}
	// Bits are compared without a branch. Those of NaN and of all below +0 lie above those of +Inf.
	const infinity = 0x7f800000
	greatest := math.Float32bits(best)
	x = x[n:]
	dst, gain = dst[n:][:len(x)], gain[n:][:len(x)]
	for i := range x {
		v := math.Float32bits(x[i] * gain[i])
		if v > infinity {
			v = 0
		}
		dst[i], greatest = math.Float32frombits(v), max(greatest, v)
	}
	return math.Float32frombits(greatest)
}

// AtLeast sets bit i%64 of bits[i/64] if x[i] ≥ floor, and clears every other bit.
func AtLeast(bits []uint64, x []float32, floor float32) {
	sameLength((len(x)+63)/64, len(bits))
	clear(bits)
	n := blocks(len(x))
	if n > 0 {
		atLeastBlocks(&bits[0], &x[0], floor, n)
	}
	for ; n < len(x); n = n&^63 + 64 {
		var word uint64
		for _, v := range slices.Backward(x[n:min(n&^63+64, len(x))]) {
			word = 2*word + uint64(count(v >= floor))
		}
		bits[n/64] |= word << (n % 64)
	}
}

// AddOuterRows is [AddOuter] over the listed rows of a and b only, in the order listed.
func AddOuterRows(c Matrix, beta float32, a, b Matrix, rows []int32) {
	sameLength(c.Rows, a.Cols)
	sameLength(a.Rows, b.Rows)
	for _, k := range rows {
		if k < 0 || int(k) >= b.Rows {
			panic("vec: a listed row is out of range")
		}
	}
	p := newProduct(c, a, b, 1, a.Stride)
	p.add(beta, rows)
}

// Columns returns a view of the columns from one index up to another.
func (m Matrix) Columns(from, to int) Matrix {
	if from < 0 || from > to || to > m.Cols {
		panic("vec: columns out of range")
	}
	m.Data, m.Cols = m.Data[min(from, len(m.Data)):], to-from
	return m
}
