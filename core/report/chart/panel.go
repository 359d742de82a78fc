package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/biotope/biotope/sdk/figure"
)

// A panel is a description with its scales and its place on the sheet.
type panel struct {
	figure.Panel
	x, y           scale
	xTicks, yTicks []tick
	slanted        bool // the x ticks' labels
	tall           vg.Length
	cells          *grid
	bars           barSlots
	title          []string
	xLabel, yLabel []string
	legend         legend
	area           vg.Rectangle // of the data
	headroom       vg.Length    // above the area, for the title and the legend
	labels         labeller
}

const (
	tickLength vg.Length = 3
	slant      float64   = 45 // degrees
)

// newPanel settles what the side margins depend on.
func newPanel(description figure.Panel, width vg.Length) *panel {
	p := &panel{Panel: description, cells: newGrid(description), bars: newBarSlots(description)}
	p.x, p.y = fit(description, p.cells, p.bars)
	if p.tall = 0.38*width + 40; p.Square {
		p.tall = 0.75 * width
	} else if !p.Y.Hidden {
		p.tall = max(p.tall, min(nameSpacing*vg.Length(len(p.Y.Names)), 560))
	}
	p.yTicks = p.y.ticks(p.tall, 19)
	p.yLabel = axisLabel.wrap(p.Y.Label, p.tall+10)
	return p
}

// setWidth settles the rest, but for the height on the sheet.
func (p *panel) setWidth(x0, x1 vg.Length, ownLegend bool) {
	p.area.Min.X, p.area.Max.X = x0, x1
	width := x1 - x0
	p.xTicks = p.x.ticks(width, 28+width/20)
	p.slanted = crowded(p.xTicks, width)
	if p.slanted && len(p.X.Names) == 0 {
		p.xTicks = p.x.ticks(width, widest(p.xTicks)+20)
		p.slanted = crowded(p.xTicks, width)
	}
	p.xLabel = axisLabel.wrap(p.X.Label, width+20)
	p.title = panelTitle.wrap(p.Title, width+p.right()-4)
	if ownLegend {
		p.legend = newLegend(keysOf(p.Panel), width+p.right()-4)
	}
}

func (p *panel) height() vg.Length {
	if p.Square {
		return p.area.Size().X
	}
	return p.tall
}

func (p *panel) yTickRoom() vg.Length { return widest(p.yTicks) + tickLength + 6 }

func (p *panel) xTickRoom() vg.Length {
	switch {
	case len(p.xTicks) == 0:
		return 3
	case p.slanted:
		return widest(p.xTicks)/math.Sqrt2 + tickLength + 12
	}
	return tickLength + 13
}

func (p *panel) left() vg.Length {
	room := p.yTickRoom() + vg.Length(len(p.yLabel))*axisLabel.leading()
	if len(p.X.Names) > 0 && !p.X.Hidden { // the first name reaches back if it is slanted
		room = max(room, min(tickLabel.width(p.X.Names[0]), longestName)/math.Sqrt2-8)
	}
	return room
}

func (p *panel) right() vg.Length { return 18 + p.cells.barRoom() }

func (p *panel) top() vg.Length {
	return vg.Length(len(p.title))*panelTitle.leading() + p.legend.height() + 5
}

func (p *panel) bottom() vg.Length {
	return p.xTickRoom() + vg.Length(len(p.xLabel))*axisLabel.leading()
}

func (p *panel) across(share float64) vg.Length {
	return p.area.Min.X + vg.Length(share)*p.area.Size().X
}

func (p *panel) up(share float64) vg.Length { return p.area.Min.Y + vg.Length(share)*p.area.Size().Y }

// place returns where data fall on the sheet, and whether they fall anywhere.
func (p *panel) place(x, y float64) (vg.Point, bool) {
	u, v := p.x.share(x), p.y.share(y)
	return vg.Point{X: p.across(u), Y: p.up(v)}, !math.IsNaN(u + v)
}

// shows reports whether a point is in the area or on its edge.
func (p *panel) shows(at vg.Point) bool { return contains(grow(p.area, 0.01), at) }

func (p *panel) draw(out surface) {
	corner := vg.Point{X: p.area.Min.X, Y: p.area.Max.Y + p.headroom}
	panelTitle.lines(out, corner, p.title)
	corner.Y -= vg.Length(len(p.title)) * panelTitle.leading()
	p.legend.draw(out, corner)

	p.labels = newLabeller(p.area)
	if p.cells != nil {
		p.cells.draw(out, p)
	} else {
		p.drawGrid(out)
	}
	p.drawAxes(out)
	p.drawRules(out)
	for i, s := range p.Series {
		p.drawSeries(out, s, i)
	}
	p.labels.draw(out)
	if p.cells == nil && !slices.ContainsFunc(p.Series, func(s figure.Series) bool { return slices.ContainsFunc(s.Y, drawable) }) {
		out.text(note.anchored(middle).colored(muted), vg.Point{X: p.across(0.5), Y: p.up(0.5)}, "No data")
	}
}

func (p *panel) drawGrid(out surface) {
	var lines [][]vg.Point
	for _, t := range p.yTicks {
		lines = append(lines, segment(p.area.Min.X, p.up(t.share), p.area.Max.X, p.up(t.share)))
	}
	if p.Square {
		for _, t := range p.xTicks {
			lines = append(lines, segment(p.across(t.share), p.area.Min.Y, p.across(t.share), p.area.Max.Y))
		}
	}
	out.stroke(pen{color: faint, width: 0.5}, lines...)
}

func (p *panel) drawAxes(out surface) {
	x0, y0 := p.area.Min.X, p.area.Min.Y
	lines := [][]vg.Point{{{X: x0, Y: p.area.Max.Y}, p.area.Min, {X: p.area.Max.X, Y: y0}}}
	if p.Square || p.cells != nil || (p.X.Hidden && p.Y.Hidden) {
		lines[0] = outline(p.area)
	}
	for _, t := range p.xTicks {
		x := p.across(t.share)
		lines = append(lines, segment(x, y0, x, y0-tickLength))
		if p.slanted {
			out.text(tickLabel.anchored(end).turned(slant), vg.Point{X: x + 2, Y: y0 - tickLength - 6}, t.label)
		} else {
			out.text(tickLabel.anchored(middle), vg.Point{X: x, Y: y0 - tickLength - 9}, t.label)
		}
	}
	for _, t := range p.yTicks {
		y := p.up(t.share)
		lines = append(lines, segment(x0, y, x0-tickLength, y))
		out.text(tickLabel.anchored(end), vg.Point{X: x0 - tickLength - 2, Y: y - tickLabel.drop()}, t.label)
	}
	out.stroke(pen{color: grey, width: 0.6}, lines...)
	axisLabel.lines(out, vg.Point{X: p.across(0.5), Y: y0 - p.xTickRoom()}, p.xLabel)
	for i, line := range p.yLabel {
		x := x0 - p.yTickRoom() - 2 - vg.Length(len(p.yLabel)-1-i)*axisLabel.leading()
		out.text(axisLabel.turned(90), vg.Point{X: x, Y: p.up(0.5)}, line)
	}
}

func (p *panel) drawRules(out surface) {
	for _, r := range p.Rules {
		y, x := p.up(p.y.share(r.At)), p.across(p.x.share(r.At))
		line := segment(p.area.Min.X, y, p.area.Max.X, y)
		if r.Vertical {
			line = segment(x, p.area.Min.Y, x, p.area.Max.Y)
		}
		if p.shows(line[0]) {
			out.stroke(pen{color: muted, width: 0.7, dash: 3}, line)
			p.labels.avoidLines(line)
			p.labels.alongside(tickLabel, r.Label, line[1], line[0])
		}
	}
}
