package world

import (
	"fmt"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// fewReads is how many fitnesses are read one by one in a step, before all are read at once.
// A steady state needs two, and a generation needs everyone's.
const fewReads = 4

type evolution struct {
	*Part
	groups     []bool // by group
	whom       agent.Group
	selectKey  rng.Key
	candidates []agent.Slot
	children   []agent.Slot

	column  *scenario.Measure
	fitness func(agent.Slot) float64
	reads   int
	bySlot  []float64
	one     [1]agent.Slot
	err     error
}

func (w *World) newEvolution(spec scenario.Evolution, p *Part) *evolution {
	e := &evolution{Part: p, groups: make([]bool, len(w.Groups)), whom: agent.All, selectKey: p.key.Named("select"), column: spec.Fitness}
	for _, g := range spec.Groups {
		e.groups[g] = true
	}
	if len(spec.Groups) == 1 {
		e.whom = spec.Groups[0]
	}
	if e.column != nil {
		e.fitness = func(s agent.Slot) float64 { return w.fitness(e, s) }
	}
	return e
}

func (w *World) fitness(e *evolution, s agent.Slot) float64 {
	e.reads++
	if e.err == nil && e.reads <= fewReads+1 {
		slots := e.candidates
		if e.reads <= fewReads {
			e.one[0], slots = s, e.one[:]
		}
		w.values, e.bySlot = resize(w.values, len(slots)), resize(e.bySlot, w.Roster.Slots())
		e.err = w.Column(*e.column, slots, w.values)
		for i, slot := range slots {
			e.bySlot[slot] = w.values[i]
		}
	}
	return e.bySlot[s]
}

// evolve lets an evolution select, and carries out its births and deaths.
func (w *World) evolve(e *evolution) error {
	w.enter(nil)
	e.candidates, e.reads = w.Roster.Adults(e.candidates[:0], e.whom), 0
	if e.whom == agent.All {
		kept := e.candidates[:0]
		for _, s := range e.candidates {
			if e.groups[w.Roster.Group(s)] {
				kept = append(kept, s)
			}
		}
		e.candidates = kept
	}
	w.enter(e.Part)
	replacements, err := e.Evolution.Select(sdk.Candidates{Batch: w.batch(e.selectKey, 0, e.candidates), Fitness: e.fitness})
	if e.err != nil {
		w.enter(nil) // it is the failure of the plugin that was read
		return e.err
	} else if err != nil {
		return err
	}
	e.children = e.children[:0]
	for _, r := range replacements {
		heir := r.Parents[0]
		if heir == agent.None {
			heir = r.Replaced
		}
		for _, s := range [...]agent.Slot{r.Parents[0], r.Parents[1], r.Replaced} {
			if heir == agent.None || (s != agent.None && (!w.adult(s) || !e.groups[w.Roster.Group(s)])) {
				return fmt.Errorf("it gave the replacement %+v; parents and the replaced must be candidates, and one of them is needed", r)
			}
		}
		if !r.Childless {
			e.children = append(e.children, w.Roster.Add(w.Roster.Group(heir), r.Parents))
		}
	}
	w.enter(w.environment) // whose spaces hear of the deaths
	for _, r := range replacements {
		if r.Replaced != agent.None {
			w.Roster.Kill(r.Replaced)
		}
	}
	return w.embody(e.children)
}
