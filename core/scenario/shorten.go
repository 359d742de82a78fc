package scenario

import (
	"slices"

	"github.com/biotope/biotope/sdk/param"
)

// Shortened returns the source of one run of at most so many steps, for trying plugins out. Changes
// keep their places in proportion, periodic analyses run twice before the end, there is no sweep, and
// nothing is expected.
func (s Source) Shortened(steps int64) Source {
	for _, key := range []string{"replicates", "sweep", "expect"} {
		s.Tree = s.Tree.With(param.Value{}, key)
	}
	whole, _ := s.Tree.Get("steps").Number()
	if whole <= float64(steps) {
		return s
	}
	var scale func(v param.Value) param.Value
	scale = func(v param.Value) param.Value {
		if step, ok := v.Number(); ok && step > 0 {
			return param.IntValue(max(1, int64(step*float64(steps)/whole)))
		}
		return mapItems(v, scale)
	}
	scaleKeys := func(table param.Value) param.Value {
		for _, key := range []string{"at", "until"} {
			table = table.With(scale(table.Get(key)), key)
		}
		if every, _ := table.Get("every").Number(); every > 0 {
			table = table.With(param.IntValue((steps+1)/2), "every")
		}
		return table
	}
	s.Tree = s.Tree.With(param.IntValue(steps), "steps")
	for _, key := range []string{"analysis", "change"} {
		s.Tree = s.Tree.With(mapItems(s.Tree.Get(key), scaleKeys), key)
	}
	return s
}

func mapItems(v param.Value, f func(param.Value) param.Value) param.Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = f(item)
	}
	return v
}
