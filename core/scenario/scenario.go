// Package scenario turns TOML into a checked, resolved scenario. It knows plugins only through a Catalog.
package scenario

import (
	"errors"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// A Catalog is the plugins that the user has installed.
type Catalog interface {
	// Find returns the named plugin, or ErrNoPlugin.
	Find(name string) (sdk.Plugin, error)
	// All returns every plugin. It may be slow.
	All() []sdk.Plugin
}

// ErrNoPlugin says that a catalog has no plugin of the name asked for.
var ErrNoPlugin = errors.New("no such plugin")

// Linked is a Catalog of plugins that are linked into the program.
type Linked []sdk.Plugin

// Find implements Catalog.
func (l Linked) Find(name string) (sdk.Plugin, error) {
	if i := slices.IndexFunc(l, func(p sdk.Plugin) bool { return p.Name == name }); i >= 0 {
		return l[i], nil
	}
	return sdk.Plugin{}, ErrNoPlugin
}

// All implements Catalog.
func (l Linked) All() []sdk.Plugin { return l }

// A Scenario is ready to build: every name in it is known, and every default is filled in.
type Scenario struct {
	Settings
	Environment *Use // nil if there are no agents
	Groups      []Group
	Evolutions  []Evolution
	Analyses    []Analysis
	Measures    []Measure // every model-level measure
	Columns     []Measure // every per-agent measure
	Records     []Record
	Stops       []Stop
	Changes     []Change // in order of time
	Expects     []Expect
	Sweep       param.Value // as written; core/experiment checks it
	Resolved    param.Value // the whole, which resolves to itself
	Catalog     Catalog
}

// A Use is a plugin with its parameters, at one place in a scenario.
type Use struct {
	Path   string // such as "agents.foragers.brain"
	Plugin sdk.Plugin
	Params param.Value
}

// A Group is agents of one kind.
type Group struct {
	Name  string
	Count int
	Brain *Use             // nil if the environment's rules move them
	From  string           // the file of its founders; empty if they are made from scratch
	Saved *population.File // what that holds; nil also if it is gone, see Source.Begun
}

// An Evolution acts on one group or on several.
type Evolution struct {
	Use
	Groups  []agent.Group
	Fitness *Measure // nil if it reads none
}

// An Analysis is one [analysis.NAME].
type Analysis struct {
	Use
	Name  string
	Group agent.Group
	Every int64
	At    []int64
}

// Periodic reports whether the analysis also runs before the end.
func (a Analysis) Periodic() bool { return a.Every > 0 || len(a.At) > 0 }

// Due reports whether the analysis runs after a step that is not the last.
func (a Analysis) Due(step int64) bool {
	return (a.Every > 0 && step%a.Every == 0) || slices.Contains(a.At, step)
}

// Uses lists every plugin of the world, and then the analyses.
func (s *Scenario) Uses() []Use {
	var uses []Use
	if s.Environment != nil {
		uses = append(uses, *s.Environment)
	}
	for _, g := range s.Groups {
		if g.Brain != nil {
			uses = append(uses, *g.Brain)
		}
	}
	for _, e := range s.Evolutions {
		uses = append(uses, e.Use)
	}
	for _, a := range s.Analyses {
		uses = append(uses, a.Use)
	}
	return uses
}

// GroupName returns the name of a group, or "" for agent.All.
func (s *Scenario) GroupName(g agent.Group) string {
	if g == agent.All {
		return ""
	}
	return s.Groups[g].Name
}

// Blame turns a plugin's refusal of its parameters into problems that point into the scenario.
func (u Use) Blame(err error) param.Problems {
	p, ok := errors.AsType[param.Problem](err)
	if !ok {
		if p.Message = err.Error(); !strings.HasPrefix(p.Message, u.Plugin.Name+" ") {
			p.Message = u.Plugin.Name + ": " + p.Message
		}
	}
	if p.Where = u.Params.Get(strings.Split(p.Path, ".")...).Where; p.Where == "" {
		p.Where = u.Params.Where
	}
	p.Path = strings.TrimSuffix(u.Path+"."+p.Path, ".")
	return param.Problems{p}
}

// hostBytes is what the roster and the schedule hold for each agent.
const hostBytes = 24

// Memory estimates the bytes that one run needs, from its parameters alone.
func (s *Scenario) Memory() float64 {
	return s.MemoryBy(func(u Use, agents int) float64 { return u.Plugin.Memory(u.Params, agents) })
}

// MemoryBy is Memory, given each plugin's estimate for the agents that it serves.
func (s *Scenario) MemoryBy(estimate func(u Use, agents int) float64) float64 {
	agents, bytes := 0, 0.0
	for _, g := range s.Groups {
		agents += g.Count
		if g.Brain != nil {
			bytes += estimate(*g.Brain, g.Count)
		}
	}
	for _, u := range s.Uses() {
		if u.Plugin.Role != sdk.RoleBrain {
			bytes += estimate(u, agents)
		}
	}
	return bytes + hostBytes*float64(agents)
}
