package vec

import (
	"math"
	"slices"
	"unsafe"
)

// Feed gives each picked layer a row of inputs, for the next update. Inputs of 0 are skipped, and their
// weights are not even read.
func (s *Stepper) Feed(x Matrix) {
	x.check()
	sameLength(x.Cols, s.layout.inputs)
	sameLength(x.Rows, len(s.jobs))
	s.x, s.fed = x, true
	if s.vectored() {
		allBinary := s.flag(x.Data[:(x.Rows-1)*x.Stride+x.Cols])
		if x.Cols <= MostBits {
			if s.shorten(&s.on[0], x.Stride); allBinary {
				return
			}
		}
	}
	for k := range s.jobs {
		j, row := &s.jobs[k], x.Row(k)
		if len(row) > MostBits || slices.ContainsFunc(row, func(v float32) bool { return v != 0 && v != 1 }) {
			j.rows, j.scaled = 0, 1+k*x.Stride
		} else if level == Generic {
			j.rows, j.negative = s.layout.shorten(ones(row))
			j.scaled = 0
		}
	}
}

// FeedBits is Feed for up to [MostBits] inputs that are 0 or 1: input j of layer k is bit j of bits[k].
func (s *Stepper) FeedBits(bits []uint64) {
	if sameLength(len(bits), len(s.jobs)); s.layout.inputs > MostBits {
		panic("vec: too many inputs for bits")
	}
	if s.fed = true; s.vectored() {
		s.shorten((*byte)(unsafe.Pointer(&bits[0])), 64)
		return
	}
	for k, on := range bits {
		j := &s.jobs[k]
		j.rows, j.negative = s.layout.shorten(on & (1<<s.layout.inputs - 1))
		j.scaled = 0
	}
}

// shorten completes the jobs from rows of bits that lie so many apart.
func (s *Stepper) shorten(on *byte, stride int) {
	l := s.layout
	shortenRows(s.table(), len(s.jobs), l.inputs, on, stride, unsafe.SliceData(l.fields), (len(l.fields)+3)/4, l.field/2)
}

// flag sets the bit of each value that is not 0, and reports whether all are 0 or 1.
func (s *Stepper) flag(values []float32) (binary bool) {
	size := len(values)/8 + 16 // the assembly loads eight bytes at a time
	s.on = slices.Grow(s.on[:0], size)[:size]
	n := blocks(len(values))
	binary = n == 0 || nonzeroBlocks(&s.on[0], &values[0], n)
	var last [Block]float32
	copy(last[:], values[n:])
	return nonzeroBlocks(&s.on[n/8], &last[0], Block) && binary
}

// ones returns a bit for each value, which is 0 or 1.
func ones(x []float32) (on uint64) {
	for _, v := range slices.Backward(x) {
		on = 2*on + uint64(math.Float32bits(v)>>23&1)
	}
	return on
}
