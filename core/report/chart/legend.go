package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// A key is one entry of a legend.
type key struct {
	name string
	mark figure.Mark
	look look
}

// keysOf returns a key for each name in a panel; of series with one name, the first stands for all.
func keysOf(p figure.Panel) []key {
	var keys []key
	named := map[string]bool{"": true}
	for i, s := range p.Series {
		if !named[s.Name] {
			named[s.Name] = true
			keys = append(keys, key{s.Name, s.Mark, lookOf(s, i)})
		}
	}
	return keys
}

// sharedKeys returns the keys of a figure whose panels all have the same, or else nil.
func sharedKeys(panels []figure.Panel) []key {
	if len(panels) < 2 {
		return nil
	}
	keys := keysOf(panels[0])
	if slices.ContainsFunc(panels[1:], func(p figure.Panel) bool { return !slices.Equal(keysOf(p), keys) }) {
		return nil
	}
	return keys
}

// A legend is rows of keys. It stands above the data, so it can cover none.
type legend [][]key

const swatch vg.Length = 13

const maxKeys = 32

func (k key) width() vg.Length { return swatch + 3 + note.width(k.name) + 10 }

func newLegend(keys []key, width vg.Length) legend {
	if len(keys) > maxKeys {
		keys = append(keys[:maxKeys-1:maxKeys-1], key{name: fmt.Sprintf("and %d more", len(keys)-maxKeys+1)})
	}
	var l legend
	used := width
	for _, k := range keys {
		k.name = note.shorten(k.name, width-swatch-3)
		if used+k.width()-10 > width {
			l, used = append(l, nil), 0
		}
		l[len(l)-1], used = append(l[len(l)-1], k), used+k.width()
	}
	return l
}

func (l legend) height() vg.Length { return vg.Length(len(l)) * (note.leading() + 1.5) }

func (l legend) draw(out surface, corner vg.Point) {
	for i, row := range l {
		where := vg.Point{X: corner.X, Y: corner.Y - l[:i].height() - 7}
		for _, k := range row {
			k.drawSwatch(out, where)
			out.text(note, where.Add(vg.Point{X: swatch + 3, Y: -note.drop()}), k.name)
			where.X += k.width()
		}
	}
}

func (k key) drawSwatch(out surface, left vg.Point) {
	centre, right := left.Add(vg.Point{X: swatch / 2}), left.Add(vg.Point{X: swatch})
	switch k.mark {
	case figure.Points:
		out.dots(k.look.color, max(k.look.radius, 2.3), centre)
	case figure.Bars:
		out.fill(k.look.color, outline(box(left.X+3, left.Y-4, right.X-2, left.Y+4)))
	case figure.Text:
		out.text(note.colored(k.look.color).anchored(middle), centre.Sub(vg.Point{Y: note.drop()}), "a")
	case figure.Arrows:
		out.fill(k.look.color, wedge(right, vg.Point{X: 1}, 5))
		out.stroke(k.look.pen, []vg.Point{left, right.Sub(vg.Point{X: 4})})
	case figure.Line, figure.Edges:
		out.stroke(k.look.pen, []vg.Point{left, right})
	}
}
