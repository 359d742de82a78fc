package vec

import (
	"math"
	"slices"
)

// Sum returns Σ x[i]. Whole blocks are summed lane by lane, the 16 lanes are added on a fixed
// tree, and the remaining values follow in order.
func Sum(x []float32) float32 {
	var sum float32
	if n := blocks(len(x)); n > 0 {
		sum, x = sumBlocks(&x[0], n), x[n:]
	} else if len(x) >= Block {
		var lanes [Block]float32
		for ; len(x) >= Block; x = x[Block:] {
			for i, v := range (*[Block]float32)(x) {
				lanes[i] += v
			}
		}
		sum = fold(&lanes)
	}
	for _, v := range x {
		sum += v
	}
	return sum
}

// Dot returns Σ x[i]·y[i], in the order of [Sum].
func Dot(x, y []float32) float32 {
	sameLength(len(x), len(y))
	var sum float32
	whole := len(x) &^ (Block - 1)
	if blocks(whole) > 0 {
		sum = dotBlocks(&x[0], &y[0], whole)
	} else if whole > 0 {
		sum = dotPlain(x[:whole], y[:whole])
	}
	for i := whole; i < len(x); i++ {
		sum += float32(x[i] * y[i])
	}
	return sum
}

// dotPlain takes four lanes at a time, those that the tree joins first, so that they stay in registers.
func dotPlain(x, y []float32) float32 {
	var quarters [4]float32
	for lane := range quarters {
		var s0, s4, s8, s12 float32
		for i := lane; i+13 <= len(x); i += Block {
			a, b := (*[13]float32)(x[i:]), (*[13]float32)(y[i:])
			s0 += float32(a[0] * b[0])
			s4 += float32(a[4] * b[4])
			s8 += float32(a[8] * b[8])
			s12 += float32(a[12] * b[12])
		}
		quarters[lane] = (s0 + s8) + (s4 + s12)
	}
	return (quarters[0] + quarters[1]) + (quarters[2] + quarters[3])
}

// fold is the tree on which every reduction adds its lanes.
func fold(lanes *[Block]float32) float32 {
	quarter := func(i int) float32 { return (lanes[i] + lanes[i+8]) + (lanes[i+4] + lanes[i+12]) }
	return (quarter(0) + quarter(1)) + (quarter(2) + quarter(3))
}

// Max returns the greatest value that is not NaN, or −Inf if there is none. A zero is returned as +0.
func Max(x []float32) float32 {
	best := float32(math.Inf(-1))
	n := blocks(len(x))
	if n > 0 {
		best = maxBlocks(&x[0], n)
	}
	for _, v := range x[n:] {
		if v > best {
			best = v
		}
	}
	if best == 0 {
		return 0
	}
	return best
}

// ArgMax returns the first index that holds [Max], or −1 if x is empty or all NaN.
func ArgMax(x []float32) int { return Index(x, Max(x)) }

// Index returns the first index whose value equals v, or −1.
func Index(x []float32, v float32) int {
	n := blocks(len(x))
	if n > 0 {
		if i := indexBlocks(&x[0], v, n); i < n {
			return i
		}
	}
	if i := slices.Index(x[n:], v); i >= 0 {
		return n + i
	}
	return -1
}

// Finite reports whether no value is NaN or infinite.
func Finite(x []float32) bool {
	n := blocks(len(x))
	if n > 0 && !finiteBlocks(&x[0], n) {
		return false
	}
	// Only an exponent of all ones carries into the sign bit.
	var carries uint32
	for _, v := range x[n:] {
		carries |= math.Float32bits(v)&0x7f800000 + 0x00800000
	}
	return carries>>31 == 0
}
