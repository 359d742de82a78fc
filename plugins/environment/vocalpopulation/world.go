package vocalpopulation

import (
	"slices"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/work"
)

type body struct {
	Island int
	BornAt int64 // the step
	Spoken int
}

// A World is one or more islands of speakers. A step is one vocalisation.
type World struct {
	Params
	tract   tract.Tract
	roster  *agent.Roster
	workers *work.Pool
	bodies  *agent.Column[body]
	planes  []*space.Plane // by island
	totals  struct{ Hearings, Migrations int64 }

	// These last for a step at most.
	members  []agent.Slot
	speaker  agent.Slot
	said     []float32                             // the speaker's view of its vocalisation
	babbling map[agent.Slot][][]tract.Articulation // the targets of each newborn's vocalisations
	targets  []tract.Articulation
}

var (
	_ sdk.Picker               = (*World)(nil)
	_ sdk.Observer             = (*World)(nil)
	_ sdk.Advancer             = (*World)(nil)
	_ sdk.Exporter             = (*World)(nil)
	_ sdk.Scener               = (*World)(nil)
	_ sdk.Reconfigurer[Params] = (*World)(nil)
	_ state.Keeper             = (*World)(nil)
)

// New returns an empty world.
func New(s sdk.Setup, p Params) (*World, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if p.Islands > max(s.Founders(), 1) {
		return nil, param.Invalid("islands", "%d islands need an agent each, but there are only %d", p.Islands, s.Founders())
	}
	w := &World{Params: p, tract: tract.DeBoer{}, roster: s.Roster, workers: s.Workers, bodies: agent.NewColumn[body](s.Roster)}
	if p.Tract == "linear" {
		r := s.Key.Named("tract").Stream()
		w.tract = tract.NewLinear(&r)
	}
	for range p.Islands {
		plane, err := space.NewPlane(s.Roster, 1, 1, space.Torus, 0)
		if err != nil {
			return nil, err
		}
		w.planes = append(w.planes, plane)
	}
	w.said = make([]float32, p.samples(p.MaxTargets)*w.sampleWidth())
	w.babbling = map[agent.Slot][][]tract.Articulation{}
	return w, nil
}

// Enter puts each newcomer on the emptiest island, so that a newborn takes the place of the dead.
func (w *World) Enter(b sdk.Batch) error {
	counts := make([]int, w.Islands)
	for s := range w.roster.Living(agent.All) {
		if w.plane(s).Has(s) {
			counts[w.bodies.At(s).Island]++
		}
	}
	for _, s := range b.All() {
		r, island := b.Rand(s), slices.Index(counts, slices.Min(counts))
		*w.bodies.At(s) = body{Island: island, BornAt: b.Step}
		w.plane(s).Place(s, w.plane(s).RandomPoint(&r))
		counts[island]++
	}
	return nil
}

// plane returns the island that an agent is on.
func (w *World) plane(s agent.Slot) *space.Plane { return w.planes[w.bodies.At(s).Island] }

// Pick implements sdk.Picker.
func (w *World) Pick(t sdk.Tick, stage int) ([]agent.Slot, error) {
	if stage == hear {
		return w.audience(), nil
	}
	w.members = w.roster.Adults(w.members[:0], agent.All)
	switch {
	case stage == babble && w.Babbles == 0:
		return nil, nil
	case stage != speak:
		return slices.DeleteFunc(w.members, func(s agent.Slot) bool { return w.bodies.At(s).BornAt != t.Step-1 }), nil
	case len(w.members) == 0:
		w.speaker = agent.None
		return nil, nil
	}
	r := t.Key.Stream()
	w.speaker = w.members[r.IntN(len(w.members))]
	return append(w.members[:0], w.speaker), nil
}

// audience returns the speaker, and then its nearest neighbours on its island.
func (w *World) audience() []agent.Slot {
	if w.speaker == agent.None {
		return nil
	}
	w.members = append(w.members[:0], w.speaker)
	for _, near := range w.plane(w.speaker).Nearest(w.speaker, w.Hearers) {
		w.members = append(w.members, near.Slot)
	}
	return w.members
}

// Advance lets everyone wander, and perhaps two migrate.
func (w *World) Advance(t sdk.Tick) error {
	r := t.Key.Stream()
	w.members = w.roster.Adults(w.members[:0], agent.All)
	for _, s := range w.members {
		w.plane(s).Move(s, space.Vec{X: r.Uniform(-w.Wander, w.Wander), Y: r.Uniform(-w.Wander, w.Wander)})
	}
	if len(w.members) > 0 && r.Chance(w.Migration) {
		w.migrate(&r)
	}
	return nil
}

// migrate exchanges two agents, so that islands keep their sizes.
func (w *World) migrate(r *rng.Stream) {
	a := w.members[r.IntN(len(w.members))]
	home := w.bodies.At(a).Island
	if abroad := slices.DeleteFunc(w.members, func(s agent.Slot) bool { return w.bodies.At(s).Island == home }); len(abroad) > 0 {
		b := abroad[r.IntN(len(abroad))]
		w.settle(a, w.bodies.At(b).Island)
		w.settle(b, home)
	}
}

// settle moves an agent to the same position on another island.
func (w *World) settle(s agent.Slot, island int) {
	at := w.plane(s).Where(s)
	w.plane(s).Remove(s)
	w.bodies.At(s).Island = island
	w.plane(s).Place(s, at)
	w.totals.Migrations++
}

// Reconfigure implements sdk.Reconfigurer.
func (w *World) Reconfigure(_ sdk.Tick, p Params) error {
	w.Params = p
	return nil
}

// State implements state.Keeper.
func (w *World) State(a *state.Archive) {
	a.Keep(w.bodies)
	state.Value(a, &w.totals)
	for _, plane := range w.planes {
		a.Keep(plane)
	}
}
