package sdk

import (
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/work"
)

// Role is the part that a plugin plays.
type Role string

// The four roles.
const (
	RoleEnvironment Role = "environment"
	RoleBrain       Role = "brain"
	RoleEvolution   Role = "evolution"
	RoleAnalysis    Role = "analysis"
)

// Roles lists the roles, in the order in which a step calls them.
var Roles = []Role{RoleEnvironment, RoleBrain, RoleEvolution, RoleAnalysis}

// About is what an author says of a plugin.
type About struct {
	Name      string   `json:"name"`
	Summary   string   `json:"summary"` // one sentence
	Version   string   `json:"version,omitempty"`
	Citations []string `json:"citations,omitempty"`
	// StateVersion is raised whenever saved state changes its form. A checkpoint with another is refused.
	StateVersion int `json:"state_version"`
	// Stateless says that nothing carries over from step to step, so that a run can resume although
	// the plugin is no state.Keeper.
	Stateless bool        `json:"stateless,omitempty"`
	Values    []ValueInfo `json:"values,omitempty"` // of an analysis
	// NeedsProbe says that an analysis records or lesions units, so that a scenario whose brains have
	// no Probe is refused before it runs.
	NeedsProbe bool `json:"needs_probe,omitempty"`
	// Bits lets the host use the plugin as a BitObserver or a BitThinker. The methods alone do not, since
	// a plugin that embeds another has them too, and its own Observe or Think must not be passed over.
	Bits bool `json:"bits,omitempty"`
}

// Info is all that the host knows of a plugin without building it. It can cross a process boundary as JSON.
type Info struct {
	About
	Role       Role          `json:"role"`
	Params     param.Schema  `json:"params"`
	Measures   []MeasureInfo `json:"measures,omitempty"`
	Interfaces []Interface   `json:"interfaces,omitempty"`
	// Program and Hash identify the executable or source of a plugin in another process. The host sets them.
	Program string `json:"program,omitempty"`
	Hash    string `json:"hash,omitempty"`
}

// Has reports whether the plugin has an optional interface.
func (i Info) Has(optional Interface) bool { return slices.Contains(i.Interfaces, optional) }

// A Plugin is a factory of instances. Make one with the function for its role.
type Plugin struct {
	Info
	// Build and Memory take parameters that have been resolved against Info.Params.
	Build  func(s Setup, params param.Value) (*Instance, error)
	Memory func(params param.Value, agents int) float64
}

// Setup is what a constructor is given. No agent has entered yet. Constructors also run when a
// scenario is only validated, so they should be quick.
type Setup struct {
	Key     rng.Key // the instance's own randomness, such as for a landscape
	Roster  *agent.Roster
	Groups  []Group // by agent.Group
	Stages  []Stage // for a brain: the environment's, by Batch.Stage; those that its group sits out have no ports
	Workers *work.Pool
}

// A Group is one of the scenario's groups of agents.
type Group struct {
	Name     string `json:"name"`
	Count    int    `json:"count"` // of founders
	HasBrain bool   `json:"has_brain"`
}

// Group returns the index of the named group, and whether there is one.
func (s Setup) Group(name string) (agent.Group, bool) {
	i := slices.IndexFunc(s.Groups, func(g Group) bool { return g.Name == name })
	return agent.Group(i), i >= 0
}

// Founders returns the number of agents at the start.
func (s Setup) Founders() int {
	n := 0
	for _, g := range s.Groups {
		n += g.Count
	}
	return n
}

// NewEnvironment makes a plugin from a constructor, whose second argument is a parameter struct.
func NewEnvironment[P any, T Environment](about About, build func(Setup, P) (T, error), measures ...Measure[T]) Plugin {
	return newPlugin(RoleEnvironment, about, build, measures)
}

// NewBrain makes a plugin from a constructor, whose second argument is a parameter struct.
func NewBrain[P any, T Brain](about About, build func(Setup, P) (T, error), measures ...Measure[T]) Plugin {
	return newPlugin(RoleBrain, about, build, measures)
}

// NewEvolution makes a plugin from a constructor, whose second argument is a parameter struct.
func NewEvolution[P any, T Evolution](about About, build func(Setup, P) (T, error), measures ...Measure[T]) Plugin {
	return newPlugin(RoleEvolution, about, build, measures)
}

// NewAnalysis makes a plugin from a constructor, whose second argument is a parameter struct.
func NewAnalysis[P any, T Analysis](about About, build func(Setup, P) (T, error)) Plugin {
	return newPlugin(RoleAnalysis, about, build, nil)
}

func newPlugin[P, T any](role Role, about About, build func(Setup, P) (T, error), measures []Measure[T]) Plugin {
	var zero T
	info := Info{About: about, Role: role, Params: param.SchemaOf[P](), Interfaces: instanceOf[P](zero, measures).interfaces()}
	for _, m := range measures {
		info.Measures = append(info.Measures, m.info)
	}
	return Plugin{
		Info: info,
		Build: func(s Setup, params param.Value) (*Instance, error) {
			built, err := build(s, param.Decode[P](params))
			if err != nil {
				return nil, err
			}
			in := instanceOf[P](built, measures)
			if about.Bits {
				in.BitObserver, in.BitThinker = as[BitObserver](built), as[BitThinker](built)
			}
			return in, nil
		},
		Memory: func(params param.Value, agents int) float64 {
			if sizer := as[Sizer](param.Decode[P](params)); sizer != nil {
				return sizer.Memory(agents)
			}
			return 0
		},
	}
}
