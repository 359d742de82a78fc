// Package chart draws figure descriptions as SVG, PDF and PNG. It knows nothing of runs, and takes its
// geometry, font metrics, clipping and raster canvas from gonum/plot.
package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// A Format is a kind of picture file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// Check returns an error unless f is one of the formats.
func (f Format) Check() error {
	if f != SVG && f != PDF && f != PNG {
		return fmt.Errorf("unknown format %q; use svg, pdf or png", string(f))
	}
	return nil
}

// Draw returns the file of a figure. An SVG file can also stand inside an HTML page.
// The caption goes into the file's description, as a paper sets its own.
func Draw(f figure.Figure, format Format) ([]byte, error) {
	if err := format.Check(); err != nil {
		return nil, err
	}
	if err := check(f); err != nil {
		return nil, fmt.Errorf("figure %q: %w", f.Name, err)
	}
	sheet := layOut(f)
	var out surface
	switch format {
	case SVG:
		out = newSVG(sheet.size, f)
	case PDF:
		out = newPDF(sheet.size, f)
	case PNG:
		out = newPNG(sheet.size)
	}
	sheet.draw(out)
	return out.file()
}

// MaxPanels is the most that a figure may have.
const MaxPanels = 400

func check(f figure.Figure) error {
	if len(f.Panels) > MaxPanels {
		return fmt.Errorf("it has %d panels; the most is %d", len(f.Panels), MaxPanels)
	}
	marks := []figure.Mark{figure.Line, figure.Points, figure.Bars, figure.Arrows, figure.Edges, figure.Text}
	for i, p := range f.Panels {
		if c := p.Cells; c != nil && len(c.Values) > 0 && (c.Width < 1 || len(c.Values)%c.Width != 0) {
			return fmt.Errorf("panel %d: %d cells do not make rows of %d", i+1, len(c.Values), c.Width)
		}
		for j, s := range p.Series {
			lengths := []int{len(s.Low), len(s.High), len(s.DX), len(s.DY), len(s.Labels)}
			switch {
			case !slices.Contains(marks, s.Mark):
				return fmt.Errorf("panel %d, series %d: unknown mark %q; use one of %v", i+1, j+1, s.Mark, marks)
			case len(s.Y) != len(s.X) || slices.ContainsFunc(lengths, func(n int) bool { return n != 0 && n != len(s.X) }):
				return fmt.Errorf("panel %d, series %d: X has %d entries; Y must have as many, and the others as many or none", i+1, j+1, len(s.X))
			}
		}
	}
	return nil
}

// A sheet is a figure whose parts have their places. As everywhere in vg, y runs upwards.
type sheet struct {
	size   vg.Point
	title  []string
	legend legend // when it is the same for all panels
	panels []*panel
}

const (
	edge   vg.Length = 6  // around the sheet
	gutter vg.Length = 10 // between rows of panels
)

func layOut(f figure.Figure) sheet {
	columns := columnsOf(f)
	width := columnWidth(f, columns)
	s := sheet{size: vg.Point{X: 2*edge + vg.Length(columns)*width}}
	s.title = figureTitle.wrap(f.Title, s.size.X-2*edge)
	shared := sharedKeys(f.Panels)
	s.legend = newLegend(shared, s.size.X-2*edge)

	// Panels of one column share their side margins, and those of one row their top and bottom.
	left, right := make([]vg.Length, columns), make([]vg.Length, columns)
	for i, description := range f.Panels {
		p := newPanel(description, width)
		s.panels = append(s.panels, p)
		left[i%columns], right[i%columns] = max(left[i%columns], p.left()), max(right[i%columns], p.right())
	}
	inner := width
	for i := range columns {
		inner -= (left[i] + right[i]) / vg.Length(columns)
	}
	inner = max(inner, 30)
	depth := edge + s.heading()
	if shared != nil {
		depth += s.legend.height() + gutter/2
	}
	for row := range slices.Chunk(s.panels, columns) {
		var top, height, bottom vg.Length
		x := edge
		for i, p := range row {
			p.setWidth(x+left[i], x+left[i]+inner, shared == nil)
			x += left[i] + inner + right[i]
			s.size.X = max(s.size.X, x+edge)
			top, height, bottom = max(top, p.top()), max(height, p.height()), max(bottom, p.bottom())
		}
		for _, p := range row {
			p.headroom = top
			p.area.Max.Y, p.area.Min.Y = -depth-top, -depth-top-height
			if p.Square {
				p.area.Min.Y = p.area.Max.Y - p.height()
			}
		}
		depth += top + height + bottom + gutter
	}
	s.size.Y = max(depth-gutter+edge, 30)
	for _, p := range s.panels {
		p.area = p.area.Add(vg.Point{Y: s.size.Y})
	}
	return s
}

func columnsOf(f figure.Figure) int {
	switch n := max(len(f.Panels), 1); {
	case f.Columns > 0:
		return min(f.Columns, n)
	case n == 4:
		return 2
	case n > 12:
		return 4
	default:
		return min(n, 3)
	}
}

func columnWidth(f figure.Figure, columns int) vg.Length {
	widest := vg.Length(460)
	if !slices.ContainsFunc(f.Panels, func(p figure.Panel) bool { return !p.Square }) {
		widest = 320
	}
	for _, p := range f.Panels {
		widest = max(widest, 140+nameSpacing*vg.Length(len(p.X.Names)))
	}
	return max(min(widest, 690/vg.Length(columns)), 140)
}

func (s sheet) heading() vg.Length {
	if len(s.title) == 0 {
		return 0
	}
	return vg.Length(len(s.title))*figureTitle.leading() + 6
}

func (s sheet) draw(out surface) {
	top := s.size.Y - edge
	figureTitle.lines(out, vg.Point{X: edge, Y: top}, s.title)
	s.legend.draw(out, vg.Point{X: edge, Y: top - s.heading()})
	for _, p := range s.panels {
		p.draw(out)
	}
}
