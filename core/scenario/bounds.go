package scenario

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// A Stop ends a run early: when a measure leaves its bounds, or, if it has Seconds, by the clock.
type Stop struct {
	Measure      Measure
	Below, Above param.Value // Absent for no bound
	Seconds      float64
	Reason       string // in words
}

// Outside reports whether x is below low or above high. An Absent bound holds nothing back, and a
// missing x is outside nothing.
func Outside(x float64, low, high param.Value) bool {
	least, hasLeast := low.Number()
	most, hasMost := high.Number()
	return (hasLeast && x < least) || (hasMost && x > most)
}

// bounds checks a pair of optional numbers, of which one is needed.
func (r *resolver) bounds(v param.Value, path, low, high string) {
	var given []float64
	for _, key := range []string{low, high} {
		if bound := v.Get(key); bound.Kind != param.Absent {
			given = append(given, r.Field(param.Field{Type: param.TypeFloat}, bound, path+"."+key).Float)
		}
	}
	if len(given) == 0 {
		r.Complain(v, path, "give %s, %s or both", low, high)
	} else if len(given) == 2 && given[0] > given[1] {
		r.Complain(v, path, "%s is more than %s; swap them", low, high)
	}
}

func (r *resolver) stop(keys stopKeys, v param.Value, path string) {
	s := Stop{Below: keys.Below, Above: keys.Above, Seconds: keys.Seconds}
	bounded := keys.Measure != "" || keys.Below.Kind != param.Absent || keys.Above.Kind != param.Absent
	switch extinct, timed := keys.Extinct != "", keys.Seconds > 0; {
	case bounded && !extinct && !timed:
		r.bounds(v, path, "below", "above")
		s.Measure = r.pick(r.sc.Measures, "measure", v.Get("measure"), path+".measure")
		s.Reason = keys.Measure + " crossed its bound"
	case extinct && !bounded && !timed:
		if r.findGroup(v.Get("extinct"), path+".extinct") != agent.All {
			s.Measure = r.pick(r.sc.Measures, "measure", param.TextValue("agents."+keys.Extinct+".count"), path)
		}
		s.Below, s.Reason = param.IntValue(1), fmt.Sprintf("the group %s died out", keys.Extinct)
	case timed && !bounded && !extinct:
		s.Reason = fmt.Sprintf("the time limit of %g s was reached", keys.Seconds)
	default:
		r.Complain(v, path, "give one of: measure with below or above, extinct, or seconds; each condition has a [[stop]] of its own")
	}
	r.sc.Stops = append(r.sc.Stops, s)
}

func (r *resolver) expect(e Expect, v param.Value, path string) {
	r.bounds(v, path, "min", "max")
	var known []string
	for _, m := range r.sc.Measures {
		known = append(known, m.Name)
	}
	for _, a := range r.sc.Analyses {
		for _, info := range a.Plugin.Values {
			known = append(known, a.Name+"."+info.Name)
		}
	}
	if !r.blind && e.Value != "" && !slices.Contains(known, e.Value) {
		r.Complain(v.Get("value"), path+".value", "%s", param.Unknown("value", e.Value, known))
	}
	r.sc.Expects = append(r.sc.Expects, e)
}

// Pooled reports whether a name in summary.json exists only for several runs together.
func (s *Scenario) Pooled(name string) bool {
	for _, a := range s.Analyses {
		for _, info := range a.Plugin.Values {
			if a.Name+"."+info.Name == name {
				return info.Pooled
			}
		}
	}
	return false
}
