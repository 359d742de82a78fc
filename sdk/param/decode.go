package param

import "reflect"

// Decode fills a struct from a value that has been resolved against its schema.
func Decode[P any](resolved Value) P {
	var p P
	decode(reflect.ValueOf(&p).Elem(), resolved)
	return p
}

// Defaults returns a struct with every default filled in. It is handy in tests.
func Defaults[P any]() P {
	return Decode[P](new(Resolver).Table(SchemaOf[P](), Value{}, ""))
}

func decode(out reflect.Value, v Value) {
	if out.Kind() == reflect.Slice {
		out.Set(reflect.MakeSlice(out.Type(), len(v.Items), len(v.Items)))
		for i, item := range v.Items {
			decode(out.Index(i), item)
		}
		return
	}
	switch typeOf(out.Type()) {
	case TypeBool:
		out.SetBool(v.Bool)
	case TypeInt:
		out.SetInt(v.Int)
	case TypeFloat:
		x, _ := v.Number()
		out.SetFloat(x)
	case TypeText, TypePath, TypeColumn:
		out.SetString(v.Text)
	case TypeAny:
		out.Set(reflect.ValueOf(v))
	case TypePlugin:
		out.Set(reflect.ValueOf(PluginOf(v)))
	case TypeTable:
		for _, field := range settable(out.Type()) {
			decode(out.FieldByIndex(field.Index), v.Get(field.Name))
		}
	}
}

// PluginOf splits { plugin = "name", … }, or a bare "name", into the name and the parameters.
func PluginOf(v Value) Plugin {
	if v.Kind == Text {
		return Plugin{Name: v.Text, Params: Value{Kind: Table, Where: v.Where}}
	}
	return Plugin{Name: v.Get("plugin").Text, Params: v.With(Value{}, "plugin")}
}

// Value joins a plugin's name and parameters into one table, with the name first.
func (p Plugin) Value() Value {
	return Value{
		Kind: Table, Where: p.Params.Where,
		Keys:  append([]string{"plugin"}, p.Params.Keys...),
		Items: append([]Value{TextValue(p.Name)}, p.Params.Items...),
	}
}
