package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Limits on the size of a scenario.
const (
	maxEntries = 1000 // groups, analyses or tables
	maxAgents  = 1_000_000_000
)

// A resolver builds one scenario.
type resolver struct {
	param.Resolver
	src Source
	sc  *Scenario
	// blind is set once a plugin could not be found. Its measures are then unknown, so that a name
	// which matches nothing may still be right.
	blind bool
}

func newResolver(catalog Catalog, src Source) *resolver {
	r := &resolver{src: src, sc: &Scenario{Catalog: catalog}}
	r.Refer = r.refer
	return r
}

// Resolve checks a source and fills in its defaults. The error is a param.Problems with all its faults.
func Resolve(src Source, catalog Catalog) (*Scenario, error) {
	r := newResolver(catalog, src)
	sc := r.sc
	sc.Resolved = r.Table(Keys.Document, src.Tree, "")
	doc := param.Decode[document](sc.Resolved)
	sc.Settings, sc.Sweep = doc.Settings, doc.Sweep

	names, groups := r.entries(doc.Agents, "agents")
	for i, name := range names {
		groups[i] = r.group(name, groups[i])
	}
	r.environment(doc.Environment)
	r.listMeasures()
	for i, name := range names {
		r.evolution(groups[i].Get("evolution"), []agent.Group{agent.Group(i)}, "agents", name, "evolution")
	}
	r.evolution(doc.Evolution, nil, "evolution")
	names, analyses := r.entries(doc.Analysis, "analysis")
	for i, name := range names {
		r.analysis(name, analyses[i])
	}
	r.records(doc.Record)
	each(r, "stop", doc.Stop, r.stop)
	each(r, "change", doc.Change, r.change)
	each(r, "expect", doc.Expect, r.expect)
	r.orderChanges()

	if len(r.Problems) > 0 {
		r.pointToTop()
		slices.SortStableFunc(r.Problems, func(a, b param.Problem) int { return lineNumber(a) - lineNumber(b) })
		return nil, r.Problems
	}
	// A default [record] takes the place that a written one has.
	sc.Resolved = fill(param.Value{Where: sc.Resolved.Where}, sc.Resolved, Keys.Document.Names())
	return sc, nil
}

// pointToTop rewords the complaints about keys that were written below a table, and so fell into it.
func (r *resolver) pointToTop() {
	for _, key := range []string{"title", "description", "seed", "steps", "replicates", "paired", "schedule"} {
		unknown := fmt.Sprintf("unknown key %q; ", key)
		for i, p := range r.Problems {
			if strings.HasPrefix(p.Message, unknown) && !strings.HasSuffix(p.Message, "?") {
				r.Problems[i].Message = unknown + "it belongs at the top of the scenario, above the first [table]"
			}
		}
	}
}

func lineNumber(p param.Problem) int {
	line, _ := strconv.Atoi(p.Where[strings.LastIndexByte(p.Where, ':')+1:])
	return line
}

// each checks the entries of a list of tables, and leaves an empty list out of the resolved tree.
func each[T any](r *resolver, key string, entries []T, check func(entry T, v param.Value, path string)) {
	for i, entry := range entries {
		check(entry, r.sc.Resolved.Get(key).Items[i], fmt.Sprintf("%s[%d]", key, i+1))
	}
	if len(entries) == 0 {
		r.keep(param.Value{}, key)
	}
}

// keep writes a value into the resolved tree.
func (r *resolver) keep(v param.Value, keys ...string) {
	r.sc.Resolved = r.sc.Resolved.With(v, keys...)
}

// entries returns the tables of a table such as [agents], whose keys are the user's own names.
func (r *resolver) entries(v param.Value, path string) (names []string, tables []param.Value) {
	if (v.Kind != param.Table && v.Kind != param.Absent) || len(v.Keys) > maxEntries {
		r.Complain(v, path, "write a table [%s.NAME] for each, and at most %d", path, maxEntries)
		return nil, nil
	}
	for i, name := range v.Keys {
		switch item := v.Items[i]; {
		case item.Kind != param.Table:
			r.Complain(item, path, "%q is not a table; its keys go under [%s.NAME]", name, path)
		case !param.IsName(name) || len(name) > 64:
			r.Complain(item, path, "%.80q cannot be a name; use up to 64 ASCII letters, digits, - and _", name)
		case slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }):
			r.Complain(item, path, "%q differs from another name only by case, which some disks ignore", name)
		default:
			names, tables = append(names, name), append(tables, item)
		}
	}
	return names, tables
}

func (r *resolver) group(name string, v param.Value) param.Value {
	path := "agents." + name
	g := Group{Name: name}
	if from := v.Get("from"); from.Text != "" {
		var err error
		g.From = r.src.Absolute(from)
		if g.Saved, err = population.Load(g.From); err == nil {
			v = r.startFrom(g.Saved, v, path)
		} else if !r.src.Begun || !errors.Is(err, fs.ErrNotExist) {
			r.Complain(from, path+".from", "%v", err)
			v = v.With(param.Value{}, "from").With(param.IntValue(0), "count")
		}
	}
	v = r.Table(Keys.Group, v, path)
	r.keep(v, "agents", name)
	g.Count = int(v.Get("count").Int)
	if brain := v.Get("brain"); brain.Kind != param.Absent {
		g.Brain, _ = r.use(brain, sdk.RoleBrain, nil, "agents", name, "brain")
	}
	r.sc.Groups = append(r.sc.Groups, g)
	total := 0
	for _, g := range r.sc.Groups {
		total += g.Count
	}
	if total > maxAgents && g.Count <= maxAgents {
		r.Complain(v, path, "a world may start with at most %d agents", maxAgents)
	}
	return v
}

// startFrom fills a group's unstated count and brain from a saved population.
func (r *resolver) startFrom(saved *population.File, v param.Value, path string) param.Value {
	if v.Get("count").Kind == param.Absent {
		v = v.With(param.IntValue(int64(len(saved.Agents))), "count")
	} else if count, _ := v.Get("count").Number(); count > 0 && len(saved.Agents) == 0 {
		r.Complain(v.Get("from"), path+".from", "the saved population has no agents")
	}
	brain := param.PluginOf(v.Get("brain"))
	brain.Name, brain.Params.Where = cmp.Or(brain.Name, saved.Brain.Name), cmp.Or(brain.Params.Where, v.Where)
	if !SamePlugin(brain.Name, saved.Brain.Name) {
		r.Complain(brain.Params, path+".brain", "the saved agents have the brain %q, not %q", saved.Brain.Name, brain.Name)
		return v
	}
	brain.Params = fill(brain.Params, saved.Brain.Params, saved.Brain.Params.Keys)
	return v.With(brain.Value(), "brain")
}

// fill gives a table those of the keys that it lacks and another has.
func fill(table, from param.Value, keys []string) param.Value {
	for _, key := range keys {
		if table.Get(key).Kind == param.Absent {
			table = table.With(from.Get(key), key)
		}
	}
	return table
}

func (r *resolver) environment(v param.Value) {
	if v.Kind == param.Absent {
		if len(r.sc.Groups) > 0 {
			r.blind = true
			r.Complain(r.sc.Resolved, "", `agents need an environment; add [environment] with plugin = "NAME"`)
		}
		return
	}
	ref := param.PluginOf(v)
	if plugin, err := r.sc.Catalog.Find(ref.Name); err == nil {
		stated := ref.Params
		for _, g := range r.sc.Groups {
			if g.Saved != nil {
				ref.Params = r.inherit(ref.Params, stated, g, inherited(plugin.Params))
			}
		}
		v = ref.Value()
	}
	r.sc.Environment, _ = r.use(v, sdk.RoleEnvironment, nil, "environment")
}

// inherit gives an environment the senses that a saved group evolved with, unless others are stated.
func (r *resolver) inherit(params, stated param.Value, g Group, keys []string) param.Value {
	params = fill(params, g.Saved.Senses, keys)
	for _, key := range keys {
		own := g.Saved.Senses.Get(key)
		if stated.Get(key).Kind == param.Absent && own.Kind != param.Absent && own.String() != params.Get(key).String() {
			r.Complain(stated, "environment."+key, "the saved groups evolved with both %s and %s; state which to use", params.Get(key), own)
		}
	}
	return params
}

// evolution adds a group's own evolution, or, given no groups, the table [evolution].
func (r *resolver) evolution(v param.Value, groups []agent.Group, keys ...string) {
	if v.Kind == param.Absent {
		return
	}
	var hostKeys param.Schema
	if groups == nil {
		hostKeys = Keys.Evolution
	}
	use, host := r.use(v, sdk.RoleEvolution, hostKeys, keys...)
	if use == nil {
		return
	}
	for _, name := range host.Get("groups").Items {
		if g := r.findGroup(name, use.Path+".groups"); g != agent.All {
			groups = append(groups, g)
		}
	}
	if len(groups) == 0 {
		for g := range r.sc.Groups {
			groups = append(groups, agent.Group(g))
		}
	}
	slices.Sort(groups)
	e := Evolution{Use: *use, Groups: slices.Compact(groups)}
	for _, other := range r.sc.Evolutions {
		if slices.Contains(e.Groups, other.Groups[0]) {
			r.Complain(v, use.Path, "the group %q has an evolution of its own; leave out one of the two", r.sc.GroupName(other.Groups[0]))
		}
	}
	if i := slices.IndexFunc(use.Plugin.Params, func(f param.Field) bool { return f.Type == param.TypeColumn }); i >= 0 {
		e.Fitness = r.sc.Column(use.Params.Get(use.Plugin.Params[i].Name).Text)
	}
	r.sc.Evolutions = append(r.sc.Evolutions, e)
	r.addMeasures(*use, use.Path, agent.All)
}

func (r *resolver) analysis(name string, v param.Value) {
	if v.Get("plugin").Kind == param.Absent {
		v = param.Plugin{Name: name, Params: v}.Value()
	}
	if slices.Contains([]string{"environment", "agents", "evolution", "runs"}, strings.ToLower(name)) {
		r.Complain(v, "analysis."+name, "that name is taken by the host's own values; choose another")
	}
	use, host := r.use(v, sdk.RoleAnalysis, Keys.Analysis, "analysis", name)
	if use == nil {
		return
	}
	keys := param.Decode[analysisKeys](host)
	group := r.findGroup(host.Get("group"), use.Path+".group")
	r.sc.Analyses = append(r.sc.Analyses, Analysis{Use: *use, Name: name, Group: group, Every: keys.Every, At: keys.At})
}

// findGroup returns the named group, or agent.All for no name or a wrong one.
func (r *resolver) findGroup(name param.Value, path string) agent.Group {
	var names []string
	for _, g := range r.sc.Groups {
		names = append(names, g.Name)
	}
	i := slices.Index(names, name.Text)
	if i < 0 && name.Text != "" {
		r.Complain(name, path, "%s", param.Unknown("group", name.Text, names))
	}
	return agent.Group(i)
}
