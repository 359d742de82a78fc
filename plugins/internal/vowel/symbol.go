package vowel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/figure"
)

// ipa is the vowel chart of the International Phonetic Alphabet, from high to low. A row has front,
// central and back, each unrounded and then rounded.
var ipa = [7]string{
	"i y ɨ ʉ ɯ u",
	"ɪ ʏ ɨ̞ ʉ̞ ɯ̞ ʊ",
	"e ø ɘ ɵ ɤ o",
	"e̞ ø̞ ə ɵ̞ ɤ̞ o̞",
	"ɛ œ ɜ ɞ ʌ ɔ",
	"æ œ̞ ɐ ɐ̹ ɑ̝ ɒ̝",
	"a̟ ɶ a ɶ̈ ɑ ɒ",
}

// plain are the symbols with which a vowel is labelled.
const plain = "i ɪ e e̞ ɛ æ a ɑ ɔ o̞ o ʊ u y ø ɨ ə ɐ"

// Quality returns the vowel at a height from 0 (low) to 6, a backness from 0 (front) to 2, and a rounding from 0 to 1.
func Quality(height, backness, rounding float64) tract.Vowel {
	return tract.DeBoer{}.Vowel(tract.Articulation{backness / 2, height / 6, rounding})
}

// Symbols returns the vowel that each IPA symbol stands for.
func Symbols() map[string]tract.Vowel {
	vowels := map[string]tract.Vowel{}
	for row, symbols := range ipa {
		for column, symbol := range strings.Fields(symbols) {
			backness := column / 2
			vowels[symbol] = Quality(float64(6-row), float64(backness), float64(column%2))
		}
	}
	return vowels
}

// Labels returns the nearest of the plain IPA symbols to each vowel.
func (s System) Labels() []string {
	vowels, labels := Symbols(), make([]string, len(s))
	for i, v := range s {
		labels[i] = slices.MinFunc(strings.Fields(plain), func(a, b string) int {
			return cmp.Compare(v.Distance(vowels[a]), v.Distance(vowels[b]))
		})
	}
	return labels
}

// Sorted returns the vowels from front to back.
func (s System) Sorted() System {
	return slices.SortedStableFunc(slices.Values(s), func(a, b tract.Vowel) int { return cmp.Compare(b.F2, a.F2) })
}

// String returns the labels from front to back, such as "i e a o u".
func (s System) String() string { return strings.Join(s.Sorted().Labels(), " ") }

// Panel draws a system in the phoneticians' orientation, within the reach of the tract.
func (s System) Panel(title string) figure.Panel {
	chart, reach := tract.Chart{Vowels: true}, figure.Series{Mark: figure.Line, Color: figure.Grey, Weight: figure.Faint}
	vowels := Symbols()
	for symbol := range strings.FieldsSeq("i e ɛ a̟ a ɑ ɒ ɔ o u ʉ ɨ i") {
		reach.Add(chart.Place(vowels[symbol].Sound()))
	}
	p := chart.Panel(title)
	p.Series = []figure.Series{reach, chart.Plot(figure.Series{Mark: figure.Points, Labels: s.Labels(), Color: figure.Ink}, s.Sounds())}
	return p
}

// Panel draws a structure as a small, schematic vowel chart.
func (c Class) Panel(title string, color figure.Color) figure.Panel {
	outline := figure.Series{Mark: figure.Line, Color: figure.Grey, X: []float64{0, 1, 0.7, 0.3, 0}, Y: []float64{1, 1, 0, 0, 1}}
	vowels := figure.Series{Mark: figure.Points, Color: color, Weight: figure.Bold}
	for side, n := range []int{c.Front, c.Central, c.Back} {
		for k := range n {
			depth := 0.8 * float64(k) / float64(n)
			if side == 1 {
				depth = 0.8 * float64(k+1) / float64(n+1)
			}
			vowels.Add(0.5+float64(side-1)*(0.5-0.3*depth), 1-depth)
		}
	}
	for k := range c.Low {
		vowels.Add(0.3+0.4*(float64(k)+0.5)/float64(c.Low), 0)
	}
	side := figure.Axis{Min: -0.1, Max: 1.1, Hidden: true}
	return figure.Panel{Title: title, X: side, Y: side, Square: true, Series: []figure.Series{outline, vowels}}
}
