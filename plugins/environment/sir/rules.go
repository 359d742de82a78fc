package sir

import (
	"errors"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/event"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

// A phase is how far an agent has come. An event is the phase that its agent enters.
type phase uint8

const (
	susceptible phase = iota
	infected
	recovered
	dead
	phases
)

// An Epidemic is agents on a network, one to a node.
type Epidemic struct {
	Params
	key     rng.Key
	roster  *agent.Roster
	network *space.Network
	phase   *agent.Column[phase]
	events  *event.Queue[phase]
	seeds   []bool // by node: whether it is infected at the start
	entered [phases]int
}

// New returns a network with nobody on it.
func New(s sdk.Setup, p Params) (*Epidemic, error) {
	if p.Infected > s.Founders() {
		return nil, param.Invalid("infected", "%d is more than the %d agents", p.Infected, s.Founders())
	}
	graph, err := p.graph(s.Founders(), s.Key.Named("graph"))
	if err != nil {
		return nil, err
	}
	seeds, r := make([]bool, s.Founders()), s.Key.Named("seeds").Stream()
	for node := range p.Infected {
		seeds[node] = true
	}
	rng.Shuffle(&r, seeds)
	return &Epidemic{
		Params: p, key: s.Key.Named("illness"), roster: s.Roster, network: space.NewNetwork(s.Roster, graph), seeds: seeds,
		phase: agent.NewColumn[phase](s.Roster), events: event.NewQueue[phase](s.Roster),
	}, nil
}

// Stages has none: all happens in Advance.
func (e *Epidemic) Stages() []sdk.Stage { return nil }

// Act is never called.
func (e *Epidemic) Act(sdk.Batch, sdk.Rows) error { return nil }

// Enter gives the founders the nodes in order.
func (e *Epidemic) Enter(b sdk.Batch) error {
	for _, s := range b.All() {
		node := e.entered[susceptible]
		if node == len(e.seeds) {
			return errors.New("every node has been given out, so nobody can be born; remove the evolution")
		}
		e.entered[susceptible]++
		if e.network.Place(s, space.Cell(node)); e.seeds[node] {
			e.events.After(0, s, infected)
		}
	}
	if e.entered[susceptible] < len(e.seeds) {
		return nil
	}
	return e.Advance(b.Tick) // everyone is in place: the first cases fall ill at time 0
}

// Advance runs the events of one span of time.
func (e *Epidemic) Advance(t sdk.Tick) error {
	for s, next := range e.events.Until(float64(t.Step) * e.Span) {
		if *e.phase.At(s) >= next { // someone else infected it first
			continue
		}
		*e.phase.At(s) = next
		e.entered[next]++
		switch next {
		case infected:
			e.infect(s)
		case dead:
			e.roster.Kill(s)
		}
	}
	return nil
}

// infect draws when an agent's illness will end, and which neighbours it will reach before then.
// The draws depend on the agent alone, so the span of a step changes no outcome.
func (e *Epidemic) infect(s agent.Slot) {
	r := e.key.With(uint64(e.roster.ID(s))).Stream()
	illness, end := r.Exponential()/e.Recovery, recovered
	if r.Chance(e.Fatality) {
		end = dead
	}
	e.events.After(illness, s, end)
	for _, node := range e.network.Neighbors(e.network.Where(s)) {
		delay, other := r.Exponential()/e.Transmission, e.network.Latest(node)
		if delay < illness && other != agent.None && *e.phase.At(other) == susceptible {
			e.events.After(delay, other, infected)
		}
	}
}

// State lists what a checkpoint holds.
func (e *Epidemic) State(a *state.Archive) {
	a.Keep(e.network, e.phase, e.events)
	state.Value(a, &e.entered)
}
