// Package reference describes plugins and scenario keys from their schemas: as text for the terminal,
// as Markdown for the manual, and as a JSON Schema for editors.
package reference

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// A Table is a header and rows of plain text.
type Table [][]string

// Tables describes a plugin's parameters, measures and values. A table with no rows is left out.
func Tables(info sdk.Info) []Table {
	measures := Table{{"Measure", "Kind", "Unit", "Meaning"}}
	for _, m := range info.Measures {
		measures = append(measures, []string{m.Name, string(m.Kind), m.Unit, m.Help})
	}
	values := Table{{"Value", "Of", "Unit", "Meaning"}}
	for _, v := range info.Values {
		of := "a run"
		if v.Pooled {
			of = "replicates"
		}
		values = append(values, []string{v.Name, of, v.Unit, v.Help})
	}
	var tables []Table
	for _, t := range []Table{Parameters(info.Params), measures, values} {
		if len(t) > 1 {
			tables = append(tables, t)
		}
	}
	return tables
}

// Parameters describes a schema, with the fields of its tables under dotted names.
func Parameters(s param.Schema) Table {
	return append(Table{{"Key", "Default", "Allowed", "Meaning"}}, rows(s, "", param.Value{})...)
}

func rows(s param.Schema, prefix string, defaults param.Value) Table {
	var t Table
	for _, f := range s {
		if given := defaults.Get(f.Name); given.Kind != param.Absent {
			f.Default = given
		}
		if f.Type == param.TypeTable {
			t = append(t, rows(f.Fields, prefix+f.Name+".", f.Default)...)
			continue
		}
		value := ""
		if f.Required {
			value = "required"
		} else if f.Default.Kind != param.Absent {
			value = f.Default.String()
		}
		t = append(t, []string{prefix + f.Name, value, allowed(f), meaning(f)})
	}
	return t
}

func allowed(f param.Field) string {
	number := func(x *float64) string { return strconv.FormatFloat(*x, 'g', 8, 64) }
	text := string(f.Type)
	switch {
	case len(f.Choices) > 0:
		text = strings.Join(f.Choices, ", ")
	case f.Min != nil && f.Max != nil:
		text += fmt.Sprintf(", %s to %s", number(f.Min), number(f.Max))
	case f.Min != nil:
		text += ", from " + number(f.Min)
	case f.Above != nil:
		text += ", above " + number(f.Above)
	}
	if f.Max != nil && f.Min == nil {
		text += ", up to " + number(f.Max)
	}
	if f.List {
		text = "list of " + text
	}
	return text
}

func meaning(f param.Field) string {
	var notes []string
	if f.Unit != "" {
		notes = append(notes, f.Unit)
	}
	if f.Source != "" {
		notes = append(notes, f.Source)
	}
	if f.Live {
		notes = append(notes, "live")
	}
	if f.Inherit {
		notes = append(notes, "inherited")
	}
	if len(notes) == 0 {
		return f.Help
	}
	return f.Help + " (" + strings.Join(notes, "; ") + ")"
}

// Interfaces lists a plugin's optional interfaces.
func Interfaces(info sdk.Info) string {
	names := make([]string, len(info.Interfaces))
	for i, name := range info.Interfaces {
		names[i] = string(name)
	}
	return strings.Join(names, ", ")
}
