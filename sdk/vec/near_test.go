package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDiscSelectsByItsFormula(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		disc := Disc{Centre: r.Uint32(), Weights: r.Uint32() & 0x7fff7fff, Limit: r.Int32N(1 << 27), Except: r.Int32N(20)}
		room := []int{n, Pad(n)}[min(n%5, 1)]
		labels, points := make([]int32, n, room), make([]uint32, n, room)
		var want []int32
		for i := range n {
			labels[i], points[i] = int32(i), r.Uint32()
			squared := 0.0
			for _, shift := range []int{0, 16} {
				d := math.Floor(float64(int16(disc.Centre>>shift-points[i]>>shift)) * float64(uint16(disc.Weights>>shift)) / 65536)
				squared += d * d
			}
			if squared < float64(disc.Limit) && labels[i] != disc.Except {
				want = append(want, labels[i])
			}
		}
		EachLevel(func(level Level) {
			got := make([]int32, n, room)
			if got = got[:disc.Select(got, labels, points)]; !slices.Equal(got, want) {
				t.Errorf("%s, %d points: got %v, want %v", level, n, got, want)
			}
		})
	}
}
