package tract

import (
	"math"

	"github.com/biotope/biotope/sdk/exact"
)

// DeBoer is the vowel synthesizer of de Boer (2000), with his model of the ear.
type DeBoer struct{}

// Formants are the first four resonances of the tract, in Hz.
type Formants [4]float64

// polynomials has de Boer's coefficients, by [formant][p², p, 1][h², h, 1][1, r].
var polynomials = [4][3][3][2]float64{
	{{{-392, 392}, {596, -668}, {-146, 166}}, {{348, -348}, {-494, 606}, {141, -175}}, {{340, -72}, {-796, 108}, {708, -38}}},
	{{{-1200, 1208}, {1320, -1328}, {118, -158}}, {{1864, -1488}, {-2644, 1510}, {-561, 221}}, {{-670, 490}, {1355, -697}, {1517, -117}}},
	{{{604, -604}, {1038, -1178}, {246, 566}}, {{-1150, 1262}, {-1443, 1313}, {-317, -483}}, {{1130, -836}, {-315, 44}, {2427, -127}}},
	{{{-1120, 16}, {1696, -180}, {500, 522}}, {{-140, 240}, {-578, 214}, {-692, -419}}, {{1480, -602}, {-1220, 289}, {3678, -178}}},
}

// Dimensions implements Tract.
func (DeBoer) Dimensions() int { return 3 }

// Formants implements Tract.
func (DeBoer) Formants(x Articulation) (f Formants) {
	position, height, rounding := x[0], x[1], x[2]
	for k := range f {
		for i := range polynomials[k] {
			factor := 0.0
			for _, c := range &polynomials[k][i] {
				factor = float64(factor*height) + (c[0] + float64(c[1]*rounding))
			}
			f[k] = float64(f[k]*position) + factor
		}
	}
	return f
}

// Vowel returns what is heard, in Bark.
func (t DeBoer) Vowel(x Articulation) Vowel { return t.Formants(x).Heard() }

// Sound implements Tract.
func (t DeBoer) Sound(x Articulation) Sound { return t.Vowel(x).Sound() }

// The Bark scale is linear up to knee, in Hz, and logarithmic above.
const knee, barkSlope = 271.32, 0.1719

// Bark converts a frequency to the scale of the ear.
func Bark(hertz float64) float64 {
	if hertz > knee {
		return exact.Log(hertz/knee)/barkSlope + 2
	}
	return (hertz - 51) / 110
}

// Hertz is the inverse of Bark.
func Hertz(bark float64) float64 {
	if bark > 2 {
		return knee * exact.Exp((bark-2)*barkSlope)
	}
	return float64(110*bark) + 51
}

// A Vowel is the first formant and the effective second formant, F2′, in Bark.
type Vowel struct{ F1, F2 float64 }

// Heard merges the upper formants into F2′, as the ear does with peaks within 3.5 Bark.
func (f Formants) Heard() Vowel {
	const critical = 3.5
	second, third := Bark(f[1]), Bark(f[2])
	v := Vowel{Bark(f[0]), second}
	d := third - second
	if d > critical {
		return v
	}
	if e := Bark(f[3]) - third; d+e > critical {
		v.F2 += float64((critical - d) / critical * d / 2)
	} else {
		v.F2 = third - float64((e-d)/(d+e)*min(d, e)/2) - 1
	}
	return v
}

// Distance returns the perceived distance in Bark, √(ΔF1² + 0.3·ΔF2′²).
func (v Vowel) Distance(to Vowel) float64 {
	first, second := v.F1-to.F1, v.F2-to.F2
	return math.Sqrt(float64(first*first) + float64(0.3*second*second))
}

// Sound scales a vowel so that distances between sounds are in proportion to perceived ones.
func (v Vowel) Sound() Sound { return Sound{(v.F1 - 1.8) / 5.8, 0.775 * (v.F2 - 7.8) / 8.2} }

// Vowel is the inverse of [Vowel.Sound].
func (s Sound) Vowel() Vowel { return Vowel{1.8 + float64(5.8*s[0]), 7.8 + 8.2*s[1]/0.775} }
