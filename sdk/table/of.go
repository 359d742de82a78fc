package table

import (
	"fmt"
	"reflect"

	"github.com/biotope/biotope/sdk/param"
)

// Of makes a table from a slice of structs. Each exported field is a column, named in snake case;
// it must be a number, a bool or a string.
func Of[Row any](name, title string, rows []Row) Table {
	t := Table{Name: name, Title: title}
	all := reflect.ValueOf(rows)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		c := Column{Name: param.NameOf(field), Kind: kindOf(field)}
		for i := range rows {
			c.add(all.Index(i).FieldByIndex(field.Index))
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

func kindOf(field reflect.StructField) Kind {
	switch v := reflect.Zero(field.Type); {
	case v.CanFloat():
		return Real
	case v.CanInt() || v.CanUint():
		return Integer
	case v.Kind() == reflect.Bool:
		return Boolean
	case v.Kind() == reflect.String:
		return Text
	}
	panic(fmt.Sprintf("table.Of: field %s is a %s; use a number, a bool or a string", field.Name, field.Type))
}

func (c *Column) add(v reflect.Value) {
	x := 0.0
	switch {
	case c.Kind == Text:
		c.Texts = append(c.Texts, v.String())
		return
	case v.CanFloat():
		x = v.Float()
	case v.CanInt():
		x = float64(v.Int())
	case v.CanUint():
		x = float64(v.Uint())
	case v.Bool():
		x = 1
	}
	c.Numbers = append(c.Numbers, x)
}
