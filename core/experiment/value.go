package experiment

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk/param"
)

// Word returns a swept value as tables and figures show it: text bare, a plugin with no parameters
// by its name, and anything else as TOML.
func Word(v param.Value) string {
	if v = canonical(v); v.Kind == param.Text {
		return v.Text
	}
	return v.String()
}

// canonical makes equal values alike, such as 1 and 1.0, or tables with their keys in other orders.
func canonical(v param.Value) param.Value {
	switch {
	case v.Kind == param.Float && v.Float == math.Trunc(v.Float) && math.Abs(v.Float) <= 1<<53:
		return param.IntValue(int64(v.Float))
	case len(v.Keys) == 1 && v.Keys[0] == "plugin":
		return v.Items[0]
	case v.Kind == param.Table:
		out := param.Value{Kind: param.Table, Keys: slices.Sorted(slices.Values(v.Keys))}
		for _, key := range out.Keys {
			out.Items = append(out.Items, canonical(v.Get(key)))
		}
		return out
	case v.Kind == param.List:
		out := param.Value{Kind: param.List}
		for _, item := range v.Items {
			out.Items = append(out.Items, canonical(item))
		}
		return out
	}
	return v
}

// unlocated cuts each file's path in a value down to its last element, which is alike on every machine.
func unlocated(v param.Value) param.Value {
	if filepath.IsAbs(v.Text) {
		v.Text = filepath.Base(v.Text)
	} else if v.Kind == param.Table {
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = unlocated(item)
		}
	}
	return v
}

// slug keeps what is safe in a file's name on every system.
func slug(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return r != '.' && !param.IsName(string(r))
	}), "-")
}
