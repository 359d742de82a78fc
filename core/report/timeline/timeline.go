// Package timeline turns samples of measures into time plots, in memory that does not grow with the
// run. The report and the live page share it.
package timeline

import (
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// Axis is the label of the x axis of a time plot.
const Axis = "step"

// maxSpans is how many equal spans of steps a History tells apart; it always has over half as many.
const maxSpans = 400

// A History keeps each measure's lowest and highest sample in each span of steps, so no peak is lost.
// As the run grows, so do the spans.
type History struct {
	measures []scenario.Measure
	groups   []sdk.Group
	origin   float64  // the first step
	width    float64  // of a span
	spans    [][]span // by measure
}

type sample struct{ step, value float64 }

// A span whose samples are all missing holds a missing one, which becomes a gap.
type span struct {
	index     int
	low, high sample
}

// New returns an empty history of some measures of a world with those groups.
func New(measures []scenario.Measure, groups []sdk.Group) *History {
	return &History{measures: measures, groups: groups, spans: make([][]span, len(measures))}
}

// Add takes a value of each measure, at a step no earlier than the last.
func (h *History) Add(step float64, values []float64) {
	if math.IsNaN(step) || math.IsInf(step, 0) {
		return
	} else if h.width == 0 {
		h.origin, h.width = step, 1
	}
	for step-h.origin >= maxSpans*h.width {
		h.width *= 2
		for m, spans := range h.spans {
			h.spans[m] = spans[:0]
			for _, s := range spans {
				s.index /= 2
				h.spans[m] = merge(h.spans[m], s)
			}
		}
	}
	for m, value := range values {
		h.spans[m] = merge(h.spans[m], span{int((step - h.origin) / h.width), sample{step, value}, sample{step, value}})
	}
}

func merge(spans []span, s span) []span {
	if len(spans) == 0 || spans[len(spans)-1].index < s.index {
		return append(spans, s)
	}
	last := &spans[len(spans)-1]
	if s.low.value < last.low.value || math.IsNaN(last.low.value) {
		last.low = s.low
	}
	if s.high.value >= last.high.value || math.IsNaN(last.high.value) {
		last.high = s.high
	}
	return spans
}

// Panels returns a fresh panel for each measure, with a line for each group that it is about.
func (h *History) Panels() []figure.Panel {
	var panels []figure.Panel
	var bases []string
	for i, m := range h.measures {
		at := slices.Index(bases, m.Base)
		if at < 0 {
			at, bases = len(bases), append(bases, m.Base)
			panels = append(panels, figure.Panel{Title: Title(m), X: figure.Axis{Label: Axis}, Y: figure.Axis{Label: m.Info.Unit}})
		}
		panels[at].Series = append(panels[at].Series, h.line(i))
	}
	for _, p := range panels {
		if all := &p.Series[0]; len(p.Series) > 1 && all.Name == "" {
			all.Name, all.Color = "all", figure.Grey
		}
	}
	return panels
}

// Title returns the name that a measure shares with its kin in other groups, for the head of a plot.
func Title(m scenario.Measure) string { return strings.TrimPrefix(m.Base, "environment.") }

func (h *History) line(measure int) figure.Series {
	line := figure.Series{Mark: figure.Line, Color: 1, X: table.Numbers{}, Y: table.Numbers{}}
	if g := h.measures[measure].Group; len(h.groups) > 1 && g > agent.All && int(g) < len(h.groups) {
		line.Name, line.Color = h.groups[g].Name, figure.Color(g)+1
	}
	for _, s := range h.spans[measure] {
		first, second := s.low, s.high
		if first.step > second.step {
			first, second = second, first
		}
		if line.Add(first.step, first.value); second.step > first.step {
			line.Add(second.step, second.value)
		}
	}
	return line
}

// maxLabelled is the most changes whose labels fit on a plot.
const maxLabelled = 4

// Rules marks the changes, and the ends of ramps, that fall between two steps.
func Rules(changes []record.Change, from, to float64, labelled bool) []figure.Rule {
	var rules []figure.Rule
	add := func(step int64, label string) {
		if !labelled || len(changes) > maxLabelled {
			label = ""
		}
		if at := float64(step); from <= at && at <= to {
			rules = append(rules, figure.Rule{At: at, Vertical: true, Label: label})
		}
	}
	for _, c := range changes {
		if add(c.At, strings.TrimPrefix(c.Label, "environment.")); c.Until > c.At {
			add(c.Until, "")
		}
	}
	return rules
}
