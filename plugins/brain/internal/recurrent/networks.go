// Package recurrent is what the rnn and ctrnn brains share: networks of sensors, fully connected
// hidden units and logistic effectors, with their breeding, genomes and probe. A brain adds the
// rule by which hidden units change.
package recurrent

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
	"github.com/biotope/biotope/sdk/work"
)

// A Model is what sets one kind of network apart.
type Model struct {
	Traits    int     // genes of a unit besides its weights
	Variables int     // numbers of state of a unit besides its activity
	Feedback  bool    // whether effectors reach hidden units
	Retention float32 // the share of its activity that an effector keeps at an update

	// Rest, if not nil, sets up a network whose state is all zeros.
	Rest func(Network)
	// Update moves the hidden units of a tile on by a step, applies their lesions, and has
	// it act. It runs on several workers at once.
	Update func(*Tile)
}

// A Network is one agent's. The rows that it returns have a value for each unit, padded by vec.Pad.
type Network struct {
	genome *genome
	state  []float32 // that of its vec.Layer, and then the model's variables from the last to the first
}

// Activity returns what the hidden units send out.
func (w Network) Activity() []float32 { return w.state[:w.genome.stride] }

// Sums returns the hidden units' weighted sums, after Tile.Drive. They may be overwritten.
func (w Network) Sums() []float32 { return w.state[w.genome.stride:][:w.genome.stride] }

// Variable returns one of the model's other rows of state.
func (w Network) Variable(i int) []float32 {
	return w.state[len(w.state)-(1+i)*w.genome.stride:][:w.genome.stride]
}

// Trait returns one of the model's rows of genes, which must not be changed.
func (w Network) Trait(i int) []float32 { return w.genome.genes[i*w.genome.stride:][:w.genome.stride] }

// Networks are those of one group. They are a whole brain but for its parameters.
type Networks struct {
	params  Params
	model   Model
	shape   Shape
	layout  *vec.Layout
	stages  []wiring
	roster  *agent.Roster
	workers *work.Pool

	// By slot.
	networks []Network
	layers   []vec.Layer
	lesions  []sdk.Lesion // nil until the first Clamp
	mail     mail
	actions  sdk.Rows

	geneMemory, stateMemory arena
	bins                    []bin
	expected                int // networks still to be made in this call
	coins                   []uint64

	// Trials decode one genome again and again.
	lastBytes  sdk.Genome
	lastGenome *genome

	tiles         []*Tile // by worker
	call          call
	byRow, bySlot func(worker, from, to int)
}

var (
	_ sdk.BitThinker = (*Networks)(nil)
	_ sdk.Nursery    = (*Networks)(nil)
	_ sdk.Genetic    = (*Networks)(nil)
	_ sdk.Probe      = (*Networks)(nil)
	_ sdk.Sizer      = (*Networks)(nil)
	_ state.Keeper   = (*Networks)(nil)
)

// New wires networks to the ports of every stage.
func New(s sdk.Setup, p Params, m Model) (*Networks, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	n := &Networks{params: p, model: m, shape: Shape{Traits: m.Traits, Feedback: m.Feedback}, roster: s.Roster, workers: s.Workers}
	if err := n.wire(s.Stages); err != nil {
		return nil, err
	}
	n.tiles, n.byRow, n.bySlot = make([]*Tile, s.Workers.Size()), n.thinkRows, n.thinkSlots
	return n, nil
}

// SetParams adopts new settings of mutation.
func (n *Networks) SetParams(p Params) { n.params = p }

// Hidden returns an agent's number of hidden units.
func (n *Networks) Hidden(s agent.Slot) float64 { return float64(n.networks[s].genome.units) }

// install gives a slot a network at rest, with no lesion.
func (n *Networks) install(s agent.Slot, g *genome) {
	if more := int(s) + 1 - len(n.networks); more > 0 {
		n.networks = append(n.networks, make([]Network, more)...)
		n.layers = append(n.layers, make([]vec.Layer, more)...)
	}
	w := &n.networks[s]
	if w.genome != g {
		g.users++
		state := n.tradeState(*w, g.stride)
		n.release(w.genome)
		*w = Network{g, state}
	}
	own := n.layout.StateSize(g.units)
	n.layers[s] = n.layout.Layer(n.weights(g), w.state[:own], g.units)
	clear(w.state[own:])
	if int(s) < len(n.lesions) {
		n.lesions[s] = nil
	}
	if n.model.Rest != nil {
		n.model.Rest(*w)
		n.layers[s].Disturb()
	}
}

func (n *Networks) effectorsOf(s agent.Slot) []float32 {
	return n.layers[s].Outputs()[:n.shape.Effectors]
}

func (n *Networks) has(s agent.Slot) bool {
	return s >= 0 && int(s) < len(n.networks) && n.networks[s].genome != nil
}

func (n *Networks) network(s agent.Slot) (Network, error) {
	if !n.has(s) {
		return Network{}, fmt.Errorf("slot %d has no network", s)
	}
	return n.networks[s], nil
}

// Encode returns the genome of each slot.
func (n *Networks) Encode(slots []agent.Slot) ([]sdk.Genome, error) {
	genomes := make([]sdk.Genome, len(slots))
	for i, s := range slots {
		w, err := n.network(s)
		if err != nil {
			return nil, err
		}
		genomes[i] = n.encode(w.genome)
	}
	return genomes, nil
}

// Decode gives the slots one copy of a genome to share.
func (n *Networks) Decode(data sdk.Genome, slots []agent.Slot) error {
	if n.lastGenome == nil || !bytes.Equal(data, n.lastBytes) {
		n.expected = 1
		g, err := n.decode(data)
		if err != nil {
			return err
		}
		n.release(n.lastGenome)
		n.lastGenome, n.lastBytes = g, append(n.lastBytes[:0], data...)
	}
	for i, s := range slots {
		n.expected = len(slots) - i
		n.install(s, n.lastGenome)
	}
	return nil
}

// State saves or restores the networks of the living. Lesions belong to trials, and are not saved.
func (n *Networks) State(a *state.Archive) {
	slots := slices.DeleteFunc(slices.Collect(n.roster.Living(agent.All)), func(s agent.Slot) bool { return !n.has(s) })
	state.Slice(a, &slots)
	for i, s := range slots {
		var data sdk.Genome
		if n.has(s) && !a.Restoring() {
			data = n.encode(n.networks[s].genome)
		}
		if state.Slice(a, (*[]byte)(&data)); a.Restoring() {
			n.expected = len(slots) - i
			a.Fail(n.restore(s, data))
		}
		if !n.has(s) {
			return
		}
		w := n.networks[s]
		if state.Fixed(a, w.Activity()[:w.genome.units]); a.Restoring() {
			n.layers[s].Disturb()
		}
		for v := range n.model.Variables {
			state.Fixed(a, w.Variable(v)[:w.genome.units])
		}
		state.Fixed(a, n.effectorsOf(s))
	}
}

func (n *Networks) restore(s agent.Slot, data sdk.Genome) error {
	if s < 0 || int(s) >= n.roster.Slots() {
		return fmt.Errorf("a network was saved for slot %d, which is not on the roster", s)
	}
	g, err := n.decode(data)
	if err != nil {
		return err
	}
	n.install(s, g)
	n.release(g)
	return nil
}
