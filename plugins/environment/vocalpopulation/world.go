package vocalpopulation

import (
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

type body struct {
	X, Y   float64
	Island int
	BornAt int64 // the step
	Spoken int
}

// A World is one or more islands of speakers. A step is one vocalisation.
type World struct {
	Params
	tract  tract.Tract
	roster *agent.Roster
	bodies *agent.Column[body]
	totals struct{ Hearings, Migrations int64 }

	// These last for a step at most.
	members  []agent.Slot
	near     []neighbour
	speaker  agent.Slot
	said     []float32                             // the speaker's view of its vocalisation
	babbling map[agent.Slot][][]tract.Articulation // the targets of each newborn's vocalisations
	targets  []tract.Articulation
}

type neighbour struct {
	slot   agent.Slot
	square float64 // of the distance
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
	w := &World{Params: p, tract: tract.DeBoer{}, roster: s.Roster, bodies: agent.NewColumn[body](s.Roster)}
	if p.Tract == "linear" {
		r := s.Key.Named("tract").Stream()
		w.tract = tract.NewLinear(&r)
	}
	w.said = make([]float32, p.samples(p.MaxTargets)*w.sampleWidth())
	w.babbling = map[agent.Slot][][]tract.Articulation{}
	return w, nil
}

// Enter puts each newcomer on the emptiest island, so that a newborn takes the place of the dead.
func (w *World) Enter(b sdk.Batch) error {
	const nowhere = -1
	for _, s := range b.All() {
		w.bodies.At(s).Island = nowhere
	}
	counts := make([]int, w.Islands)
	for s := range w.roster.Living(agent.All) {
		// Founders of later batches are on the roster already, but have no place yet.
		if at := w.bodies.At(s); at.Island != nowhere && *at != (body{}) {
			counts[at.Island]++
		}
	}
	for _, s := range b.All() {
		r, island := b.Rand(s), slices.Index(counts, slices.Min(counts))
		*w.bodies.At(s) = body{X: r.Float64(), Y: r.Float64(), Island: island, BornAt: b.Step}
		counts[island]++
	}
	return nil
}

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
	from, near := w.bodies.At(w.speaker), w.near[:0]
	for s := range w.roster.Living(agent.All) {
		to := w.bodies.At(s)
		if s == w.speaker || to.Island != from.Island {
			continue
		}
		dx, dy := around(to.X-from.X), around(to.Y-from.Y)
		square, place := float64(dx*dx)+float64(dy*dy), len(near)
		for place > 0 && square < near[place-1].square {
			place--
		}
		near = slices.Insert(near, place, neighbour{s, square})
		near = near[:min(len(near), w.Hearers)]
	}
	w.near, w.members = near, append(w.members[:0], w.speaker)
	for _, n := range near {
		w.members = append(w.members, n.slot)
	}
	return w.members
}

// around returns the shorter way round a circle of length 1.
func around(d float64) float64 { return min(math.Abs(d), 1-math.Abs(d)) }

// Advance lets everyone wander, and perhaps two migrate.
func (w *World) Advance(t sdk.Tick) error {
	r := t.Key.Stream()
	w.members = w.roster.Adults(w.members[:0], agent.All)
	for _, s := range w.members {
		at := w.bodies.At(s)
		x, y := at.X+r.Uniform(-w.Wander, w.Wander), at.Y+r.Uniform(-w.Wander, w.Wander)
		at.X, at.Y = x-math.Floor(x), y-math.Floor(y)
	}
	if len(w.members) > 0 && r.Chance(w.Migration) {
		w.migrate(&r)
	}
	return nil
}

// migrate exchanges two agents, so that islands keep their sizes.
func (w *World) migrate(r *rng.Stream) {
	a := w.bodies.At(w.members[r.IntN(len(w.members))])
	abroad := slices.DeleteFunc(w.members, func(s agent.Slot) bool { return w.bodies.At(s).Island == a.Island })
	if len(abroad) > 0 {
		b := w.bodies.At(abroad[r.IntN(len(abroad))])
		a.Island, b.Island = b.Island, a.Island
		w.totals.Migrations += 2
	}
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
}
