package experiment

import (
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// depth orders factors so that a plugin is chosen before its parameters are set.
func (f Factor) depth() int {
	if f.keys[len(f.keys)-1] == "plugin" {
		return 2*len(f.keys) - 1
	}
	return 2 * len(f.keys)
}

// checkPath refuses what Resolve would take for a new entry, and what makes no sense to sweep.
func (r *reader) checkPath(path string, v param.Value) {
	keys, tree := scenario.SplitPath(path), r.Base.Resolved
	switch missing := scenario.MissingEntry(tree, keys); {
	case keys[0] == "seed":
		r.Complain(v, "sweep", "seed cannot be swept; replicates = N makes N runs, each with its own seed")
	case slices.Contains([]string{"replicates", "paired", "sweep", "expect"}, keys[0]) || path == "output.format":
		r.Complain(v, "sweep", "%s is about the whole experiment, and cannot be swept", path)
	case missing != "":
		r.Complain(v, "sweep", "%s names nothing: %s", path, missing)
	case len(keys) > 1 && slices.Contains([]string{"agents", "analysis", "record"}, keys[0]) && tree.Get(keys[:2]...).Kind == param.Absent:
		r.Complain(v, "sweep", "%.100s names nothing: %s", path, param.Unknown("entry of ["+keys[0]+"]", keys[1], tree.Get(keys[0]).Keys))
	case len(keys) > 32:
		r.Complain(v, "sweep", "%.100s… names nothing", path)
	case slices.ContainsFunc(r.Factors, func(f Factor) bool { return f.Path == path }):
		r.Complain(v, "sweep", "%s is swept twice; keep one", path)
	case r.src.Tree.Get(keys...).Where == scenario.CommandLine && v.Where != scenario.CommandLine && r.src.Tree.Get(keys...).Kind != param.Table:
		r.Complain(v, "sweep", `%s is swept, so --set would do nothing; write --set 'sweep."%[1]s"=[VALUE, …]'`, path)
	}
}

// field describes the parameter at a path, as far as the base scenario knows it.
func (r *reader) field(keys []string) param.Field {
	if _, within := scenario.Entry(keys); within && keys[2] == "set" && len(keys) > 3 {
		keys = strings.Split(keys[3], ".")
	} else if within {
		f, _ := scenario.Keys.Document.Find(keys[0], keys[2])
		return f
	}
	path := strings.Join(keys, ".")
	for _, u := range r.Base.Uses() {
		if rest, mine := strings.CutPrefix(path, u.Path+"."); mine {
			if f, ok := u.Plugin.Params.Find(strings.Split(rest, ".")...); ok {
				return f
			}
		}
	}
	schema, rest := scenario.Keys.Document, keys
	if named, ok := map[string]param.Schema{
		"agents": scenario.Keys.Group, "analysis": scenario.Keys.Analysis, "record": scenario.Keys.Record,
	}[keys[0]]; ok && len(keys) > 2 {
		schema, rest = named, keys[2:]
	}
	f, known := schema.Find(rest...)
	if !known && r.Base.Resolved.Get(keys...).Kind == param.Int {
		f.Type = param.TypeInt // a parameter of a plugin within another's
	}
	return f
}

// reopen takes out of a resolved tree what saved agents filled in, where the sweep names other ones.
func (r *reader) reopen(tree param.Value) param.Value {
	for _, f := range r.Factors {
		if len(f.keys) != 3 || f.keys[0] != "agents" || f.keys[2] != "from" || r.Base.Environment == nil {
			continue
		}
		paths := [][]string{{"agents", f.keys[1], "count"}, {"agents", f.keys[1], "brain"}}
		for _, key := range scenario.Senses(r.Base.Environment.Plugin, r.Base.Environment.Params).Keys {
			paths = append(paths, []string{"environment", key})
		}
		for _, keys := range paths {
			tree = tree.With(r.src.Tree.Get(keys...), keys...)
		}
	}
	return tree
}
