package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// methods are the facts of a resolved scenario that methods.html sets out in the order of the ODD protocol.
type methods struct {
	Seed, Steps, Replicates int64
	Paired, StepsVary       bool
	Pooled                  bool // the scenario is of several runs
	Designs                 bool // a file sets some parameters, and only it says which
	Schedule                string
	Parent                  string
	Entities                []entity
	Stages                  []stage
	Submodels               []submodel
	Variables               []variable
	Sweep, Stops, Records   []string
	Inputs, Changes         []string
	Citations               []string

	swept []string // paths
}

type entity struct {
	Name, Brain, Saved string
	Count              int64
	CountVaries        bool
}

type stage struct {
	sdk.Stage
	Members      string
	Senses, Does []string
}

type submodel struct {
	record.Plugin
	Parameters []parameter
}

type parameter struct {
	param.Field
	Value   string
	Changed bool // from the default, which is what Source is about
}

type variable struct {
	sdk.MeasureInfo
	Owner string
}

var schedules = map[string]string{
	"random":       "one at a time, in a fresh random order, each seeing what those before it did",
	"fixed":        "one at a time, from the oldest to the youngest, each seeing what those before it did",
	"simultaneous": "all on the same view of the world, and their actions are carried out in a fresh random order",
	"by-group":     "group after group, in a fresh random order within each",
}

func describe(f *record.Findings) methods {
	sc := f.Scenario
	m := methods{
		Seed: sc.Get("seed").Int, Steps: sc.Get("steps").Int, Replicates: sc.Get("replicates").Int, Paired: sc.Get("paired").Bool,
		Schedule: schedules[sc.Get("schedule").Text], Parent: sc.Get("from").Text,
		Sweep: settings(sc.Get("sweep")), Changes: describeChanges(f.Changes),
		Designs: sc.Get("sweep", "designs").Text != "", swept: sweptPaths(sc.Get("sweep")),
	}
	m.StepsVary, m.Pooled = m.varies("steps"), m.Replicates > 1 || len(m.Sweep) > 0
	if sc.Get("schedule").Text == "simultaneous" && !slices.ContainsFunc(f.Stages, sdk.Stage.HasPorts) {
		m.Schedule = schedules["random"] // nobody observes, and the environment takes its agents in turn
	}
	for i, name := range sc.Get("agents").Keys {
		group := sc.Get("agents").Items[i]
		m.Entities = append(m.Entities, entity{
			name, group.Get("brain", "plugin").Text, group.Get("from").Text, group.Get("count").Int, m.varies("agents." + name + ".count"),
		})
	}
	for _, s := range f.Stages {
		m.Stages = append(m.Stages, stage{s, members(s, f.Groups), ports(s.Observations), ports(s.Actions)})
	}
	for _, stop := range sc.Get("stop").Items {
		m.Stops = append(m.Stops, strings.Join(settings(stop), ", "))
	}
	for i, name := range sc.Get("record").Keys {
		if every := sc.Get("record").Items[i].Get("every").Int; every > 0 {
			name += fmt.Sprintf(" (every %d steps)", every)
		}
		m.Records = append(m.Records, name)
	}
	for _, p := range f.Plugins {
		m.addPlugin(p, sc)
	}
	return m
}

// sweptPaths lists the keys of a sweep, with those of its zips and its hypercube.
func sweptPaths(sweep param.Value) []string {
	paths := slices.Concat(sweep.Keys, sweep.Get("hypercube").Keys, sweep.Get("zip").Keys)
	if sweep.Get("zip").Kind != param.Table {
		for _, zip := range sweep.Get("zip").Items {
			paths = append(paths, zip.Keys...)
		}
	}
	return paths
}

// varies reports whether the sweep sets a path, or a table that holds it.
func (m *methods) varies(path string) bool {
	return slices.ContainsFunc(m.swept, func(swept string) bool { return strings.HasPrefix(path+".", swept+".") })
}

func (m *methods) addPlugin(p record.Plugin, sc param.Value) {
	s := submodel{p, parameters(p.Info.Params, sc.Get(strings.Split(p.Path, ".")...), "")}
	for i, each := range s.Parameters {
		path := p.Path + "." + each.Name
		if m.varies(path) {
			s.Parameters[i].Value, s.Parameters[i].Changed = "varied", true
		} else if each.Type == param.TypePath && each.Value != `""` {
			m.Inputs = append(m.Inputs, path+" = "+each.Value)
		}
	}
	m.Submodels = append(m.Submodels, s)
	for _, measure := range p.Info.Measures {
		if measure.Kind == sdk.KindPerAgent {
			m.Variables = append(m.Variables, variable{measure, p.Path})
		}
	}
	for _, citation := range p.Info.Citations {
		if !slices.ContainsFunc(m.Citations, func(other string) bool { return letters(other) == letters(citation) }) {
			m.Citations = append(m.Citations, citation)
		}
	}
}

// letters drops punctuation, in which two plugins' citations of one work may differ.
func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsPunct), "")
}

// parameters lists the values of a schema's fields, with those of tables under dotted names.
func parameters(schema param.Schema, values param.Value, prefix string) (list []parameter) {
	for _, f := range schema {
		v, standard := values.Get(f.Name), f.Default
		f.Name = prefix + f.Name
		if f.Type == param.TypeTable && !f.List {
			inner := slices.Clone(f.Fields)
			for i := range inner {
				if given := standard.Get(inner[i].Name); given.Kind != param.Absent {
					inner[i].Default = given
				}
			}
			list = append(list, parameters(inner, v, f.Name+".")...)
		} else if v.Kind != param.Absent {
			list = append(list, parameter{f, v.String(), f.Type != param.TypePlugin && v.String() != standard.String()})
		}
	}
	return list
}

// settings lists a table's keys as "key = value", leaving out empty text and an unset time limit.
func settings(v param.Value) (list []string) {
	for i, key := range v.Keys {
		if text := v.Items[i].String(); text != `""` && (key != "seconds" || v.Items[i].Float > 0) {
			list = append(list, key+" = "+text)
		}
	}
	return list
}

func members(s sdk.Stage, groups []sdk.Group) string {
	var names []string
	for _, g := range s.Groups {
		if g >= 0 && int(g) < len(groups) {
			names = append(names, groups[g].Name)
		}
	}
	who := "all agents"
	if len(names) > 0 {
		who = strings.Join(names, ", ")
	}
	if s.Picked {
		return "those whom the environment picks from " + who
	}
	return who
}

func ports(ps sdk.Ports) (list []string) {
	for _, p := range ps {
		text := p.Name + " (one number"
		if p.Size() != 1 {
			text = fmt.Sprintf("%s (%d numbers", p.Name, p.Size())
		}
		if p.Min > -sdk.Unbounded && p.Max < sdk.Unbounded {
			text += fmt.Sprintf(" from %g to %g", p.Min, p.Max)
		}
		if p.Encoding != "" {
			text += ", " + p.Encoding
		}
		list = append(list, text+")")
	}
	return list
}
