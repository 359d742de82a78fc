package vec

const (
	tileRows = 4  // rows of the result whose sums are held in registers together
	maxDepth = 64 // rows of the right factor in one pass
)

// Mul sets c = a·b. In all products each element adds its terms in order, c must not overlap a
// factor, and a term of 0 changes no bit, so that leaving out zeros is exact.
func Mul(c, a, b Matrix) {
	sameLength(c.Rows, a.Rows)
	sameLength(a.Cols, b.Rows)
	p := newProduct(c, a, b, a.Stride, 1)
	p.dense(0)
}

// MulRows sets c = a·b, taking only the listed rows of b, and the same columns of a, in the order
// listed. It is fastest when a has a multiple of four rows.
func MulRows(c, a, b Matrix, rows []int32) {
	sameLength(c.Rows, a.Rows)
	sameLength(a.Cols, b.Rows)
	for _, k := range rows {
		if k < 0 || int(k) >= b.Rows {
			panic("vec: a listed row is out of range")
		}
	}
	p := newProduct(c, a, b, a.Stride, 1)
	// Few rows a pass let the CPU see each as a stream, and fetch it ahead.
	const depth = 16
	p.add(0, rows[:min(depth, len(rows))])
	for k := depth; k < len(rows); k += depth {
		p.add(1, rows[k:min(k+depth, len(rows))])
	}
}

// AddOuter sets c = beta·c + aᵀ·b: it adds the outer product of each row of a with the same row
// of b. If beta is 0, c is not read.
func AddOuter(c Matrix, beta float32, a, b Matrix) {
	sameLength(c.Rows, a.Cols)
	sameLength(a.Rows, b.Rows)
	p := newProduct(c, a, b, 1, a.Stride)
	p.dense(beta)
}

// product multiplies b by a left factor whose element (i, k) is a[i*aRow+k*aStep].
type product struct {
	c, b        Matrix
	a           []float32
	aRow, aStep int
}

func newProduct(c, a, b Matrix, aRow, aStep int) product {
	sameLength(c.Cols, b.Cols)
	c.check()
	a.check()
	b.check()
	return product{c: c, b: b, a: a.Data, aRow: aRow, aStep: aStep}
}

func (p *product) dense(beta float32) {
	var list [maxDepth]int32
	for from := 0; from == 0 || from < p.b.Rows; from += maxDepth {
		rows := list[:min(maxDepth, p.b.Rows-from)]
		for i := range rows {
			rows[i] = int32(from + i)
		}
		p.add(beta, rows)
		beta = 1
	}
}

// add sets c = beta·c + the terms of the listed rows of b.
func (p *product) add(beta float32, list []int32) {
	c := &p.c
	n := blocks(c.Cols)
	if len(list) == 0 {
		n = 0
	}
	if n > 0 {
		p.addBlocks(n, beta, list)
	}
	for i := 0; n < c.Cols && i < c.Rows; i++ {
		p.addPlain(i, n, beta, list)
	}
}

// addBlocks does the work of add for the first n columns.
func (p *product) addBlocks(n int, beta float32, list []int32) {
	c := &p.c
	var terms [maxDepth][2]int
	for ; len(list) > 0; beta = 1 {
		depth := min(maxDepth, len(list))
		for i, k := range list[:depth] {
			terms[i] = [2]int{4 * int(k) * p.aStep, 4 * int(k) * p.b.Stride}
		}
		list = list[depth:]
		for i := 0; i < c.Rows; i += tileRows {
			tileBlocks(&c.Data[i*c.Stride], 4*c.Stride, &p.a[i*p.aRow], 4*p.aRow, &p.b.Data[0],
				&terms[0], depth, min(tileRows, c.Rows-i), n, beta)
		}
	}
}

// addPlain does the work of add for row i, from a column on. A pass over the row takes four terms.
// The first takes those that are left over, and beta.
func (p *product) addPlain(i, from int, beta float32, list []int32) {
	sums := p.c.Row(i)[from:]
	if beta == 0 {
		clear(sums)
		beta = 1
	}
	term := func(k int32) (float32, []float32) {
		return p.a[i*p.aRow+int(k)*p.aStep], p.b.Data[int(k)*p.b.Stride+from:][:len(sums)]
	}
	switch len(list) % 4 {
	case 0:
		if beta != 1 {
			for j := range sums {
				sums[j] *= beta
			}
		}
	case 1:
		x0, w0 := term(list[0])
		for j, sum := range sums {
			sums[j] = float32(beta*sum) + float32(x0*w0[j])
		}
	case 2:
		x0, w0 := term(list[0])
		x1, w1 := term(list[1])
		for j, sum := range sums {
			sums[j] = float32(beta*sum) + float32(x0*w0[j]) + float32(x1*w1[j])
		}
	case 3:
		x0, w0 := term(list[0])
		x1, w1 := term(list[1])
		x2, w2 := term(list[2])
		for j, sum := range sums {
			sums[j] = float32(beta*sum) + float32(x0*w0[j]) + float32(x1*w1[j]) + float32(x2*w2[j])
		}
	}
	for list = list[len(list)%4:]; len(list) >= 4; list = list[4:] {
		x0, w0 := term(list[0])
		x1, w1 := term(list[1])
		x2, w2 := term(list[2])
		x3, w3 := term(list[3])
		for j, sum := range sums {
			sums[j] = sum + float32(x0*w0[j]) + float32(x1*w1[j]) + float32(x2*w2[j]) + float32(x3*w3[j])
		}
	}
}
