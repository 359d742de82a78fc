package param

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Resolver checks values against schemas and fills in defaults, gathering every problem.
type Resolver struct {
	Problems Problems
	// Refer, if set, checks and rewrites the values that refer to something outside the schema:
	// paths, columns and plugins.
	Refer func(f Field, v Value, path string) Value
}

// Complain adds a problem with the value v, found at path.
func (r *Resolver) Complain(v Value, path, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{v.Where, path, fmt.Sprintf(format, args...)})
}

// Table returns v with every key of the schema, in the schema's order.
func (r *Resolver) Table(s Schema, v Value, path string) Value {
	if v.Kind != Table && v.Kind != Absent {
		r.Complain(v, path, "%s is not a table; write { key = value }", brief(v))
		v = Value{Where: v.Where}
	}
	for i, key := range v.Keys {
		if _, ok := s.Find(key); !ok {
			r.Complain(v.Items[i], path, "%s", Unknown("key", key, s.Names()))
		}
	}
	out := Value{Kind: Table, Where: v.Where}
	for _, f := range s {
		item := v.Get(f.Name)
		if item.Kind == Absent && f.Required {
			r.Complain(v, path, "%q is missing. %s", f.Name, f.Help)
		}
		item.Where = cmp.Or(item.Where, v.Where)
		if item = r.Field(f, item, strings.TrimPrefix(path+"."+f.Name, ".")); item.Kind != Absent {
			out.Keys, out.Items = append(out.Keys, f.Name), append(out.Items, item)
		}
	}
	return out
}

// Field returns v in the field's own type, or the default if v is Absent.
func (r *Resolver) Field(f Field, v Value, path string) Value {
	if where := v.Where; v.Kind == Absent {
		v = f.Default
		v.Where = where
	}
	switch {
	case v.Kind == Absent || (f.Type == TypeAny && !f.List):
		return v
	case f.List:
		return r.list(f, v, path)
	case f.Type == TypePlugin && v.Kind == Table && v.Get("plugin").Kind == Absent:
		v = v.With(f.Default, "plugin") // parameters alone are the default plugin's
	case f.Type == TypeTable:
		for i, key := range f.Default.Keys {
			if v.Kind == Table && v.Get(key).Kind == Absent {
				v = v.With(f.Default.Items[i], key)
			}
		}
		return r.Table(f.Fields, v, path)
	}
	v, complaint := f.check(v)
	if complaint != "" {
		r.Complain(v, path, "%s", complaint)
	} else if r.Refer != nil && (f.Type == TypePath || f.Type == TypeColumn || f.Type == TypePlugin) {
		v = r.Refer(f, v, path)
	}
	return v
}

func (r *Resolver) list(f Field, v Value, path string) Value {
	out := Value{Kind: List, Where: v.Where}
	if v.Kind != List {
		if v.Kind == Table {
			r.Complain(v, path, "this is a list of tables; write [[%s]]", path)
		} else {
			r.Complain(v, path, "%s is not a list; write [%[1]s]", brief(v))
		}
		return out
	}
	f.List, f.Default = false, Value{}
	for i, item := range v.Items {
		item.Where = cmp.Or(item.Where, v.Where)
		out.Items = append(out.Items, r.Field(f, item, fmt.Sprintf("%s[%d]", path, i+1)))
	}
	return out
}

// check converts a scalar to the field's type, or says what is wrong with it.
func (f Field) check(v Value) (Value, string) {
	switch f.Type {
	case TypeBool:
		if v.Kind != Bool {
			return v, brief(v) + " is neither true nor false"
		}
	case TypeInt, TypeFloat:
		return f.checkNumber(v)
	case TypePlugin:
		if v.Kind != Text && v.Get("plugin").Kind != Text {
			return v, `no plugin is named; write plugin = "NAME"`
		}
	default:
		if v.Kind != Text && v.Text == "" {
			return v, brief(v) + " is not text; put it in quotes"
		}
		v = Value{Kind: Text, Text: v.Text, Where: v.Where}
		if len(f.Choices) > 0 && !slices.Contains(f.Choices, v.Text) {
			return v, Unknown("choice", v.Text, f.Choices)
		}
	}
	return v, ""
}

func (f Field) checkNumber(v Value) (Value, string) {
	x, ok := v.Number()
	switch {
	case !ok:
		return v, brief(v) + " is not a number" + numberHint(v.Text)
	case math.IsNaN(x) || math.IsInf(x, 0):
		return v, brief(v) + " is not a finite number"
	case f.Type == TypeInt && x != math.Trunc(x):
		return v, brief(v) + " is not a whole number"
	case f.Min != nil && x < *f.Min:
		return v, brief(v) + " is too small; the least is " + plain(*f.Min)
	case f.Above != nil && x <= *f.Above:
		return v, brief(v) + " is too small; it must be above " + plain(*f.Above)
	case f.Max != nil && x > *f.Max:
		return v, brief(v) + " is too large; the most is " + plain(*f.Max)
	case f.Type == TypeFloat:
		return Value{Kind: Float, Float: x, Where: v.Where}, ""
	case v.Kind == Float && math.Abs(x) > 1<<53:
		return v, brief(v) + " is too large for a whole number"
	case v.Kind == Float:
		v.Int = int64(x)
	}
	return Value{Kind: Int, Int: v.Int, Where: v.Where}, ""
}

func numberHint(text string) string {
	switch _, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); {
	case err != nil:
		return ""
	case strings.Contains(text, ","):
		return "; write a decimal point, not a decimal comma, and _ between thousands"
	}
	return "; leave out the quotes"
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func brief(v Value) string {
	if text := []rune(v.String()); len(text) > 60 {
		return string(text[:60]) + "…"
	}
	return v.String()
}
