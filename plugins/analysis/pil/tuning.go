package pil

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
)

// A tuning is the units' mean activity for each quantity on one side, over some steps of the trials.
type tuning struct {
	window string
	means  [][]float64 // by level, then unit
	steps  []float64   // by level
}

func newTuning(window string, levels, units int) tuning {
	t := tuning{window, make([][]float64, levels), make([]float64, levels)}
	for level := range t.means {
		t.means[level] = make([]float64, units)
	}
	return t
}

// add keeps running means, which are exact for a unit that never varies.
func (t tuning) add(level int, activity []float32) {
	t.steps[level]++
	means, weight := t.means[level], 1/t.steps[level]
	for unit, u := range activity {
		means[unit] += float64(weight * (float64(u) - means[unit]))
	}
}

// curve returns one unit's means, by level.
func (t tuning) curve(unit int) []float64 {
	curve := make([]float64, len(t.means))
	for level, means := range t.means {
		curve[level] = means[unit]
	}
	return curve
}

// tune records the intact subject, gives both sides their tunings, and returns its accuracy.
func tune(sides [2]*side, p Params) (stats.Estimate, error) {
	for _, s := range sides {
		s.whole = newTuning("whole trial", len(s.quantities), len(s.Units))
		s.onset = newTuning("onset", len(s.quantities), len(s.Units))
	}
	var correct share
	err := sides[0].Record(p.TuningRepeats, func(t subject.Trace) {
		pair := sides[0].Pairs[t.Condition]
		correct.count(t.Choice == pair.Greater())
		for _, s := range sides {
			for step := range t.Activity.Len() {
				s.whole.add(pair.Level[s.index], t.Activity.Row(step))
				if step < p.OnsetSteps {
					s.onset.add(pair.Level[s.index], t.Activity.Row(step))
				}
			}
		}
	})
	for _, s := range sides {
		if err == nil && (len(s.quantities) < 3 || slices.Contains(s.whole.steps, 0)) {
			err = fmt.Errorf("the %s side takes the quantities %v, but planting needs at least three that can be tried", s.name, s.quantities)
		}
	}
	return stats.Proportion(correct.yes, correct.of), err
}

// A shape is the form of a tuning curve.
type shape string

const (
	flat    shape = "flat"
	rising  shape = "rising"
	falling shape = "falling"
	peaked  shape = "peaked"
	dipped  shape = "dipped"
)

// shapeOf calls a curve peaked or dipped if it goes beyond both of its ends by a third of its
// range, and otherwise goes by its slope.
func shapeOf(quantities, curve []float64) shape {
	low, high := floats.Min(curve), floats.Max(curve)
	first, last := curve[floats.MinIdx(quantities)], curve[floats.MaxIdx(quantities)]
	peak, dip := high-max(first, last), min(first, last)-low
	switch margin := (high - low) / 3; {
	case high == low:
		return flat
	case peak > margin && peak >= dip:
		return peaked
	case dip > margin:
		return dipped
	case stat.Covariance(quantities, curve, nil) > 0:
		return rising
	}
	return falling
}
