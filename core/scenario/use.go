package scenario

import (
	"cmp"
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// use resolves { plugin = "NAME", … } and keeps it in the resolved tree. The table may also hold
// keys that are the host's, which come back apart. The Use is nil if there is no such plugin.
func (r *resolver) use(v param.Value, role sdk.Role, hostKeys param.Schema, keys ...string) (*Use, param.Value) {
	at := strings.Join(keys, ".")
	plugin, ok := r.find(v, role, at)
	if !ok {
		r.blind = true
		return nil, param.Value{}
	}
	all := r.Table(slices.Concat(hostKeys, plugin.Params), param.PluginOf(v).Params, at)
	r.keep(param.Plugin{Name: plugin.Name, Params: all}.Value(), keys...)
	params := all
	for _, key := range hostKeys.Names() {
		params = params.With(param.Value{}, key)
	}
	return &Use{Path: at, Plugin: plugin, Params: params}, all
}

// find looks up the plugin that v names. An empty role allows any.
func (r *resolver) find(v param.Value, role sdk.Role, at string) (sdk.Plugin, bool) {
	name := param.PluginOf(v).Name
	v.Where = cmp.Or(v.Get("plugin").Where, v.Where)
	if name == "" {
		r.Complain(v, at, `no plugin is named; write plugin = "NAME"`)
		return sdk.Plugin{}, false
	}
	plugin, err := r.sc.Catalog.Find(name)
	switch {
	case errors.Is(err, ErrNoPlugin):
		var known []string
		for _, p := range r.sc.Catalog.All() {
			if role == "" || p.Role == role {
				known = append(known, p.Name)
			}
		}
		complaint := param.Unknown(strings.TrimSpace(string(role)+" plugin"), name, known)
		if !strings.HasSuffix(complaint, "?") {
			complaint += "; for a plugin of your own, add --plugin-dir FOLDER"
		}
		r.Complain(v, at, "%s", complaint)
	case err != nil:
		r.Complain(v, at, "%v", err)
	case role != "" && plugin.Role != role:
		r.Complain(v, at, "%q has the role %s, not %s", name, plugin.Role, role)
	default:
		return plugin, true
	}
	return sdk.Plugin{}, false
}

// startingPoint matches the keys that are read only when a run starts.
var startingPoint = regexp.MustCompile(`^(agents\.[^.]+\.)?from$`)

// refer checks a parameter that points outside its own table.
func (r *resolver) refer(f param.Field, v param.Value, at string) param.Value {
	switch {
	case f.Type == param.TypePlugin:
		return r.nested(v, sdk.Role(f.Role), at)
	case v.Text == "":
	case f.Type == param.TypePath:
		v.Text = r.src.Absolute(v)
		spent := r.src.Begun && startingPoint.MatchString(at)
		if _, err := os.Stat(v.Text); err != nil && !spent {
			hint := " (a path starts from the scenario's folder)"
			if v.Where == CommandLine {
				hint = ""
			}
			r.Complain(v, at, "cannot find %s: %v%s", v.Text, errors.Unwrap(err), hint)
		}
	case !r.blind && r.sc.Column(v.Text) == nil:
		var known []string
		for _, c := range r.sc.Columns {
			known = append(known, strings.TrimPrefix(c.Name, "environment."))
		}
		r.Complain(v, at, "%s", param.Unknown("per-agent measure", v.Text, known))
	}
	return v
}

// nested resolves a plugin that is another's parameter. Inherited keys that it does not state stay
// out, as they come from each subject.
func (r *resolver) nested(v param.Value, role sdk.Role, at string) param.Value {
	plugin, ok := r.find(v, role, at)
	if !ok {
		return v
	}
	stated := param.PluginOf(v).Params
	params := r.Table(plugin.Params, stated, at)
	for _, key := range inherited(plugin.Params) {
		if stated.Get(key).Kind == param.Absent {
			params = params.With(param.Value{}, key)
		}
	}
	return param.Plugin{Name: plugin.Name, Params: params}.Value()
}

func inherited(s param.Schema) []string {
	return slices.DeleteFunc(slices.Clone(s), func(f param.Field) bool { return !f.Inherit }).Names()
}

// Senses returns those of an environment's parameters that its agents carry with them.
func Senses(environment sdk.Plugin, params param.Value) param.Value {
	return fill(param.Value{Kind: param.Table}, params, inherited(environment.Params))
}

// SamePlugin reports whether two names are of one plugin, linked in or served as PREFIX/NAME.
func SamePlugin(a, b string) bool { return path.Base(a) == path.Base(b) }

// ForTrials returns the scenario of a world in which copies of a subject meet an apparatus.
func (s *Scenario) ForTrials(apparatus param.Plugin, subject sdk.Subject) (*Scenario, error) {
	r := newResolver(s.Catalog, Source{})
	if plugin, err := s.Catalog.Find(apparatus.Name); err == nil {
		apparatus.Params = fill(apparatus.Params, subject.Senses, inherited(plugin.Params))
	}
	r.sc.Seed, r.sc.Schedule = s.Seed, "simultaneous"
	r.sc.Environment, _ = r.use(apparatus.Value(), sdk.RoleEnvironment, nil, "apparatus")
	brain, _ := r.use(subject.Brain.Value(), sdk.RoleBrain, nil, "subject")
	r.sc.Groups = []Group{{Name: subject.Group, Brain: brain}}
	if len(r.Problems) > 0 {
		return nil, r.Problems
	}
	return r.sc, nil
}

// Adopt resolves stored parameters for the plugin, which may have gained keys since.
func (u Use) Adopt(stored param.Value) (param.Value, error) {
	var r param.Resolver
	params := r.Table(u.Plugin.Params, stored, u.Path)
	if len(r.Problems) > 0 {
		return params, r.Problems
	}
	return params, nil
}
