package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// An svgSurface writes whole tenths of a point, each position relative to the last: about 12 bytes
// a dot. It uses no ids and no style sheet, so several can stand in one page.
type svgSurface struct {
	bytes.Buffer
	height vg.Length
	x, y   int64
}

func tenths(l vg.Length) int64 { return int64(math.Round(float64(l) * 10)) }

func newSVG(size vg.Point, f figure.Figure) *svgSurface {
	s := &svgSurface{height: size.Y}
	fmt.Fprintf(s, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%.0fpt" height="%.0fpt" viewBox="0 0 %d %d" `+
		`font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round">`+"\n<title>",
		size.X, size.Y, tenths(size.X), tenths(size.Y))
	s.escape(f.Title)
	s.WriteString("</title><desc>")
	s.escape(f.Caption)
	s.WriteString(`</desc><rect width="100%" height="100%" fill="#fff"/>` + "\n")
	return s
}

func (s *svgSurface) escape(text string) {
	_ = xml.EscapeText(s, []byte(text)) // writing to a buffer cannot fail
}

// paint writes the attribute fill or stroke.
func (s *svgSurface) paint(attribute string, c color.NRGBA) {
	s.WriteString(" " + attribute + `="` + hex(c) + `"`)
	if c.A < 255 {
		fmt.Fprintf(s, ` %s-opacity="%.2f"`, attribute, float64(c.A)/255)
	}
}

func (s *svgSurface) number(prefix byte, n int64) {
	if prefix != ' ' || n >= 0 {
		s.WriteByte(prefix)
	}
	s.Write(strconv.AppendInt(s.AvailableBuffer(), n, 10))
}

func (s *svgSurface) to(command byte, p vg.Point) {
	x, y := tenths(p.X), tenths(s.height-p.Y)
	s.number(command, x-s.x)
	s.number(' ', y-s.y)
	s.x, s.y = x, y
}

// path ends an element with the path data that trace writes.
func (s *svgSurface) path(trace func()) {
	s.WriteString(` d="`)
	s.x, s.y = 0, 0
	trace()
	s.WriteString("\"/>\n")
}

func (s *svgSurface) polylines(lines [][]vg.Point) {
	s.path(func() {
		for _, line := range lines {
			command := byte('m') // pairs after the first draw lines
			for _, p := range line {
				s.to(command, p)
				command = ' '
			}
		}
	})
}

func (s *svgSurface) stroke(p pen, lines ...[]vg.Point) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(s, `<path fill="none" stroke-width="%d"`, tenths(p.width))
	s.paint("stroke", p.color)
	if p.dash > 0 {
		fmt.Fprintf(s, ` stroke-dasharray="%d"`, tenths(p.dash))
	}
	s.polylines(lines)
}

func (s *svgSurface) fill(c color.NRGBA, polygons ...[]vg.Point) {
	if len(polygons) == 0 {
		return
	}
	s.WriteString("<path")
	s.paint("fill", c)
	s.polylines(polygons)
}

func (s *svgSurface) tiles(c color.NRGBA, boxes ...vg.Rectangle) {
	if len(boxes) == 0 {
		return
	}
	s.WriteString(`<path shape-rendering="crispEdges"`)
	s.paint("fill", c)
	s.path(func() {
		for _, b := range boxes {
			s.to('m', b.Min)
			width := tenths(b.Max.X) - s.x
			s.number('h', width)
			s.number('v', tenths(s.height-b.Max.Y)-s.y)
			s.number('h', -width)
			s.WriteByte('z')
		}
	})
}

// dots are strokes of no length with round caps. One path does not darken where it overlaps itself,
// so translucent dots are dealt out over several.
func (s *svgSurface) dots(c color.NRGBA, radius vg.Length, centres ...vg.Point) {
	if len(centres) == 0 {
		return
	}
	layers := 1
	if c.A < 255 {
		layers = min(len(centres), 13)
	}
	fmt.Fprintf(s, `<g fill="none" stroke-linecap="round" stroke-width="%d"`, tenths(2*radius))
	s.paint("stroke", c)
	s.WriteByte('>')
	for layer := range layers {
		s.WriteString("<path")
		s.path(func() {
			for i := layer; i < len(centres); i += layers {
				s.to('m', centres[i])
				s.WriteString("h0")
			}
		})
	}
	s.WriteString("</g>\n")
}

func (s *svgSurface) text(t typeface, at vg.Point, line string) {
	x, y := tenths(at.X), tenths(s.height-at.Y)
	fmt.Fprintf(s, `<text x="%d" y="%d" font-size="%d"`, x, y, tenths(t.size))
	s.paint("fill", t.color)
	if t.bold {
		s.WriteString(` font-weight="bold"`)
	}
	switch t.anchor {
	case middle:
		s.WriteString(` text-anchor="middle"`)
	case end:
		s.WriteString(` text-anchor="end"`)
	}
	if t.degrees != 0 {
		fmt.Fprintf(s, ` transform="rotate(%g %d %d)"`, -t.degrees, x, y)
	}
	s.WriteByte('>')
	s.escape(line)
	s.WriteString("</text>\n")
}

func (s *svgSurface) file() ([]byte, error) {
	s.WriteString("</svg>\n")
	return s.Bytes(), nil
}
