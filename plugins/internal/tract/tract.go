// Package tract has the vocal tracts, which turn an articulation into a sound, and the ear's measure
// of vowels. Every function gives the same bits on every CPU.
package tract

import (
	"math"

	"github.com/biotope/biotope/sdk/rng"
)

// An Articulation is a setting of a tract, each in [0, 1]. For [DeBoer] it is position (0 front),
// height (0 low) and lip rounding. [Linear] ignores the third.
type Articulation [3]float64

// A Sound is a point of the plane that neural maps see, roughly within [0, 1]².
type Sound [2]float64

// A Point is a sound or an articulation.
type Point interface{ Sound | Articulation }

// Distance returns the Euclidean distance between two points.
func Distance[P Point](a, b P) float64 {
	sum := 0.0
	for d := range len(a) {
		sum += float64((a[d] - b[d]) * (a[d] - b[d]))
	}
	return math.Sqrt(sum)
}

// A Tract turns articulations into sounds.
type Tract interface {
	// Dimensions returns how many of an articulation's numbers count.
	Dimensions() int
	// Sound returns what is heard.
	Sound(x Articulation) Sound
	// Formants returns resonances with which the sound can be played.
	Formants(x Articulation) Formants
}

// Random returns an articulation uniform in the unit cube.
func Random(r *rng.Stream) Articulation { return Articulation{r.Float64(), r.Float64(), r.Float64()} }

// Linear is an affine map of the unit square into itself. Each row has two slopes and an offset.
type Linear [2][3]float64

// NewLinear draws a map. A row's slopes are uniform in ±1, then scaled to an absolute sum of 1;
// the map is drawn again until its determinant is at least 0.5 in size.
func NewLinear(r *rng.Stream) Linear {
	for {
		var l Linear
		for i := range l {
			a, b := r.Uniform(-1, 1), r.Uniform(-1, 1)
			sum := math.Abs(a) + math.Abs(b)
			l[i] = [3]float64{a / sum, b / sum, -min(a/sum, 0) - min(b/sum, 0)}
		}
		if math.Abs(float64(l[0][0]*l[1][1])-float64(l[0][1]*l[1][0])) >= 0.5 {
			return l
		}
	}
}

// Dimensions implements Tract.
func (Linear) Dimensions() int { return 2 }

// Sound implements Tract.
func (l Linear) Sound(x Articulation) (s Sound) {
	for i, row := range l {
		s[i] = float64(row[0]*x[0]) + float64(row[1]*x[1]) + row[2]
	}
	return s
}

// Formants implements Tract, by reading the sound as if it were a vowel.
func (l Linear) Formants(x Articulation) Formants {
	v := l.Sound(x).Vowel()
	second := Hertz(v.F2)
	return Formants{Hertz(v.F1), second, second + 1200, second + 2200}
}
