package scenario

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// A Change sets one parameter before the step At, or ramps it evenly from its value at At to
// To at Until.
type Change struct {
	At, Until int64  // equal if there is no ramp
	Owner     string // the path of the plugin
	Keys      []string
	To        param.Value
}

// Path returns the parameter's dotted path.
func (c Change) Path() string { return c.Owner + "." + strings.Join(c.Keys, ".") }

// Changing reports whether any parameter may differ between a step and the one before.
func (s *Scenario) Changing(step int64) bool {
	return slices.ContainsFunc(s.Changes, func(c Change) bool { return c.At <= step && step <= c.Until })
}

// ParamsAt returns a plugin's parameters during a step.
func (s *Scenario) ParamsAt(u Use, step int64) param.Value {
	var latest []Change // of each parameter, with its value at the step
	for _, c := range s.Changes {
		if step < c.At {
			break
		} else if c.Owner != u.Path {
			continue
		}
		i := 0
		for i < len(latest) && !slices.Equal(latest[i].Keys, c.Keys) {
			i++
		}
		if i == len(latest) {
			latest = append(latest, Change{To: u.Params.Get(c.Keys...)})
		}
		if step < c.Until {
			from, _ := latest[i].To.Number()
			to, _ := c.To.Number()
			x := from + float64((to-from)*(float64(step-c.At)/float64(c.Until-c.At)))
			c.To.Float, c.To.Int = x, int64(math.Round(x))
		}
		latest[i] = c
	}
	params := u.Params
	for _, c := range latest {
		params = params.With(c.To, c.Keys...)
	}
	return params
}

func (r *resolver) change(keys changeKeys, v param.Value, path string) {
	if keys.Until != 0 && keys.Until <= keys.At {
		r.Complain(v.Get("until"), path+".until", "a ramp must end after it starts, at %d", keys.At)
	}
	if keys.Set.Kind != param.Absent && len(keys.Set.Keys) == 0 {
		r.Complain(keys.Set, path+".set", `write the new values as { "environment.NAME" = VALUE }`)
	}
	for i, key := range keys.Set.Keys {
		r.set(Change{At: keys.At, Until: max(keys.At, keys.Until)}, key, keys.Set.Items[i], path+".set")
	}
}

func (r *resolver) set(c Change, name string, v param.Value, path string) {
	if v.Kind == param.Table {
		for i, key := range v.Keys {
			r.set(c, name+"."+key, v.Items[i], path)
		}
		return
	}
	var live []string
	for _, u := range r.sc.Uses() {
		live = append(live, LivePaths(u)...)
	}
	for _, u := range r.sc.Uses() {
		rest, mine := strings.CutPrefix(name, u.Path+".")
		f, found := u.Plugin.Params.Find(strings.Split(rest, ".")...)
		switch {
		case !mine || !found:
			continue
		case !slices.Contains(live, name):
			r.Complain(v, path, "%s cannot change in mid-run; those of %s that can: %s", name, u.Plugin.Name, cmp.Or(strings.Join(LivePaths(u), ", "), "none"))
		case c.Until > c.At && (f.List || (f.Type != param.TypeInt && f.Type != param.TypeFloat)):
			r.Complain(v, path, "%s is not a number, so it cannot ramp; leave out until", name)
		default:
			c.Owner, c.Keys, c.To = u.Path, strings.Split(rest, "."), r.Field(f, v, name)
			r.sc.Changes = append(r.sc.Changes, c)
		}
		return
	}
	if !r.blind {
		r.Complain(v, path, "%s", param.Unknown("changeable parameter", name, live))
	}
}

// LivePaths returns the dotted paths of a plugin's parameters that can change in mid-run.
func LivePaths(u Use) []string {
	if !u.Plugin.Has(sdk.CanReconfigure) {
		return nil
	}
	return livePaths(u.Plugin.Params, u.Path, false)
}

func livePaths(s param.Schema, prefix string, live bool) []string {
	var paths []string
	for _, f := range s {
		if f.Type == param.TypeTable && !f.List {
			paths = append(paths, livePaths(f.Fields, prefix+"."+f.Name, live || f.Live)...)
		} else if live || f.Live {
			paths = append(paths, prefix+"."+f.Name)
		}
	}
	return paths
}

// orderChanges sorts the changes, and refuses two that set one parameter at once.
func (r *resolver) orderChanges() {
	slices.SortStableFunc(r.sc.Changes, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	last := map[string]Change{}
	for _, c := range r.sc.Changes {
		// One ramp may start where another ends.
		if before, ok := last[c.Path()]; ok && (c.At < before.Until || c.Until == before.Until) {
			r.Complain(c.To, c.Path(), "two changes set it at step %d; move one", c.At)
		}
		last[c.Path()] = c
	}
}

// Differences lists where a tree of settings departs from an older one, as changes at a step.
func Differences(owner string, old, now param.Value, step int64) []Change {
	var changes []Change
	for i, key := range now.Keys {
		if item := now.Items[i]; item.Kind == param.Table {
			for _, c := range Differences(owner, old.Get(key), item, step) {
				c.Keys = append([]string{key}, c.Keys...)
				changes = append(changes, c)
			}
		} else if item.String() != old.Get(key).String() {
			changes = append(changes, Change{At: step, Until: step, Owner: owner, Keys: []string{key}, To: item})
		}
	}
	return changes
}
