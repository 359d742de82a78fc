package chart

import (
	"bytes"
	"image/color"
	"image/png"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	printDPI  = 300
	maxPixels = 30e6 // a larger sheet gets fewer dots an inch
)

type pngSurface struct{ *vgimg.Canvas }

func newPNG(size vg.Point) pngSurface {
	dpi := min(printDPI, math.Sqrt(maxPixels/float64(size.X/vg.Inch*size.Y/vg.Inch)))
	return pngSurface{vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(int(dpi)))}
}

func pathOf(lines [][]vg.Point) vg.Path {
	var path vg.Path
	for _, line := range lines {
		path.Move(line[0])
		for _, p := range line[1:] {
			path.Line(p)
		}
	}
	return path
}

func (s pngSurface) stroke(p pen, lines ...[]vg.Point) {
	s.SetColor(p.color)
	s.SetLineWidth(p.width)
	var dashes []vg.Length
	if p.dash > 0 {
		dashes = []vg.Length{p.dash, p.dash}
	}
	s.SetLineDash(dashes, 0)
	s.Stroke(pathOf(lines))
}

func (s pngSurface) fill(c color.NRGBA, polygons ...[]vg.Point) {
	s.SetColor(c)
	s.Fill(pathOf(polygons))
}

func (s pngSurface) tiles(c color.NRGBA, boxes ...vg.Rectangle) {
	polygons := make([][]vg.Point, len(boxes))
	for i, b := range boxes {
		polygons[i] = outline(grow(b, bleed))
	}
	s.fill(c, polygons...)
}

func (s pngSurface) dots(c color.NRGBA, radius vg.Length, centres ...vg.Point) {
	s.SetColor(c)
	for _, centre := range centres {
		var circle vg.Path
		circle.Move(centre.Add(vg.Point{X: radius}))
		circle.Arc(centre, radius, 0, 2*math.Pi)
		s.Fill(circle)
	}
}

func (s pngSurface) text(t typeface, at vg.Point, line string) {
	line = printable(line)
	s.Push()
	s.SetColor(t.color)
	s.Translate(at)
	s.Rotate(t.degrees * math.Pi / 180)
	s.FillString(t.face(), vg.Point{X: -t.indent(line)}, line)
	s.Pop()
}

func (s pngSurface) file() ([]byte, error) {
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, s.Image())
	return out.Bytes(), err
}
