package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// when returns the swept values that an expectation is about, by dotted path.
func (p *Plan) when(expect int) param.Value {
	when := p.Base.Resolved.Get("expect").Items[expect].Get("when")
	return scenario.Flatten(when, func(key string, _ param.Value) bool { return p.factor(key) >= 0 })
}

func (p *Plan) factor(path string) int {
	return slices.IndexFunc(p.Factors, func(f Factor) bool { return f.Path == path })
}

// About returns the conditions that an expectation is about, and their label, which is empty if it
// names none.
func (p *Plan) About(expect int) (conditions []int, label string) {
	when := p.when(expect)
	for c := range p.Conditions {
		conditions = append(conditions, c)
	}
	var parts []string
	for _, f := range p.Factors {
		if v := when.Get(f.Path); v.Kind != param.Absent {
			word := Word(v)
			parts = append(parts, f.Path+"="+word)
			conditions = slices.DeleteFunc(conditions, func(c int) bool { return Word(p.Value(c, f)) != word })
		}
	}
	return conditions, strings.Join(parts, ", ")
}

func (r *reader) checkExpects() {
	var paths []string
	for _, f := range r.Factors {
		paths = append(paths, f.Path)
	}
	for i, e := range r.Base.Resolved.Get("expect").Items {
		at, when := fmt.Sprintf("expect[%d].when", i+1), r.when(i)
		if kind := e.Get("when").Kind; kind == param.Absent {
			continue
		} else if kind != param.Table {
			r.Complain(e.Get("when"), at, `write the swept values as { "environment.NAME" = VALUE }`)
			continue
		}
		for j, path := range when.Keys {
			if r.factor(path) < 0 {
				r.Complain(when.Items[j], at, "%s", param.Unknown("swept parameter", path, paths))
			}
		}
		if conditions, label := r.About(i); len(conditions) == 0 {
			r.Complain(when, at, "the sweep has no condition with %s", label)
		}
	}
}
