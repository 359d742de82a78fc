package vec

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A strip is the values of four units, which is as many sums as stay in registers.
type strip = [4]float32

// strip returns the weights at an offset in bytes.
func (l *Layer) strip(offset uintptr) *strip {
	return (*strip)(unsafe.Add(unsafe.Pointer(l.weights), offset))
}

// A term is the factor of a row of weights, and that row's offset in bytes.
type term struct {
	factor float32
	offset uintptr
}

// count returns 1 for true and 0 for false.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// list returns the terms that a job's inputs come to.
func (s *Stepper) list(k int) []term {
	s.terms = slices.Grow(s.terms[:0], s.layout.inputs)[:s.layout.inputs]
	j, terms, n := &s.jobs[k], s.terms, 0
	stride := 4 * uintptr(j.width())
	for rows := j.rows; rows != 0; rows, n = rows&(rows-1), n+1 {
		i := bits.TrailingZeros64(rows)
		terms[n] = term{float32(1 - 2*int32(j.negative>>i&1)), uintptr(i) * stride}
	}
	if j.scaled > 0 {
		for i, v := range s.x.Row(k) {
			terms[n] = term{v, uintptr(i) * stride}
			n += count(v != 0)
		}
	}
	return terms[:n]
}

func (s *Stepper) drivePlain(k int) {
	l, terms := s.jobs[k].Layer, s.list(k)
	if !l.ahead {
		l.recurPlain()
	}
	l.ahead = false
	for column, all := 0, l.Sums(); column < int(l.units); column += len(strip{}) {
		sums := (*strip)(all[column:])
		s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
		for _, t := range terms {
			a, w := t.factor, l.strip(t.offset+4*uintptr(column))
			s0, s1, s2, s3 = s0+float32(a*w[0]), s1+float32(a*w[1]), s2+float32(a*w[2]), s3+float32(a*w[3])
		}
		sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
	}
}

// recurPlain sets the sums to the units' part. It takes their terms in pairs, which halves the chain of additions.
func (l *Layer) recurPlain() {
	activity, all, stride := l.Activity()[:l.units], l.Sums(), 4*uintptr(l.width())
	first := uintptr(l.layout.Rows()) * stride
	l.ahead = true
	for column := 0; column < len(activity); column += len(strip{}) {
		var s0, s1, s2, s3 float32
		offset := first + 4*uintptr(column)
		for i := 1; i < len(activity); i, offset = i+2, offset+2*stride {
			a, b, v, w := activity[i-1], activity[i], l.strip(offset), l.strip(offset+stride)
			s0 += float32(a*v[0]) + float32(b*w[0])
			s1 += float32(a*v[1]) + float32(b*w[1])
			s2 += float32(a*v[2]) + float32(b*w[2])
			s3 += float32(a*v[3]) + float32(b*w[3])
		}
		if len(activity)%2 == 1 {
			a, w := activity[len(activity)-1], l.strip(offset)
			s0, s1, s2, s3 = s0+float32(a*w[0]), s1+float32(a*w[1]), s2+float32(a*w[2]), s3+float32(a*w[3])
		}
		sums := (*strip)(all[column:])
		sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
	}
}

func (l *Layer) relaxPlain(keep, gain float32) {
	activity := l.Activity()[:l.units]
	sums := l.Sums()[:len(activity)]
	Logistic(sums, sums)
	for i, u := range activity {
		activity[i] = float32(keep*u) + float32(gain*sums[i])
	}
}

// readPlain sums each output's products lane by lane. It adds lane i to lane i+8, and the eight on a balanced tree.
func (l *Layer) readPlain(y []float32) {
	activity, stride := l.Activity(), 4*uintptr(l.width())
	for o := range y {
		var halves [2]float32
		for half := range halves {
			lanes := func(column int) (s0, s1, s2, s3 float32) {
				for row := uintptr(l.layout.inputs+o) * stride; column < int(l.units); column += Block {
					u, w := (*strip)(activity[column:]), l.strip(row+4*uintptr(column))
					s0, s1, s2, s3 = s0+float32(u[0]*w[0]), s1+float32(u[1]*w[1]), s2+float32(u[2]*w[2]), s3+float32(u[3]*w[3])
				}
				return s0, s1, s2, s3
			}
			a0, a1, a2, a3 := lanes(4 * half)
			b0, b1, b2, b3 := lanes(4*half + 8)
			halves[half] = ((a0 + b0) + (a1 + b1)) + ((a2 + b2) + (a3 + b3))
		}
		y[o] = halves[0] + halves[1]
	}
}

func (l *Layer) followPlain(y []float32, outputs []Output) {
	for o, e := range l.Outputs()[:len(y)] {
		out, i := &outputs[o/OutputGroup], o%OutputGroup
		e += float32(out.Gain[i] * (y[o] - e))
		l.Outputs()[o], y[o] = e, out.Low[i]+float32(out.Span[i]*e)
	}
}
