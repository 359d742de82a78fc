package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// The keys of [sweep] that are not paths.
const (
	zipKey       = "zip"
	hypercubeKey = "hypercube"
	designsKey   = "designs"
)

// A reader turns [sweep] into a plan's axes. Its methods return what they read in the form to store:
// with dotted keys, and with the paths of files made absolute.
type reader struct {
	param.Resolver
	*Plan
	src    scenario.Source
	values int  // of all factors so far
	full   bool // a limit has been passed, so nothing more is read
}

// entries returns a table of the sweep with dotted keys, whether or not they were written in quotes.
func entries(table param.Value) param.Value {
	return scenario.Flatten(table, func(key string, v param.Value) bool {
		return key == zipKey || key == hypercubeKey || slices.ContainsFunc([]string{"from", "to", "step"}, func(bound string) bool {
			kind := v.Get(bound).Kind
			return kind != param.Absent && kind != param.List && kind != param.Table
		})
	})
}

func (r *reader) sweep(sweep param.Value) param.Value {
	if sweep.Kind == param.Absent {
		return sweep
	} else if sweep.Kind != param.Table {
		r.Complain(sweep, "sweep", `write a table [sweep], with lines such as "environment.NAME" = [1, 2, 3]`)
	}
	sweep = entries(sweep)
	// TOML puts lists before tables, so axes in that order stay in it when the scenario is stored.
	stored, later := param.Value{Kind: param.Table, Where: sweep.Where}, []int{}
	for i, v := range sweep.Items {
		if v.Kind == param.Table || (len(v.Items) > 0 && !slices.ContainsFunc(v.Items, func(item param.Value) bool { return item.Kind != param.Table })) {
			later = append(later, i)
		} else {
			stored.Keys, stored.Items = append(stored.Keys, sweep.Keys[i]), append(stored.Items, r.axis(sweep.Keys[i], v))
		}
	}
	for _, i := range later {
		stored.Keys, stored.Items = append(stored.Keys, sweep.Keys[i]), append(stored.Items, r.axis(sweep.Keys[i], sweep.Items[i]))
	}
	return stored
}

func (r *reader) axis(key string, v param.Value) param.Value {
	switch {
	case r.full:
	case key == designsKey:
		return r.readDesigns(v)
	case key == hypercubeKey:
		return r.hypercube(v)
	case key == zipKey && v.Kind == param.List && len(v.Items) > 0:
		v.Items = slices.Clone(v.Items)
		for i, table := range v.Items {
			v.Items[i] = r.zip(table)
		}
	case key == zipKey:
		return r.zip(v)
	default:
		return r.zip(param.Value{Where: v.Where}.With(v, key)).Items[0]
	}
	return v
}

// zip adds an axis of lists and ranges that advance together.
func (r *reader) zip(table param.Value) param.Value {
	if table.Kind != param.Table || len(table.Keys) == 0 {
		r.Complain(table, "sweep.zip", "write a table [sweep.zip] of lists that are equally long")
		return table
	}
	table = entries(table)
	var axis Axis
	faults := len(r.Problems)
	for i, v := range table.Items {
		path, at := table.Keys[i], "sweep."+table.Keys[i]
		var values []param.Value
		switch {
		case r.full:
		case v.Kind == param.Table:
			values = r.span(v, at)
		case v.Kind != param.List:
			r.Complain(v, at, "%.60s is neither a list nor a range; write [%.60[1]s], or { from = A, to = B, step = C }", v)
		case len(v.Items) == 0:
			r.Complain(v, at, "the list is empty; give at least one value")
		default:
			values = r.located(path, v.Items)
			table.Items[i].Items = values
		}
		if i > 0 && len(r.Problems) == faults && len(values) != axis.Levels() {
			r.Complain(v, at, "it has %d values, and %s has %d; zipped lists must be equally long", len(values), table.Keys[0], axis.Levels())
		}
		r.addFactor(&axis, path, v, values)
	}
	if len(r.Problems) == faults {
		r.addAxis(axis, table)
	}
	return table
}

// located makes the paths of files absolute, in a setting's values and in the tables among them.
func (r *reader) located(path string, values []param.Value) []param.Value {
	values, isPath := slices.Clone(values), r.field(scenario.SplitPath(path)).Type == param.TypePath
	for i, v := range values {
		if isPath && v.Text != "" {
			values[i].Text = r.src.Absolute(v)
		} else if v.Kind == param.Table {
			values[i].Items = slices.Clone(v.Items)
			for j, key := range v.Keys {
				values[i].Items[j] = r.located(path+"."+key, v.Items[j:j+1])[0]
			}
		}
	}
	return values
}

// room reports whether there is room for some more levels, each with a value for some more factors.
func (r *reader) room(levels, factors int, v param.Value, at string) bool {
	var complaint string
	switch {
	case r.full:
		return false
	case levels*r.Conditions > MaxConditions:
		complaint = fmt.Sprintf("the sweep has more than %d conditions, which is the most", MaxConditions)
	case len(r.Factors)+factors > maxFactors:
		complaint = fmt.Sprintf("a sweep may vary at most %d parameters", maxFactors)
	case r.values+levels*factors > maxValues:
		complaint = fmt.Sprintf("a sweep may list at most %d values", maxValues)
	default:
		return true
	}
	r.full = true
	r.Complain(v, at, "%s", complaint)
	return false
}

func (r *reader) addFactor(axis *Axis, path string, v param.Value, values []param.Value) {
	f := Factor{Path: path, Values: values, Axis: len(r.Axes), keys: scenario.SplitPath(path)}
	axis.Factors = append(axis.Factors, f)
	if r.room(len(values), 1, v, "sweep") {
		r.checkPath(path, v)
		r.Factors, r.values = append(r.Factors, f), r.values+len(values)
	}
}

// addAxis crosses the sweep with an axis, none of whose levels may be alike.
func (r *reader) addAxis(axis Axis, v param.Value) {
	if r.full {
		return
	}
	seen := map[string]bool{}
	for level := range axis.Levels() {
		key := axis.words(level)
		if seen[key] {
			r.Complain(axis.Factors[0].Values[level], "sweep", "%.200s is listed twice; for more runs of a condition, use replicates", key)
			return
		}
		seen[key] = true
	}
	if r.Base.Replicates > MaxRuns/(r.Conditions*axis.Levels()) {
		r.full = true
		r.Complain(v, "sweep", "with %d replicates the sweep makes more than %d runs, which is the most", r.Base.Replicates, MaxRuns)
	}
	r.Axes, r.Conditions = append(r.Axes, axis), r.Conditions*axis.Levels()
}

func (a Axis) words(level int) string {
	var parts []string
	for _, f := range a.Factors {
		parts = append(parts, f.Path+" = "+canonical(f.Values[level]).String())
	}
	return strings.Join(parts, ", ")
}

// WithValues returns a source in which a key of the sweep has other values. The assignment is as for
// Source.Set, but for the key's needing no quotes.
func WithValues(src scenario.Source, assignment string) (scenario.Source, error) {
	path, text, _ := strings.Cut(assignment, "=")
	path = strings.Trim(path, `" `)
	parsed, err := scenario.Source{}.Set(param.QuoteKey(path) + "=" + text)
	if err != nil {
		return src, err
	}
	sweep, values := src.Tree.Get("sweep"), parsed.Tree.Items[0]
	zips := sweep.Get(zipKey)
	zips.Items = slices.Clone(zips.Items)
	among := slices.IndexFunc(zips.Items, func(zip param.Value) bool { return slices.Contains(zip.Keys, path) })
	switch {
	case slices.Contains(sweep.Keys, path):
		sweep = sweep.With(values, path)
	case slices.Contains(zips.Keys, path):
		sweep = sweep.With(values, zipKey, path)
	case zips.Kind == param.List && among >= 0:
		zips.Items[among] = zips.Items[among].With(values, path)
		sweep = sweep.With(zips, zipKey)
	default:
		return src, fmt.Errorf("--sweep: %s", param.Unknown("swept parameter", path, slices.Concat(sweep.Keys, zips.Keys)))
	}
	return src.With(sweep, "sweep"), nil
}
