package figure

import (
	"encoding/json"
	"math"
	"slices"
)

// MarshalJSON implements json.Marshaler. JSON has no number for table.Missing or an infinity, which a
// statistic of too few data can be: a rule there is left out, and a range with such an end fits the data.
func (p Panel) MarshalJSON() ([]byte, error) {
	clearUnlessFinite(&p.X.Min, &p.X.Max)
	clearUnlessFinite(&p.Y.Min, &p.Y.Max)
	p.Rules = slices.DeleteFunc(slices.Clone(p.Rules), func(r Rule) bool { return !finite(r.At) })
	if p.Cells != nil {
		c := *p.Cells
		clearUnlessFinite(&c.Min, &c.Max)
		clearUnlessFinite(&c.X0, &c.X1, &c.Y0, &c.Y1)
		p.Cells = &c
	}
	type fields Panel // without this method
	return json.Marshal(fields(p))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func clearUnlessFinite(xs ...*float64) {
	if slices.ContainsFunc(xs, func(x *float64) bool { return !finite(*x) }) {
		for _, x := range xs {
			*x = 0
		}
	}
}
