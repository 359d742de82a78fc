package neuralmaps

import (
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/vec"
)

// tile is how many rows of a matrix product share one list of terms.
const tile = 4

// A bench is one worker's scratch space, and the vocalisation that lies on it.
//
// Activity is kept only for key samples. While the tract rests on a target the sound stays the same,
// and activity changes only as the neurons creep toward it: so nearly along a straight line that the
// first and last samples of the rest give the others.
type bench struct {
	*Params
	samples sdk.Rows
	keys    []int      // the key samples
	mix     vec.Matrix // row t: the share of each key in sample t

	heard, said vec.Matrix // activity, a row a key, and one row to spare
	drive       vec.Matrix // of the motor neurons, a row a key
	between     vec.Matrix // the same, a row a sample of a rest
	row, gain   []float32
	bits, union []uint64
	active      []int32

	deviation, gram, terms vec.Matrix
	mean                   vec.Matrix // one row
	lists                  [][]int32  // by tile

	order []uint64
	moved []int32
	spare *speaker // what a map is sorted into
}

func newBench(b *Brain) *bench {
	n, rows := vec.Pad(b.Neurons), b.samples+1
	wide := func() vec.Matrix { return vec.NewMatrix(rows, n) }
	small := func() vec.Matrix { return vec.NewMatrix(rows, vec.Pad(rows)) }
	return &bench{
		Params: &b.Params, samples: sdk.Rows{Width: speech.Articulation + b.dimensions}, mix: small(),
		heard: wide(), said: wide(), drive: wide(), between: wide(), terms: wide(),
		row: vec.Make(n), gain: vec.Make(n), bits: make([]uint64, words(n)), union: make([]uint64, words(n)),
		deviation: small(), gram: small(), mean: vec.NewMatrix(1, vec.Pad(rows)), lists: make([][]int32, n/tile),
		moved: make([]int32, b.Neurons), spare: newSpeaker(b, 0, nil),
	}
}

// words returns how many uint64s hold n bits.
func words(n int) int { return (n + 63) / 64 }

// view returns the first rows and columns of a matrix.
func view(m vec.Matrix, rows, cols int) vec.Matrix { return m.Slice(0, rows).Columns(0, cols) }

// lay puts a vocalisation on the bench, for neurons that move at the given rate, and picks its keys.
//
// At rest |P″| ≤ 0.26·rate², so a straight line over 2.5·√tolerance/rate samples is out by at most
// a fifth of the tolerance.
func (b *bench) lay(vocalisation []float32, rate float32) {
	b.samples.Data = vocalisation
	n := 0
	for n < b.samples.Len() && b.samples.Row(n)[speech.Source] != speech.Silence {
		n++
	}
	b.samples.Data = vocalisation[:n*b.samples.Width]

	reach := 2.5 * math.Sqrt(float64(b.Tolerance))
	b.keys = b.keys[:0]
	for t := 0; t < n; {
		k, span := len(b.keys), 1
		for t+span+1 < n && float64(span+1)*float64(rate) <= reach && b.still(t+span-1) && b.still(t+span) {
			span++
		}
		for i := range span {
			row := b.mix.Row(t + i)
			clear(row)
			row[k], row[k+1] = float32(span-i)/float32(span), float32(i)/float32(span)
		}
		b.keys, t = append(b.keys, t), t+span
	}
}

// still reports whether sample t is the same as the next.
func (b *bench) still(t int) bool { return slices.Equal(b.samples.Row(t), b.samples.Row(t+1)) }

// span returns the samples from key k up to the next.
func (b *bench) span(k int) (from, to int) {
	if k+1 == len(b.keys) {
		return b.keys[k], b.keys[k] + 1
	}
	return b.keys[k], b.keys[k+1]
}
