package experiment

import (
	"math"
	"slices"
	"strconv"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/exact"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

type intervalKeys struct {
	From float64 `required:"true" help:"The least value."`
	To   float64 `required:"true" help:"The greatest value."`
	Log  bool    `help:"Spread the samples evenly in the logarithm."`
}

var intervalSchema = param.SchemaOf[intervalKeys]()

const samplesKey = "samples"

// hypercube adds a Latin hypercube (McKay, Beckman and Conover 1979): each parameter's range is cut
// into as many strata as there are samples, and every stratum is used once, in a random order.
func (r *reader) hypercube(table param.Value) param.Value {
	const at = "sweep." + hypercubeKey
	table = entries(table)
	faults, least := len(r.Problems), 2.0
	if table.Get(samplesKey).Kind == param.Absent || len(table.Keys) < 2 {
		r.Complain(table, at, `write a table with samples = N, and lines such as "environment.NAME" = { from = A, to = B }`)
		return table
	}
	n := int(r.Field(param.Field{Type: param.TypeInt, Min: &least}, table.Get(samplesKey), at+"."+samplesKey).Int)
	if len(r.Problems) > faults || !r.room(min(n, MaxConditions+1), len(table.Keys)-1, table, at) {
		return table
	}
	var drawn Axis
	for i, v := range table.Items {
		path := table.Keys[i]
		if path == samplesKey {
			continue
		}
		var pick func(stratum int, within float64) param.Value
		if v.Kind == param.List && len(v.Items) > 0 {
			choices := r.located(path, v.Items)
			table.Items[i].Items = choices
			pick = func(stratum int, _ float64) param.Value { return choices[stratum*len(choices)/n] }
		} else if pick = r.interval(path, v, n); pick == nil {
			continue
		}
		drawn.Factors = append(drawn.Factors, Factor{Path: path, Values: stratified(rng.Key(r.Base.Seed).Named(at).Named(path), n, pick)})
	}
	if len(r.Problems) == faults {
		r.addDistinct(drawn, table)
	}
	return table
}

func stratified(key rng.Key, n int, pick func(stratum int, within float64) param.Value) []param.Value {
	random := key.Stream()
	values := make([]param.Value, n)
	for stratum := range values {
		values[stratum] = pick(stratum, random.Float64())
	}
	rng.Shuffle(&random, values)
	return values
}

// addDistinct adds the samples that differ. Whole numbers and lists can give the same one twice.
func (r *reader) addDistinct(drawn Axis, table param.Value) {
	seen, repeated := map[string]bool{}, make([]bool, drawn.Levels())
	for level := range repeated {
		key := drawn.words(level)
		repeated[level], seen[key] = seen[key], true
	}
	axis := Axis{Sampled: true}
	for _, f := range drawn.Factors {
		level := -1
		r.addFactor(&axis, f.Path, table.Get(f.Path), slices.DeleteFunc(f.Values, func(param.Value) bool { level++; return repeated[level] }))
	}
	r.addAxis(axis, table)
}

// interval returns the way to pick from one of n strata of a range, or nil if the range is faulty.
func (r *reader) interval(path string, v param.Value, n int) func(stratum int, within float64) param.Value {
	at, faults := "sweep."+hypercubeKey+"."+path, len(r.Problems)
	resolved := r.Table(intervalSchema, v, at)
	if len(r.Problems) > faults {
		return nil
	}
	keys, whole := param.Decode[intervalKeys](resolved), r.field(scenario.SplitPath(path)).Type == param.TypeInt
	low, high := keys.From, keys.To
	switch {
	case !(low < high) || math.IsInf(high-low, 0):
		r.Complain(v, at, "from must be less than to, by a finite amount")
		return nil
	case keys.Log && low <= 0:
		r.Complain(v, at, "a logarithmic range must start above 0")
		return nil
	case whole:
		low, high = math.Ceil(low), math.Floor(high)+1
	}
	place := func(u float64) float64 { return low + float64((high-low)*(u/float64(n))) }
	if keys.Log {
		place = func(u float64) float64 {
			return low * exact.Exp(float64((exact.Log(high)-exact.Log(low))*(u/float64(n))))
		}
	}
	return func(stratum int, within float64) param.Value {
		x := place(float64(stratum) + within)
		if whole {
			x = min(math.Floor(x), high-1)
		} else {
			x = shorten(x, place(float64(stratum)), min(high, place(float64(stratum+1))))
		}
		picked := canonical(param.FloatValue(x))
		picked.Where = v.Where
		return picked
	}
}

// shorten drops the digits of x that say nothing, keeping it within its stratum.
func shorten(x, low, high float64) float64 {
	for digits := 4; digits < 17; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if low <= short && short < high {
			return short
		}
	}
	return x
}
