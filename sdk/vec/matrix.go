package vec

// Matrix is a view of values stored row by row: element (i, j) is Data[i*Stride+j].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros whose rows start on cache lines. Long rows are kept an odd
// number of lines apart, since a power of two would put a whole column in one set of the cache.
func NewMatrix(rows, cols int) Matrix {
	stride := Pad(cols)
	if stride >= 8*Block {
		stride |= Block
	}
	return Matrix{Data: Make(rows * stride), Rows: rows, Cols: cols, Stride: stride}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// Slice returns a view of the rows from one index up to another.
func (m Matrix) Slice(from, to int) Matrix {
	if from < 0 || from > to || to > m.Rows {
		panic("vec: rows out of range")
	}
	m.Data, m.Rows = m.Data[min(from*m.Stride, len(m.Data)):], to-from
	return m
}

// check guards the assembly, which trusts a matrix's sizes.
func (m Matrix) check() {
	if m.Rows < 0 || m.Cols < 0 || m.Stride < m.Cols || m.Rows > 0 && (m.Rows-1)*m.Stride+m.Cols > len(m.Data) {
		panic("vec: a matrix does not fit its data")
	}
}
