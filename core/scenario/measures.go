package scenario

import (
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// A Measure is a number that a run can report, under its full name.
type Measure struct {
	Name  string          `json:"name"`            // such as "environment.fitness.sheep"
	Base  string          `json:"base"`            // shared by its kin in other groups: "environment.fitness"
	Info  sdk.MeasureInfo `json:"info"`            // as declared
	Group agent.Group     `json:"group"`           // whom it is about
	Owner string          `json:"owner,omitempty"` // the path of the plugin that reads it; none for a count
	Index int             `json:"-"`               // into that plugin's Info.Measures
}

// Column returns the per-agent measure of a name, in which "environment." may be left out, or nil.
func (s *Scenario) Column(name string) *Measure {
	i := slices.IndexFunc(s.Columns, func(m Measure) bool { return m.Name == name || m.Name == "environment."+name })
	if i < 0 {
		return nil
	}
	return &s.Columns[i]
}

// Values describes an analysis's headline values in one run, as measures.
func (a Analysis) Values() []Measure {
	var measures []Measure
	for _, v := range a.Plugin.Values {
		if name := a.Name + "." + v.Name; !v.Pooled {
			info := sdk.MeasureInfo{Name: v.Name, Kind: sdk.KindGauge, Unit: v.Unit, Help: v.Help}
			measures = append(measures, Measure{Name: name, Base: name, Info: info, Group: a.Group, Owner: a.Path})
		}
	}
	return measures
}

// listMeasures lists the measures of the environment, the groups and their brains.
func (r *resolver) listMeasures() {
	if r.sc.Environment != nil {
		r.addMeasures(*r.sc.Environment, "environment", agent.All)
	}
	count := sdk.MeasureInfo{Name: "count", Kind: sdk.KindGauge, Unit: "agents", Help: "Living agents."}
	for i, g := range r.sc.Groups {
		prefix := "agents." + g.Name
		r.sc.Measures = append(r.sc.Measures, Measure{Name: prefix + ".count", Base: "agents.count", Info: count, Group: agent.Group(i)})
		if g.Brain != nil {
			r.addMeasures(*g.Brain, prefix, agent.Group(i))
		}
	}
}

func (r *resolver) addMeasures(u Use, prefix string, group agent.Group) {
	for i, info := range u.Plugin.Measures {
		m := Measure{Name: prefix + "." + info.Name, Info: info, Group: group, Owner: u.Path, Index: i}
		if m.Base = m.Name; group != agent.All {
			m.Base = "agents." + info.Name
		}
		if info.Kind == sdk.KindPerAgent {
			r.sc.Columns = append(r.sc.Columns, m)
		}
		if info.Raw {
			continue
		}
		r.sc.Measures = append(r.sc.Measures, m)
		byGroup := info.Kind == sdk.KindPerAgent || info.Kind == sdk.KindPerGroup
		if byGroup && u.Plugin.Role == sdk.RoleEnvironment && len(r.sc.Groups) > 1 {
			for g, named := range r.sc.Groups {
				m.Name, m.Group = m.Base+"."+named.Name, agent.Group(g)
				r.sc.Measures = append(r.sc.Measures, m)
			}
		}
	}
}

// pick returns the measure that v names.
func (r *resolver) pick(from []Measure, what string, v param.Value, path string) Measure {
	var known []string
	for _, m := range from {
		if m.Name == v.Text {
			return m
		}
		known = append(known, m.Name)
	}
	if !r.blind {
		r.Complain(v, path, "%s", param.Unknown(what, v.Text, known))
	}
	return Measure{Group: agent.All}
}

// A Record is one [record.NAME]: a table that grows as the run goes.
type Record struct {
	Name     string
	Every    int64
	Measures []Measure
	PerAgent bool // a row an agent, with Measures as its columns
	Group    agent.Group
}

// Due reports whether a step that is not the last is sampled. It does not depend on the run's length,
// so that an extended run equals a longer one.
func (r Record) Due(step int64) bool {
	every := r.Every
	if every == 0 {
		for every = 1; step > 1000*every; {
			every *= 10
		}
	}
	return step%every == 0
}

func (r *resolver) records(v param.Value) {
	if v.Kind == param.Absent && len(r.sc.Measures) > 0 {
		v = v.With(param.Value{Kind: param.Table}, "measures")
	}
	names, tables := r.entries(v, "record")
	for i, name := range names {
		path := "record." + name
		t := r.Table(Keys.Record, tables[i], path)
		r.keep(t, "record", name)
		rec := Record{Name: name, Every: t.Get("every").Int, Group: r.findGroup(t.Get("group"), path+".group")}
		measures, columns := t.Get("measures").Items, t.Get("columns").Items
		rec.PerAgent = len(columns) > 0
		switch {
		case rec.PerAgent && len(measures) > 0:
			r.Complain(t, path, "a table has either measures or columns; record them in two tables")
		case !rec.PerAgent && rec.Group != agent.All:
			r.Complain(t.Get("group"), path+".group", "a group goes with columns; a measure's name says which group it is about")
		case strings.EqualFold(name, "runs") || slices.ContainsFunc(r.sc.Analyses, func(a Analysis) bool { return strings.EqualFold(a.Name, name) }):
			r.Complain(t, path, "another table has the name %q; choose a new one", name)
		case !rec.PerAgent && len(measures) == 0:
			rec.Measures = r.sc.Measures
		}
		for _, item := range measures {
			r.record(&rec, r.pick(r.sc.Measures, "measure", item, path+".measures"), item, path)
		}
		for _, item := range columns {
			r.record(&rec, r.pick(r.sc.Columns, "per-agent measure", item, path+".columns"), item, path)
		}
		r.sc.Records = append(r.sc.Records, rec)
	}
}

func (r *resolver) record(rec *Record, m Measure, v param.Value, path string) {
	if m.Name != "" && slices.Contains(rec.Measures, m) {
		r.Complain(v, path, "%q is listed twice", m.Name)
	}
	rec.Measures = append(rec.Measures, m)
}
