package chart

import (
	"fmt"
	"image/color"

	"github.com/biotope/biotope/sdk/figure"
)

func rgb(c uint32) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255}
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

var (
	ink   = rgb(0x1f2933)
	muted = rgb(0x52606d)
	grey  = rgb(0x9aa5b1)
	faint = rgb(0xe6e9ed)
	white = rgb(0xffffff)

	// Okabe and Ito's colours for colour-blind readers, with wine and olive from Paul Tol's in place
	// of their yellow and black.
	hues = []color.NRGBA{
		rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x882255), rgb(0x999933),
	}
	// Cynthia Brewer's YlGnBu and RdBu.
	sequential = ramp(0xffffd9, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8, 0x0c2c84)
	diverging  = ramp(0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xef8a62, 0xb2182b)
)

// shades is odd, so that a diverging scale has an exact middle.
const shades = 65

// mix returns the colour that lies the share t of the way from a to b.
func mix(a, b color.NRGBA, t float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a)*(1-t) + float64(b)*t + 0.5) }
	return color.NRGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: 255}
}

// ramp interpolates between evenly spaced colours.
func ramp(stops ...uint32) []color.NRGBA {
	colors := make([]color.NRGBA, shades)
	for i := range colors {
		position := float64(i*(len(stops)-1)) / (shades - 1)
		stop := min(int(position), len(stops)-2)
		colors[i] = mix(rgb(stops[stop]), rgb(stops[stop+1]), position-float64(stop))
	}
	return colors
}

// colorOf returns the colour of the series at an index in its panel.
func colorOf(c figure.Color, index int) color.NRGBA {
	switch {
	case c == figure.Auto:
		return hues[index%len(hues)]
	case c == figure.Grey:
		return grey
	case c < 0:
		return ink
	}
	return hues[int(c-1)%len(hues)]
}

func dark(c color.NRGBA) bool { return 299*int(c.R)+587*int(c.G)+114*int(c.B) < 135_000 }

// A Palette is the colours of figures as CSS, so that a page can draw scenes to match.
type Palette struct {
	Hues       []string `json:"hues"`
	Grey       string   `json:"grey"`
	Sequential []string `json:"sequential"`
	Diverging  []string `json:"diverging"`
}

// Colors returns the palette.
func Colors() Palette {
	css := func(colors []color.NRGBA) (names []string) {
		for _, c := range colors {
			names = append(names, hex(c))
		}
		return names
	}
	return Palette{Hues: css(hues), Grey: hex(grey), Sequential: css(sequential), Diverging: css(diverging)}
}
