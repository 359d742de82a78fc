package reference

import (
	"encoding/json"
	"slices"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// A node is a JSON Schema of draft 7, which is what TOML editors read.
type node struct {
	Schema      string           `json:"$schema,omitempty"`
	Ref         string           `json:"$ref,omitempty"`
	Description string           `json:"description,omitempty"`
	Type        string           `json:"type,omitempty"`
	Default     param.Value      `json:"default,omitzero"`
	Enum        []string         `json:"enum,omitempty"`
	Minimum     *float64         `json:"minimum,omitempty"`
	Maximum     *float64         `json:"maximum,omitempty"`
	Above       *float64         `json:"exclusiveMinimum,omitempty"`
	Items       *node            `json:"items,omitempty"`
	Properties  map[string]*node `json:"properties,omitempty"`
	Additional  *node            `json:"additionalProperties,omitempty"`
	Required    []string         `json:"required,omitempty"`
	AllOf       []*node          `json:"allOf,omitempty"`
	If          *node            `json:"if,omitempty"`
	Then        *node            `json:"then,omitempty"`
	Else        *node            `json:"else,omitempty"`
	Definitions map[string]*node `json:"definitions,omitempty"`

	nothing bool // the schema `false`
}

func (n *node) MarshalJSON() ([]byte, error) {
	type plain node
	if n.nothing {
		return []byte("false"), nil
	}
	return json.Marshal((*plain)(n))
}

func ref(role sdk.Role) *node { return &node{Ref: "#/definitions/" + string(role)} }

// JSONSchema describes the scenarios that can be written with some plugins.
func JSONSchema(plugins []sdk.Plugin) ([]byte, error) {
	root := object(scenario.Keys.Document)
	root.Schema, root.Description = "http://json-schema.org/draft-07/schema#", "A Biotope scenario."
	root.Definitions = map[string]*node{}
	for _, role := range sdk.Roles {
		var host param.Schema
		if role == sdk.RoleAnalysis {
			host = scenario.Keys.Analysis
		}
		root.Definitions[string(role)] = choice(plugins, role, host)
	}
	group := object(scenario.Keys.Group)
	group.Required = nil // a saved population gives the count
	group.Properties["brain"], group.Properties["evolution"] = ref(sdk.RoleBrain), ref(sdk.RoleEvolution)

	// An analysis that names no plugin is the plugin of its own name.
	analyses := &node{Type: "object", Properties: map[string]*node{}, Additional: ref(sdk.RoleAnalysis)}
	for _, p := range plugins {
		if p.Role == sdk.RoleAnalysis {
			analyses.Properties[p.Name] = &node{
				Description: p.Summary, If: &node{Required: []string{"plugin"}},
				Then: ref(sdk.RoleAnalysis), Else: object(slices.Concat(scenario.Keys.Analysis, p.Params)),
			}
		}
	}
	root.Properties["environment"] = ref(sdk.RoleEnvironment)
	root.Properties["agents"] = &node{Type: "object", Additional: group}
	root.Properties["evolution"] = choice(plugins, sdk.RoleEvolution, scenario.Keys.Evolution)
	root.Properties["analysis"] = analyses
	root.Properties["record"] = &node{Type: "object", Additional: object(scenario.Keys.Record)}
	return json.MarshalIndent(root, "", " ")
}

// choice is a plugin of a role: its bare name, or a table whose other keys depend on "plugin".
func choice(plugins []sdk.Plugin, role sdk.Role, host param.Schema) *node {
	name := &node{Type: "string", Description: "The name of the " + string(role) + " plugin."}
	table := &node{Type: "object", Required: []string{"plugin"}, Properties: map[string]*node{"plugin": name}}
	for _, p := range plugins {
		if p.Role != role {
			continue
		}
		name.Enum = append(name.Enum, p.Name)
		keys := object(slices.Concat(host, p.Params))
		keys.Properties["plugin"] = &node{Description: p.Summary}
		named := &node{Required: []string{"plugin"}, Properties: map[string]*node{"plugin": {Enum: []string{p.Name}}}}
		table.AllOf = append(table.AllOf, &node{If: named, Then: keys})
	}
	return &node{If: &node{Type: "string"}, Then: name, Else: table}
}

func object(s param.Schema) *node {
	n := &node{Type: "object", Properties: map[string]*node{}, Additional: &node{nothing: true}}
	for _, f := range s {
		if n.Properties[f.Name] = field(f); f.Required {
			n.Required = append(n.Required, f.Name)
		}
	}
	return n
}

func field(f param.Field) *node {
	n := &node{Enum: f.Choices, Minimum: f.Min, Maximum: f.Max, Above: f.Above}
	switch f.Type {
	case param.TypeBool:
		n.Type = "boolean"
	case param.TypeInt:
		n.Type = "integer"
	case param.TypeFloat:
		n.Type = "number"
	case param.TypeText, param.TypePath, param.TypeColumn:
		n.Type = "string"
	case param.TypeTable:
		n = object(f.Fields)
	case param.TypePlugin:
		if slices.Contains(sdk.Roles, sdk.Role(f.Role)) {
			n.AllOf = []*node{ref(sdk.Role(f.Role))}
		}
	}
	if f.List {
		n = &node{Type: "array", Items: n}
	}
	n.Description, n.Default = meaning(f), f.Default
	return n
}
