package vec

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A strip is the values of four units, which is as many sums as stay in registers.
type strip = [4]float32

// stripAt returns the weights at an offset in bytes.
func stripAt(weights *float32, offset uintptr) *strip {
	return (*strip)(unsafe.Add(unsafe.Pointer(weights), offset))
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
		weights := &stripAt(l.weights, 4*uintptr(column))[0]
		s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
		for _, t := range terms {
			a, w := t.factor, stripAt(weights, t.offset)
			s0, s1, s2, s3 = s0+float32(a*w[0]), s1+float32(a*w[1]), s2+float32(a*w[2]), s3+float32(a*w[3])
		}
		sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
	}
}

// recurPlain sets the sums to the units' part. It takes their terms in pairs, which halves the chain of additions.
func (l *Layer) recurPlain() {
	activity, all, stride := l.Activity()[:l.units], l.Sums(), 4*uintptr(l.width())
	weights, first := l.weights, uintptr(l.layout.Rows())*stride
	pairs := unsafe.Slice((*[2]float32)(unsafe.Pointer(l.state)), len(activity)/2)
	l.ahead = true
	for column := 0; column < len(activity); column += len(strip{}) {
		var s0, s1, s2, s3 float32
		offset := first + 4*uintptr(column)
		for i := range pairs {
			a, b, v, w := pairs[i][0], pairs[i][1], stripAt(weights, offset), stripAt(weights, offset+stride)
			s0 += float32(a*v[0]) + float32(b*w[0])
			s1 += float32(a*v[1]) + float32(b*w[1])
			s2 += float32(a*v[2]) + float32(b*w[2])
			s3 += float32(a*v[3]) + float32(b*w[3])
			offset += 2 * stride
		}
		if len(activity)%2 == 1 {
			a, w := activity[len(activity)-1], stripAt(weights, offset)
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

func (s *Stepper) finishPlain(k int, y *Matrix) {
	if s.jobs[k].readPlain(y.Row(k)); s.Foresee {
		s.jobs[k].recurPlain()
	}
}

// readPlain sums each output's products lane by lane. It adds lane i to lane i+8, and the eight on a balanced tree.
func (l *Layer) readPlain(y []float32) {
	activity, width := l.Activity(), l.width()
	weights := unsafe.Slice(l.weights, l.layout.Rows()*width)[l.layout.inputs*width:]
	for o := range y {
		row := weights[o*width:][:len(activity)]
		y[o] = readHalf(activity, row, 0) + readHalf(activity, row, 4)
	}
}

// readHalf takes the four lanes from one on, and the four that are added to them.
func readHalf(activity, row []float32, lane int) float32 {
	const span = 12
	var a0, a1, a2, a3, b0, b1, b2, b3 float32
	for ; lane+span <= len(activity); lane += Block {
		u, w := (*[span]float32)(activity[lane:lane+span]), (*[span]float32)(row[lane:lane+span])
		a0, a1, a2, a3 = a0+float32(u[0]*w[0]), a1+float32(u[1]*w[1]), a2+float32(u[2]*w[2]), a3+float32(u[3]*w[3])
		b0, b1, b2, b3 = b0+float32(u[8]*w[8]), b1+float32(u[9]*w[9]), b2+float32(u[10]*w[10]), b3+float32(u[11]*w[11])
	}
	return ((a0 + b0) + (a1 + b1)) + ((a2 + b2) + (a3 + b3))
}

func (l *Layer) followPlain(y []float32, outputs []Output) {
	all := l.Outputs()
	for g := range outputs {
		out, activity, y := &outputs[g], (*[OutputGroup]float32)(all[g*OutputGroup:]), (*[OutputGroup]float32)(y[g*OutputGroup:])
		for i := range OutputGroup {
			e := activity[i] + float32(out.Gain[i]*(y[i]-activity[i]))
			activity[i], y[i] = e, out.Low[i]+float32(out.Span[i]*e)
		}
	}
}
