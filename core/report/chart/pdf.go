package chart

import (
	"bytes"
	"image/color"
	"slices"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// A pdfSurface uses the library beneath gonum's vgpdf, whose own text is limited to Windows-1252
// and so has no phonetic symbols.
type pdfSurface struct {
	doc    *fpdf.Fpdf
	height vg.Length
}

func newPDF(size vg.Point, f figure.Figure) *pdfSurface {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.SetTitle(printable(f.Title), true)
	doc.SetSubject(printable(f.Caption), true)
	// The fonts are copied because subsetting writes into them.
	doc.AddUTF8FontFromBytes("sans", "", slices.Clone(liberationsansregular.TTF))
	doc.AddUTF8FontFromBytes("sans", "B", slices.Clone(liberationsansbold.TTF))
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return &pdfSurface{doc, size.Y}
}

func (s *pdfSurface) at(p vg.Point) (x, y float64) { return p.X.Points(), (s.height - p.Y).Points() }

func (s *pdfSurface) paint(c color.NRGBA) {
	r, g, b := int(c.R), int(c.G), int(c.B)
	s.doc.SetFillColor(r, g, b)
	s.doc.SetDrawColor(r, g, b)
	s.doc.SetTextColor(r, g, b)
	s.doc.SetAlpha(float64(c.A)/255, "Normal")
}

func (s *pdfSurface) trace(style string, lines [][]vg.Point) {
	for _, line := range lines {
		s.doc.MoveTo(s.at(line[0]))
		for _, p := range line[1:] {
			s.doc.LineTo(s.at(p))
		}
		s.doc.DrawPath(style)
	}
}

func (s *pdfSurface) stroke(p pen, lines ...[]vg.Point) {
	s.paint(p.color)
	s.doc.SetLineWidth(p.width.Points())
	var dashes []float64
	if p.dash > 0 {
		dashes = []float64{p.dash.Points()}
	}
	s.doc.SetDashPattern(dashes, 0)
	s.trace("D", lines)
}

func (s *pdfSurface) fill(c color.NRGBA, polygons ...[]vg.Point) {
	s.paint(c)
	s.trace("F", polygons)
}

func (s *pdfSurface) tiles(c color.NRGBA, boxes ...vg.Rectangle) {
	s.paint(c)
	for _, b := range boxes {
		b = grow(b, bleed)
		x, y := s.at(b.Min)
		s.doc.Rect(x, y, b.Size().X.Points(), -b.Size().Y.Points(), "F")
	}
}

func (s *pdfSurface) dots(c color.NRGBA, radius vg.Length, centres ...vg.Point) {
	s.paint(c)
	for _, centre := range centres {
		x, y := s.at(centre)
		s.doc.Circle(x, y, radius.Points(), "F")
	}
}

func (s *pdfSurface) text(t typeface, at vg.Point, line string) {
	style := ""
	if t.bold {
		style = "B"
	}
	s.doc.SetFont("sans", style, t.size.Points())
	s.paint(t.color)
	x, y := s.at(at)
	line = printable(line)
	s.doc.TransformBegin()
	s.doc.TransformRotate(t.degrees, x, y)
	s.doc.Text(x-t.indent(line).Points(), y, line)
	s.doc.TransformEnd()
}

func (s *pdfSurface) file() ([]byte, error) {
	var out bytes.Buffer
	err := s.doc.Output(&out)
	return out.Bytes(), err
}
