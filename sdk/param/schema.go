// Package param turns a tagged struct into a schema, from which come validation, help and docs.
//
//	type Params struct {
//		Width   int     `default:"100" min:"3" unit:"cells" source:"paper" help:"Width of the torus."`
//		Density float64 `default:"0.8" min:"0" max:"1" live:"true" help:"Share of cells with food."`
//	}
//
// A field is a bool, an integer, a float, a string, a [Path], a [Column], a [Plugin], a struct, or a
// slice of one of those. An embedded struct's fields count as the outer one's. The tags:
//
//	name      the key, if not the field's name in snake case
//	help      one sentence
//	default   the value when the key is left out, else the zero value. A list is "1,2,3", a struct
//	          "food=5,birth=0.2", a Plugin its name
//	required  "true" if the key cannot be left out
//	min, max  inclusive bounds; above is an exclusive lower bound
//	choices   the allowed strings, separated by commas
//	unit      the unit, for docs and reports
//	source    where the default comes from, such as "paper" or "ours"
//	live      "true" if the value can change in mid-run; the plugin must then have Reconfigure
//	inherit   "true" for an environment's setting that shapes what agents sense or what their actions
//	          mean. Saved agents carry it, and a trial environment takes it from its subject
//	role      of a Plugin field: the role that the named plugin must have. An analysis's "environment"
//	          is its apparatus, which the host tries on its subjects before the run. A Path tagged
//	          "brain" holds saved agents, who are then the subjects
//
// This package imports no other package of Biotope.
package param

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A Path names a file or folder that must exist, or is empty. The host makes it absolute,
// reading it relative to the scenario.
type Path string

// A Column names one of the environment's per-agent measures, or is empty.
type Column string

// A Plugin names another plugin, with its parameters: { plugin = "mini-world", max_steps = 50 }.
type Plugin struct {
	Name   string `json:"name"`
	Params Value  `json:"params"`
}

// Type is the type of a field.
type Type string

// The types of field. A field of the Go type Value has TypeAny, and is passed on unchecked.
const (
	TypeBool   Type = "bool"
	TypeInt    Type = "int"
	TypeFloat  Type = "float"
	TypeText   Type = "text"
	TypePath   Type = "path"
	TypeColumn Type = "column"
	TypePlugin Type = "plugin"
	TypeTable  Type = "table"
	TypeAny    Type = "any"
)

// A Field describes one parameter, as its tags do.
type Field struct {
	Name     string   `json:"name"`
	Type     Type     `json:"type"`
	List     bool     `json:"list,omitempty"`
	Help     string   `json:"help,omitempty"`
	Default  Value    `json:"default,omitzero"`
	Required bool     `json:"required,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	Above    *float64 `json:"above,omitempty"`
	Choices  []string `json:"choices,omitempty"`
	Unit     string   `json:"unit,omitempty"`
	Source   string   `json:"source,omitempty"`
	Live     bool     `json:"live,omitempty"`
	Inherit  bool     `json:"inherit,omitempty"`
	Role     string   `json:"role,omitempty"`
	Fields   Schema   `json:"fields,omitempty"` // of a table
}

// A Schema describes a plugin's parameters. It can cross a process boundary as JSON.
type Schema []Field

// Find returns the field at a path of keys, and whether there is one.
func (s Schema) Find(path ...string) (Field, bool) {
	for _, f := range s {
		switch {
		case len(path) == 0 || f.Name != path[0]:
		case len(path) == 1:
			return f, true
		default:
			return f.Fields.Find(path[1:]...)
		}
	}
	return Field{}, false
}

// Names returns the keys.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// SchemaOf returns the schema of a struct. It panics on a field or a tag that it cannot read.
func SchemaOf[P any]() Schema { return schemaOf(reflect.TypeFor[P]()) }

func schemaOf(t reflect.Type) Schema {
	var s Schema
	for _, field := range settable(t) {
		s = append(s, fieldOf(field))
	}
	return s
}

// settables caches settable by type, as a sweep decodes one struct many times.
var settables sync.Map

// settable lists the fields of a struct that are parameters, each with its key for a Name.
func settable(t reflect.Type) []reflect.StructField {
	if fields, ok := settables.Load(t); ok {
		return fields.([]reflect.StructField)
	}
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() && !field.Anonymous {
			field.Name = NameOf(field)
			fields = append(fields, field)
		}
	}
	settables.Store(t, fields)
	return fields
}

func fieldOf(field reflect.StructField) Field {
	tag, t := field.Tag.Get, field.Type
	f := Field{
		Name: field.Name, Help: tag("help"), Unit: tag("unit"), Source: tag("source"), Role: tag("role"),
		Required: tag("required") == "true", Live: tag("live") == "true", Inherit: tag("inherit") == "true",
	}
	if f.List = t.Kind() == reflect.Slice; f.List {
		t = t.Elem()
	}
	if f.Type = typeOf(t); f.Type == TypeTable {
		f.Fields = schemaOf(t)
	}
	f.Min, f.Max, f.Above = f.bound(tag("min")), f.bound(tag("max")), f.bound(tag("above"))
	if choices := tag("choices"); choices != "" {
		f.Choices = strings.Split(choices, ",")
	}
	if !f.Required {
		f.Default = f.parse(tag("default"))
	}
	return f
}

func typeOf(t reflect.Type) Type {
	switch t {
	case reflect.TypeFor[Path]():
		return TypePath
	case reflect.TypeFor[Column]():
		return TypeColumn
	case reflect.TypeFor[Plugin]():
		return TypePlugin
	case reflect.TypeFor[Value]():
		return TypeAny
	}
	switch t.Kind() {
	case reflect.Bool:
		return TypeBool
	case reflect.Int, reflect.Int64:
		return TypeInt
	case reflect.Float32, reflect.Float64:
		return TypeFloat
	case reflect.String:
		return TypeText
	case reflect.Struct:
		return TypeTable
	default:
		panic(fmt.Sprintf("a parameter cannot be a %s; use bool, int, int64, float32, float64, string or a struct", t))
	}
}

func (f Field) bound(text string) *float64 {
	if text == "" {
		return nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("parameter %s: %q in its tag is not a number", f.Name, text))
	}
	return &x
}

// parse reads a default.
func (f Field) parse(text string) Value {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	if f.List {
		f.List = false
		list := Value{Kind: List}
		for _, part := range parts {
			list.Items = append(list.Items, f.parse(part))
		}
		return list
	}
	switch f.Type {
	case TypeBool:
		return Value{Kind: Bool, Bool: text == "true"}
	case TypeInt, TypeFloat:
		x := 0.0
		if given := f.bound(text); given != nil {
			x = *given
		}
		if f.Type == TypeInt {
			return IntValue(int64(x))
		}
		return FloatValue(x)
	case TypeTable:
		table := Value{Kind: Table}
		for _, part := range parts {
			key, value, _ := strings.Cut(part, "=")
			inner, ok := f.Fields.Find(key)
			if !ok {
				panic(fmt.Sprintf("parameter %s: its default names %q, which it does not have", f.Name, key))
			}
			table = table.With(inner.parse(value), key)
		}
		return table
	case TypeAny:
		return Value{}
	case TypePlugin:
		if text == "" {
			return Value{}
		}
	}
	return TextValue(text)
}

// NameOf returns the name tag of a struct's field, or else its name in snake case:
// MaxHidden is max_hidden, and AgentID is agent_id.
func NameOf(field reflect.StructField) string {
	if name := field.Tag.Get("name"); name != "" {
		return name
	}
	var name []rune
	letters := []rune(field.Name)
	for i, r := range letters {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(letters[i-1]) || (i+1 < len(letters) && unicode.IsLower(letters[i+1])))
		if startsWord {
			name = append(name, '_')
		}
		name = append(name, unicode.ToLower(r))
	}
	return string(name)
}
