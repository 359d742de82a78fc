package vec

import (
	"math/rand/v2"
	"testing"
)

func TestUnpackGivesWhatWasAppended(t *testing.T) {
	var bits Bits
	agree(t, func(r *rand.Rand, n int) []float32 {
		bits = bits.Reset(n)
		got, want := uniform(r, n, 1), make([]float32, 0, n)
		for len(want) < n {
			var v uint64
			size := min(r.IntN(65), n-len(want))
			for i := range size {
				bit := r.Uint64N(2)
				v, want = v|bit<<i, append(want, float32(bit))
			}
			bits = bits.Append(v, uint(size))
		}
		Unpack(got, bits.Words())
		sameBits(t, "Unpack", got, want)
		return got
	})
}
