package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
)

// A surface is a picture file in the making. It takes marks in bulk, where a vg.Canvas takes them
// one at a time, which is what lets SVG state a style once for thousands of them.
type surface interface {
	stroke(p pen, lines ...[]vg.Point)
	fill(c color.NRGBA, polygons ...[]vg.Point)
	// tiles fills rectangles that may abut.
	tiles(c color.NRGBA, boxes ...vg.Rectangle)
	dots(c color.NRGBA, radius vg.Length, centres ...vg.Point)
	// text writes one line, whose baseline passes through the point.
	text(t typeface, at vg.Point, line string)
	file() ([]byte, error)
}

// A pen strokes with round joins. A dashed one draws and skips equal lengths.
type pen struct {
	color color.NRGBA
	width vg.Length
	dash  vg.Length
}

func segment(x0, y0, x1, y1 vg.Length) []vg.Point {
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y1}}
}

// box returns the rectangle with two opposite corners, given in any order.
func box(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: min(x0, x1), Y: min(y0, y1)}, Max: vg.Point{X: max(x0, x1), Y: max(y0, y1)}}
}

func outline(b vg.Rectangle) []vg.Point {
	return []vg.Point{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}, b.Min}
}

// intersect returns what two rectangles share, and whether that is anything.
func intersect(a, b vg.Rectangle) (vg.Rectangle, bool) {
	c := vg.Rectangle{
		Min: vg.Point{X: max(a.Min.X, b.Min.X), Y: max(a.Min.Y, b.Min.Y)},
		Max: vg.Point{X: min(a.Max.X, b.Max.X), Y: min(a.Max.Y, b.Max.Y)},
	}
	return c, c.Min.X < c.Max.X && c.Min.Y < c.Max.Y
}

func grow(b vg.Rectangle, by vg.Length) vg.Rectangle {
	return box(b.Min.X-by, b.Min.Y-by, b.Max.X+by, b.Max.Y+by)
}

func contains(b vg.Rectangle, p vg.Point) bool {
	return p.X >= b.Min.X && p.X <= b.Max.X && p.Y >= b.Min.Y && p.Y <= b.Max.Y
}

// bleed is how far tiles overlap where edges are smoothed, so that no seam shows between them.
const bleed vg.Length = 0.12
