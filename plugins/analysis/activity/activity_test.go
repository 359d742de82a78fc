package activity

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/biotope/biotope/sdk/rng"
)

func TestMutualInformationOfKnownChannels(t *testing.T) {
	random := rng.Key(1).Stream()
	for name, channel := range map[string]struct {
		respond   func(stimulus int) float32
		bits, off float64
	}{
		"a copy":     {func(s int) float32 { return float32(-s) }, 3, 0.005},
		"its parity": {func(s int) float32 { return float32(s%2) + random.Float32()/2 }, 1, 0.005},
		"a constant": {func(int) float32 { return 0.3 }, 0, 0},
		"noise":      {func(int) float32 { return random.Float32() }, 0, 0.005},
		// A binary symmetric channel that errs once in ten carries 1 − H(0.1) bits.
		"a noisy bit": {func(s int) float32 { return float32((s + random.IntN(10)/9) % 2) }, 0.531, 0.04},
	} {
		var stimuli []int
		var responses []float32
		for i := range 4000 {
			stimuli, responses = append(stimuli, i%8), append(responses, channel.respond(i%8))
		}
		if got := mutual(binned(responses, 8), stimuli); math.Abs(got-channel.bits) > channel.off {
			t.Errorf("%s carries %g bits, want %g", name, got, channel.bits)
		}
	}
}

// The points lie at ±(6, 8) and ±(−4, 3) from their mean, so the variances are as 100 to 25.
func TestComponentsOfATiltedCross(t *testing.T) {
	c := cloud{scatter: mat.NewSymDense(2, nil)}
	for _, point := range [][]float32{{16, 28}, {6, 23}, {4, 12}, {14, 17}} {
		c.add(point, mat.NewVecDense(2, nil))
	}
	axes, shares, err := c.components()
	if err != nil {
		t.Fatal(err)
	}
	got := append(append(append(c.mean, shares...), axes[0]...), axes[1]...)
	if want := []float64{10, 20, 0.8, 0.2, 0.6, 0.8, 0.8, -0.6}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the mean, shares and axes are %v, want %v", got, want)
	}
}
