package pool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// A dimension is something to plot against: an axis of the sweep, or one parameter of a sampled axis.
type dimension struct {
	label, path string
	axis        int
	sampled     bool
	names       []string  // of its distinct values: in order of size if they are numbers, else as written
	numbers     []float64 // nil if they are not
	place       []int     // among those, of each level of the axis
}

func (p *pool) dimensions() (all []dimension) {
	first := 0
	for axis, a := range p.Axes {
		together := len(a.Factors)
		if a.Sampled {
			together = 1
		}
		for i := 0; i < len(a.Factors); i += together {
			if d := newDimension(a.Factors[i:i+together], p.factors[first+i]); len(d.names) > 1 {
				d.axis, d.sampled = axis, a.Sampled
				all = append(all, d)
			}
		}
		first += len(a.Factors)
	}
	return all
}

func newDimension(factors []experiment.Factor, column table.Column) (d dimension) {
	d.path = column.Name
	words := make([]string, column.Len())
	for i, f := range factors {
		separator := ", "[:min(2*i, 2)]
		d.label += separator + short(f.Path)
		for level, v := range f.Values {
			words[level] += separator + experiment.Word(v)
		}
	}
	order := make([]int, len(words))
	for i := range order {
		order[i] = i
	}
	numeric := len(factors) == 1 && (column.Kind == table.Real || column.Kind == table.Integer)
	if numeric {
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(column.Numbers[i], column.Numbers[j]) })
	}
	places := map[string]int{}
	d.place = make([]int, len(words))
	for _, level := range order {
		if _, seen := places[words[level]]; !seen {
			places[words[level]], d.names = len(d.names), append(d.names, clip(words[level]))
			if numeric {
				d.numbers = append(d.numbers, column.Numbers[level])
			}
		}
		d.place[level] = places[words[level]]
	}
	return d
}

// at returns the place of a condition along a dimension. The zero dimension has one place.
func (p *pool) at(d dimension, condition int) int {
	if d.place == nil {
		return 0
	}
	return d.place[p.Level(condition, d.axis)]
}

// categorical reports whether the dimension's values stand evenly apart, by name. A few numbers do
// too, so that their replicates have room.
func (d dimension) categorical() bool {
	const few = 8
	return d.numbers == nil || (len(d.numbers) <= few && !d.sampled)
}

func (d dimension) x(place int) float64 {
	if d.categorical() {
		return float64(place)
	}
	return d.numbers[place]
}

func (d dimension) figureAxis() figure.Axis {
	if d.categorical() {
		return figure.Axis{Label: d.label, Names: d.names}
	}
	// Values whose median lies near the bottom of their range were spaced by ratio.
	least, median, most := d.numbers[0], d.numbers[len(d.numbers)/2], d.numbers[len(d.numbers)-1]
	return figure.Axis{Label: d.label, Log: least > 0 && most >= 30*least && median < most/4}
}

// short drops the part of a name that goes without saying.
func short(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "environment."), "agents.")
}

// clip keeps a label from crowding a figure.
func clip(label string) string {
	const longest = 40
	if runes := []rune(label); len(runes) > longest {
		return string(runes[:longest/3]) + "…" + string(runes[len(runes)-2*longest/3:])
	}
	return label
}
