package vec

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
	for i := n; i < len(x); i++ {
		v := float32(x[i] * gain[i])
		if !(v > 0) {
			v = 0
		}
		if dst[i] = v; v > best {
			best = v
		}
	}
	return best
}

// AtLeast sets bit i%64 of bits[i/64] if x[i] ≥ floor, and clears every other bit.
func AtLeast(bits []uint64, x []float32, floor float32) {
	sameLength((len(x)+63)/64, len(bits))
	clear(bits)
	n := blocks(len(x))
	if n > 0 {
		atLeastBlocks(&bits[0], &x[0], floor, n)
	}
	for i := uint(n); i < uint(len(x)); i++ {
		var hit uint64
		if x[i] >= floor {
			hit = 1
		}
		bits[i/64] |= hit << (i % 64)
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
