package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A labeller places a panel's labels after its marks, each in the first of its candidate places
// that is free of other labels and, if possible, of marks. One with no free place is left out.
type labeller struct {
	area    vg.Rectangle
	columns int
	taken   []occupant // a raster of the area
	waiting []label
}

type occupant uint8

const (
	byMark occupant = 1 << iota
	byLabel
)

const (
	grain    vg.Length = 2 // of the raster
	overhang vg.Length = 6 // how far a label may leave the area
)

type label struct {
	typeface typeface
	text     string
	about    vg.Point
	centres  func(half vg.Point) []vg.Point
	covers   bool // it may lie on marks
	leader   bool // a line joins it to its point if they are far apart
}

func newLabeller(area vg.Rectangle) labeller {
	area = grow(area, overhang)
	columns := int(area.Size().X/grain) + 1
	return labeller{area: area, columns: columns, taken: make([]occupant, columns*(int(area.Size().Y/grain)+1))}
}

// claim adds an occupant to a rectangle, and returns how many of its grains held marks and labels before.
func (l *labeller) claim(b vg.Rectangle, by occupant) (marks, labels int) {
	b, ok := intersect(b, l.area)
	if !ok {
		return 0, 0
	}
	from, to := b.Min.Sub(l.area.Min).Scale(1/grain), b.Max.Sub(l.area.Min).Scale(1/grain)
	for j := int(from.Y); j <= int(to.Y); j++ {
		for i := int(from.X); i <= int(to.X); i++ {
			grain := &l.taken[j*l.columns+i]
			marks += int(*grain & byMark)
			labels += int(*grain & byLabel / byLabel)
			*grain |= by
		}
	}
	return marks, labels
}

func (l *labeller) avoid(b vg.Rectangle) { l.claim(b, byMark) }

func (l *labeller) avoidLines(lines ...[]vg.Point) {
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			heading, length := direction(line[i-1], line[i])
			for along := vg.Length(0); along < length; along += grain {
				p := line[i-1].Add(heading.Scale(along))
				l.avoid(grow(vg.Rectangle{Min: p, Max: p}, 0.1))
			}
		}
	}
}

// around returns the centres of a box that keeps each distance from a point: above, right, left, below, then the corners.
func around(p, half vg.Point, distances ...vg.Length) (centres []vg.Point) {
	const diagonal = 0.7
	for _, d := range distances {
		for _, side := range []vg.Point{{Y: 1}, {X: 1}, {X: -1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}} {
			gap := d
			if side.X*side.Y != 0 {
				gap *= diagonal
			}
			centres = append(centres, p.Add(vg.Point{X: side.X * (half.X + gap), Y: side.Y * (half.Y + gap)}))
		}
	}
	return centres
}

// beside labels a mark of some radius.
func (l *labeller) beside(t typeface, text string, p vg.Point, radius vg.Length) {
	l.waiting = append(l.waiting, label{typeface: t, text: text, about: p, leader: true, centres: func(half vg.Point) []vg.Point {
		return around(p, half, radius+grain+0.2, radius+10, radius+19, radius+30)
	}})
}

// on centres text on a point, or as near as other labels let it.
func (l *labeller) on(t typeface, text string, p vg.Point) {
	l.waiting = append(l.waiting, label{typeface: t, text: text, about: p, covers: true, centres: func(half vg.Point) []vg.Point {
		nudged := vg.Point{X: min(max(p.X, l.area.Min.X+half.X+0.1), l.area.Max.X-half.X-0.1), Y: p.Y}
		return append([]vg.Point{nudged}, around(p, half, 0, 3, 7, 12)...)
	}})
}

// alongside labels a level or upright line, as near to its start as there is room.
func (l *labeller) alongside(t typeface, text string, start, finish vg.Point) {
	along, length := direction(start, finish)
	l.waiting = append(l.waiting, label{typeface: t, text: text, about: start, centres: func(half vg.Point) (centres []vg.Point) {
		reach := func(d vg.Point) vg.Length { return vg.Length(math.Abs(float64(d.X*half.X + d.Y*half.Y))) }
		side := vg.Point{X: -along.Y, Y: -along.X}
		side = side.Scale(reach(side) + grain + 0.2)
		for distance := reach(along) + 1; distance <= max(length-reach(along), reach(along)+1); distance += 6 {
			p := start.Add(along.Scale(distance))
			centres = append(centres, p.Add(side), p.Sub(side))
		}
		return centres
	}})
}

func (l *labeller) draw(out surface) {
	// Centred text has the least choice, so it goes first.
	slices.SortStableFunc(l.waiting, func(a, b label) int {
		rank := map[bool]int{true: 0, false: 1}
		return rank[a.covers] - rank[b.covers]
	})
	for _, each := range l.waiting {
		if each.text != "" {
			l.place(out, each)
		}
	}
}

func (l *labeller) place(out surface, each label) {
	t := each.typeface.anchored(middle)
	text := t.shorten(each.text, 0.9*l.area.Size().X)
	half := vg.Point{X: t.width(text)/2 + 0.3, Y: 0.42 * t.size}
	var best vg.Rectangle
	least := math.MaxInt
	for rank, centre := range each.centres(half) {
		b := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
		if rank >= least || !contains(l.area, b.Min) || !contains(l.area, b.Max) {
			continue
		}
		marks, labels := l.claim(b, 0)
		if each.covers {
			marks = 0
		}
		if cost := rank + 6*marks; labels == 0 && cost < least {
			best, least = b, cost
		}
	}
	if least == math.MaxInt {
		return
	}
	l.claim(best, byLabel)
	out.text(t, best.Min.Add(half).Sub(vg.Point{Y: t.drop()}), text)
	nearest := vg.Point{X: min(max(each.about.X, best.Min.X), best.Max.X), Y: min(max(each.about.Y, best.Min.Y), best.Max.Y)}
	if _, distance := direction(each.about, nearest); each.leader && distance > 9 {
		out.stroke(pen{color: grey, width: 0.5}, []vg.Point{each.about, nearest})
	}
}
