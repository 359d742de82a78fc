package vec

import "slices"

// Bits is a row of bits in the making, in the order that [Unpack] takes. Like a slice, it
// is a small value that a loop can keep in registers.
type Bits struct {
	words []uint64
	n     uint
}

// Reset returns an empty row with room for n bits, in the memory of b.
func (b Bits) Reset(n int) Bits {
	size := n/64 + 2 // Append always writes two words
	words := slices.Grow(b.words[:0], size)[:size]
	clear(words)
	return Bits{words, 0}
}

// Append returns the row with n more bits, at most 64. They are the low bits of v, whose others must be 0.
func (b Bits) Append(v uint64, n uint) Bits {
	b.words[b.n/64+1] = v >> 1 >> (^b.n % 64)
	b.words[b.n/64] |= v << (b.n % 64)
	return Bits{b.words, b.n + n}
}

// Words returns the bits: bit i of the row is bit i%64 of word i/64.
func (b Bits) Words() []uint64 { return b.words[:(b.n+63)/64] }

var nibbles = [16][4]float32{
	{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
	{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1}, {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
}

// Unpack sets dst[i] to 1 if bit i%64 of bits[i/64] is set, and to 0 if not.
func Unpack(dst []float32, bits []uint64) {
	sameLength((len(dst)+63)/64, len(bits))
	i := uint(blocks(len(dst)))
	if i > 0 {
		unpackBlocks(&dst[0], &bits[0], int(i))
	}
	for ; i+Block <= uint(len(dst)); i += Block {
		word, block := bits[i/64]>>(i%64), (*[Block]float32)(dst[i:])
		*(*[4]float32)(block[0:]) = nibbles[word%16]
		*(*[4]float32)(block[4:]) = nibbles[word>>4%16]
		*(*[4]float32)(block[8:]) = nibbles[word>>8%16]
		*(*[4]float32)(block[12:]) = nibbles[word>>12%16]
	}
	for ; i < uint(len(dst)); i++ {
		dst[i] = nibbles[bits[i/64]>>(i%64)%2][0]
	}
}
