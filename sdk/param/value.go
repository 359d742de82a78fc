package param

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value.
const (
	Absent Kind = iota
	Bool
	Int
	Float
	Text
	List
	Table
)

// A Value is a setting as a scenario holds it: a scalar, a list, or a table whose keys keep their
// order. Treat it as immutable. Its JSON form is the natural one.
type Value struct {
	Kind  Kind
	Bool  bool
	Int   int64
	Float float64
	Text  string   // also of a number or a bool that may stand for text, as on a command line
	Keys  []string // of a table
	Items []Value  // of a list, or of a table by key
	Where string   // where it was written, such as "foraging.toml:14"
}

// TextValue returns the Value of a string.
func TextValue(s string) Value { return Value{Kind: Text, Text: s} }

// IntValue returns the Value of an integer.
func IntValue(n int64) Value { return Value{Kind: Int, Int: n} }

// FloatValue returns the Value of a real number.
func FloatValue(x float64) Value { return Value{Kind: Float, Float: x} }

// Number returns an Int or a Float as a float64, and whether it is either.
func (v Value) Number() (float64, bool) {
	if v.Kind == Int {
		return float64(v.Int), true
	}
	return v.Float, v.Kind == Float
}

// Get returns the value at a path of keys, which is Absent if there is none.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		i := slices.Index(v.Keys, key)
		if i < 0 {
			return Value{}
		}
		v = v.Items[i]
	}
	return v
}

// With returns a copy of a table that has item at a path of keys, making tables on the way.
// An Absent item removes the key.
func (v Value) With(item Value, path ...string) Value {
	if len(path) == 0 {
		return item
	}
	item = v.Get(path[0]).With(item, path[1:]...)
	out := Value{Kind: Table, Where: v.Where}
	if v.Kind == Table {
		out.Keys, out.Items = slices.Clone(v.Keys), slices.Clone(v.Items)
	} else {
		out.Where = item.Where
	}
	switch i := slices.Index(out.Keys, path[0]); {
	case i >= 0 && item.Kind == Absent:
		out.Keys, out.Items = slices.Delete(out.Keys, i, i+1), slices.Delete(out.Items, i, i+1)
	case i >= 0:
		out.Items[i] = item
	case item.Kind != Absent:
		out.Keys, out.Items = append(out.Keys, path[0]), append(out.Items, item)
	}
	return out
}

// String returns the value as inline TOML. Two resolved values are equal if their strings are.
func (v Value) String() string { return v.format(QuoteKey, " = ", "{ ", " }") }

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v.format(quote, ":", "{", "}")), nil }

func (v Value) format(key func(string) string, equals, open, shut string) string {
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		if parts[i] = item.format(key, equals, open, shut); v.Kind == Table {
			parts[i] = key(v.Keys[i]) + equals + parts[i]
		}
	}
	switch v.Kind {
	case Bool:
		return strconv.FormatBool(v.Bool)
	case Int:
		return strconv.FormatInt(v.Int, 10)
	case Float:
		return formatFloat(v.Float)
	case Text:
		return quote(v.Text)
	case List:
		return "[" + strings.Join(parts, ", ") + "]"
	case Table:
		return open + strings.Join(parts, ", ") + shut
	default:
		return "null"
	}
}

// formatFloat keeps a point or an exponent, so that the number reads back as a Float.
func formatFloat(x float64) string {
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(text, ".eNI") {
		text += ".0"
	}
	return text
}

// quote gives a string that JSON and TOML both read.
func quote(s string) string {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	_ = e.Encode(s) // a string always encodes
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\x7f", `\u007f`)
}

// QuoteKey returns a key as TOML writes it: bare if it can be.
func QuoteKey(key string) string {
	if IsName(key) {
		return key
	}
	return quote(key)
}

// IsName reports whether s is made of ASCII letters, digits, '-' and '_', and so is safe in a
// dotted path and as a file's name.
func IsName(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == ""
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(text []byte) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return v.read(d)
}

func (v *Value) read(d *json.Decoder) error {
	token, err := d.Token()
	*v = Value{}
	switch t := token.(type) {
	case bool:
		*v = Value{Kind: Bool, Bool: t}
	case string:
		*v = TextValue(t)
	case json.Number:
		if n, err := t.Int64(); err == nil {
			*v = IntValue(n)
			return nil
		}
		v.Kind = Float
		v.Float, err = t.Float64()
	case json.Delim:
		return v.readItems(d, t == '{')
	}
	return err
}

func (v *Value) readItems(d *json.Decoder, keyed bool) error {
	if v.Kind = List; keyed {
		v.Kind = Table
	}
	for d.More() {
		var key, item Value
		var err error
		if keyed {
			err = key.read(d)
			v.Keys = append(v.Keys, key.Text)
		}
		if err := errors.Join(err, item.read(d)); err != nil {
			return err
		}
		v.Items = append(v.Items, item)
	}
	_, err := d.Token()
	return err
}
