package forager

import (
	"math"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
)

// look returns the four fields as text.
func look(e *Eyes, random uint64, food [Fields]uint8) (fields [Fields]string) {
	var word [1]uint64
	e.Show(word[:], []Glance{{random, food}})
	for i := range Fields * MaxFood {
		fields[i/MaxFood] += string('0' + rune(word[0]>>i&1))
	}
	return fields
}

func TestFixedCodes(t *testing.T) {
	for code, want := range map[string][Fields]string{
		"thermometer": {"000000000", "100000000", "111111000", "111111111"},
		"one-hot":     {"000000000", "100000000", "000001000", "000000001"},
	} {
		if got := look(NewEyes(Params{Code: code}), math.MaxUint64, [Fields]uint8{0, 1, 6, 9}); got != want {
			t.Errorf("%s shows %v, not %v", code, got, want)
		}
	}
}

// One word of random bits serves all four fields, so the first and the last must still be independent.
func TestRandomPositionsAreUniformAndIndependent(t *testing.T) {
	const cells, looks = 36 * 84, 40_000 // C(9,2)·C(9,3)
	eyes, counts := NewEyes(param.Defaults[Params]()), map[string]float64{}
	for step := range uint64(looks) {
		fields := look(eyes, Random(rng.Key(1).With(step), 7), [Fields]uint8{2, 4, 5, 3})
		counts[fields[0]+fields[3]]++
	}
	chiSquared, expected := 0.0, float64(looks)/cells
	for _, n := range counts {
		chiSquared += (n - expected) * (n - expected) / expected
	}
	if len(counts) != cells || math.Abs(chiSquared-cells) > 4*math.Sqrt(2*cells) {
		t.Errorf("%d pairs of patterns, with χ² = %.0f; want about %d of each", len(counts), chiSquared, cells)
	}
}

func TestSteering(t *testing.T) {
	for _, c := range []struct {
		steering    string
		left, right float32
		want        space.Heading
	}{
		{"difference", 0.9, 0.6, 1}, {"difference", 0.6, 0.9, 7}, {"difference", 0.3, 0.15, 0},
		{"separate", 0.9, 0.6, 0}, {"separate", 0.3, 0.15, 1}, {"separate", 0.15, 0.3, 7},
	} {
		legs := NewLegs(Params{Steering: c.steering, TurnThreshold: 0.2})
		if got := legs.Decide(sdk.Rows{Data: []float32{c.left, c.right, 0, 0}}, 1)[0].Turn % space.Headings; got != c.want {
			t.Errorf("%+v: the heading is %d", c, got)
		}
	}
}
