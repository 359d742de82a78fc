// Package vowel describes whole vowel systems: their structure, their symbols, how well they are
// dispersed, and how common they are among the world's languages.
package vowel

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/plugins/internal/tract"
)

// A System is the vowels of one speaker or language.
type System []tract.Vowel

// SystemOf reads sounds as vowels.
func SystemOf(sounds []tract.Sound) System {
	s := make(System, len(sounds))
	for i, sound := range sounds {
		s[i] = sound.Vowel()
	}
	return s
}

// Sounds returns the vowels as the maps see them.
func (s System) Sounds() []tract.Sound {
	sounds := make([]tract.Sound, len(s))
	for i, v := range s {
		sounds[i] = v.Sound()
	}
	return sounds
}

// A Class is the structure of a system: how many of its vowels are of each kind.
type Class struct{ Front, Central, Back, Low int }

// String returns the four counts: i e a o u is F2C0B2L1.
func (c Class) String() string { return fmt.Sprintf("F%dC%dB%dL%d", c.Front, c.Central, c.Back, c.Low) }

// Size returns the number of vowels.
func (c Class) Size() int { return c.Front + c.Central + c.Back + c.Low }

// Paired reports whether there are front vowels, and a back vowel for each of them.
func (c Class) Paired() bool { return c.Front > 0 && c.Back >= c.Front }

// Classify returns a system's structure, and whether it has the three corners: a high front, a high
// back and a low vowel. Positions are relative to the system's own range (after Crothers 1978).
func (s System) Classify() (c Class, corners bool) {
	const front, back, high, low = 0.25, 0.75, 0.25, 0.8
	var xs, ys []float64
	for _, v := range s {
		y := (v.F1 - 1.8) / 5.8
		xs, ys = append(xs, (15.6-float64(3.3*y)-v.F2)/(7.8-float64(5.2*y))), append(ys, y)
	}
	rescale(xs)
	rescale(ys)
	var highFront, highBack bool
	for i, y := range ys {
		switch x := xs[i]; {
		case y > low:
			c.Low++
		case x < front:
			c.Front++
			highFront = highFront || y < high
		case x > back:
			c.Back++
			highBack = highBack || y < high
		default:
			c.Central++
		}
	}
	return c, highFront && highBack && c.Low > 0
}

// rescale sets z ← 0.5 + (z − midrange)/max(range, 0.4).
func rescale(z []float64) {
	if len(z) == 0 {
		return
	}
	least, most := slices.Min(z), slices.Max(z)
	for i := range z {
		z[i] = 0.5 + (z[i]-(least+most)/2)/max(most-least, 0.4)
	}
}
