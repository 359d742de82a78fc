package tract

import (
	"math"

	"github.com/biotope/biotope/sdk/figure"
)

// A Chart is a way to draw sounds.
type Chart struct {
	Vowels bool // in Bark, with front to the left and high at the top; otherwise as they are
}

// Panel returns empty axes that hold every sound.
func (c Chart) Panel(title string) figure.Panel {
	p := figure.Panel{Title: title, Square: true}
	if c.Vowels {
		p.X = figure.Axis{Label: "F2′ (Bark)", Min: 7, Max: 17, Reversed: true}
		p.Y = figure.Axis{Label: "F1 (Bark)", Min: 1, Max: 9, Reversed: true}
	} else {
		p.X, p.Y = figure.Axis{Label: "sound 1", Max: 1}, figure.Axis{Label: "sound 2", Max: 1}
	}
	return p
}

// Place returns where a sound is drawn, to three decimals, which keeps stored figures short.
func (c Chart) Place(s Sound) (x, y float64) {
	if x, y = s[0], s[1]; c.Vowels {
		x, y = s.Vowel().F2, s.Vowel().F1
	}
	return math.Round(x*1000) / 1000, math.Round(y*1000) / 1000
}

// Sound is the inverse of Place.
func (c Chart) Sound(x, y float64) Sound {
	if c.Vowels {
		return Vowel{F1: y, F2: x}.Sound()
	}
	return Sound{x, y}
}

// Plot adds sounds to a series, and returns it.
func (c Chart) Plot(s figure.Series, sounds []Sound) figure.Series {
	for _, sound := range sounds {
		s.Add(c.Place(sound))
	}
	return s
}
