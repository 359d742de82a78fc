package chart

import (
	"image/color"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// An anchor is the share of a line's width that lies before its position.
type anchor vg.Length

const (
	middle anchor = 0.5
	end    anchor = 1
)

// A typeface is a way to write a line of text.
type typeface struct {
	size    vg.Length
	color   color.NRGBA
	bold    bool
	anchor  anchor
	degrees float64 // anticlockwise
}

var (
	figureTitle = typeface{size: 12, color: ink, bold: true}
	panelTitle  = typeface{size: 9.5, color: ink, bold: true}
	axisLabel   = typeface{size: 9, color: ink, anchor: middle}
	note        = typeface{size: 8.5, color: ink}
	tickLabel   = typeface{size: 8, color: muted}
)

func (t typeface) anchored(a anchor) typeface { t.anchor = a; return t }

func (t typeface) turned(degrees float64) typeface { t.degrees = degrees; return t }

func (t typeface) colored(c color.NRGBA) typeface { t.color = c; return t }

// A metricFont knows the width at size 1 of each ASCII character, which is nearly all that is measured.
type metricFont struct {
	font.Face
	ascii [128]vg.Length
}

// Liberation Sans has the widths of Arial and Helvetica, and covers the phonetic alphabet.
var regular, bold = load(liberationsansregular.TTF, xfont.WeightNormal), load(liberationsansbold.TTF, xfont.WeightBold)

func load(ttf []byte, weight xfont.Weight) func() *metricFont {
	return sync.OnceValue(func() *metricFont {
		parsed, err := opentype.Parse(ttf)
		if err != nil {
			panic(err) // the font is compiled in
		}
		f := &metricFont{Face: font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: 1}, Face: parsed}}
		for r := range f.ascii {
			f.ascii[r] = f.Width(string(rune(r)))
		}
		return f
	})
}

func (t typeface) font() *metricFont {
	if t.bold {
		return bold()
	}
	return regular()
}

func (t typeface) face() font.Face {
	face := t.font().Face
	face.Font.Size = t.size
	return face
}

func (t typeface) width(line string) (width vg.Length) {
	f := t.font()
	for _, r := range line {
		if int(r) < len(f.ascii) {
			width += f.ascii[r]
		} else {
			width += f.Width(string(r))
		}
	}
	return width * t.size
}

func (t typeface) indent(line string) vg.Length { return vg.Length(t.anchor) * t.width(line) }

func (t typeface) leading() vg.Length { return 1.25 * t.size }

// drop is how far the baseline lies below the middle of a line.
func (t typeface) drop() vg.Length { return 0.35 * t.size }

// shorten ends a line with an ellipsis if it is too wide.
func (t typeface) shorten(line string, width vg.Length) string {
	if t.width(line) <= width {
		return line
	}
	width -= t.width("…")
	for i, r := range line {
		if width -= t.width(string(r)); width < 0 {
			return line[:i] + "…"
		}
	}
	return line
}

// wrap breaks text between words into at most three lines.
func (t typeface) wrap(text string, width vg.Length) []string {
	var lines []string
	words := strings.Fields(text)
	for len(words) > 0 {
		n := 1
		for n < len(words) && (len(lines) == 2 || t.width(strings.Join(words[:n+1], " ")) <= width) {
			n++
		}
		lines, words = append(lines, t.shorten(strings.Join(words[:n], " "), width)), words[n:]
	}
	return lines
}

// lines writes downwards from a point on top of the first line.
func (t typeface) lines(out surface, top vg.Point, lines []string) {
	for i, line := range lines {
		out.text(t, vg.Point{X: top.X, Y: top.Y - 0.9*t.size - vg.Length(i)*t.leading()}, line)
	}
}

// printable replaces what the font lacks with its plain form ("⁺" with "+"), or else with a question
// mark. SVG needs none of this, as its viewer has other fonts to turn to.
func printable(text string) string {
	lacks := func(r rune) bool {
		glyph, err := regular().Face.Face.GlyphIndex(nil, r)
		return glyph == 0 || err != nil
	}
	var out strings.Builder
	for _, r := range text {
		part := string(r)
		if lacks(r) {
			if part = norm.NFKD.String(part); strings.ContainsFunc(part, lacks) {
				part = "?"
			}
		}
		out.WriteString(part)
	}
	return out.String()
}
