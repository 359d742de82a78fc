package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

// chunk is how many agents go in one call where the host is free to choose. It keeps buffers small.
const chunk = 4096

// A brain is a group's brain, with the births that it has not yet been told of.
type brain struct {
	*Part
	group   agent.Group
	bornKey rng.Key
	newborn []agent.Slot
	parents []agent.Parents
}

// brain builds a group's brain against the ports of the stages that the group takes part in.
func (b *builder) brain(g agent.Group) {
	group, name := b.Scenario.Groups[g], b.environment.Use.Plugin.Name
	stages, thinks := slices.Clone(b.Stages), false
	for i, s := range b.stages {
		if !s.includes(g) {
			stages[i].Observations, stages[i].Actions = nil, nil
		}
		thinks = thinks || stages[i].HasPorts()
	}
	switch {
	case group.Brain == nil && thinks:
		b.problems = append(b.problems, param.Problem{
			Where: b.Scenario.Resolved.Get("agents", group.Name).Where, Path: "agents." + group.Name,
			Message: fmt.Sprintf(`agents in %s need a brain; add brain = { plugin = "NAME" }`, name),
		})
	case group.Brain == nil:
	case !thinks:
		b.blame(*group.Brain, fmt.Errorf("%s moves this group by its own rules, and has no ports for a brain; leave the brain out", name))
	case group.Saved != nil && !group.Brain.Plugin.Has(sdk.CanEncode):
		b.blame(*group.Brain, errors.New("it has no genome, so it cannot start from saved agents"))
	default:
		if p := b.part(*group.Brain, stages); p != nil {
			b.brains[g] = &brain{Part: p, group: g, bornKey: p.key.Named("born")}
		}
	}
}

// watchBirths queues each birth for its brain, whoever causes it.
func (w *World) watchBirths() {
	if !slices.ContainsFunc(w.brains, func(b *brain) bool { return b != nil && b.Nursery != nil }) {
		return
	}
	w.Roster.Watch(func(e agent.Event) {
		if e.Kind != agent.Born || w.brains[e.Group] == nil || w.brains[e.Group].Nursery == nil {
			return
		}
		parents, known := agent.Orphan, 0
		for _, p := range e.Parents {
			if p != agent.None && w.Roster.Group(p) == e.Group {
				parents[known] = p
				known++
			}
		}
		b := w.brains[e.Group]
		b.newborn, b.parents = append(b.newborn, e.Slot), append(b.parents, parents)
	})
}

// deliver tells the brains of the births that are queued.
func (w *World) deliver() error {
	for _, b := range w.brains {
		if b == nil || len(b.newborn) == 0 {
			continue
		}
		if b.dropDead(w.Roster); len(b.newborn) > 0 {
			w.enter(b.Part)
			if err := b.Nursery.Born(w.batch(b.bornKey, 0, b.newborn), b.parents); err != nil {
				return err
			}
		}
		b.forget()
	}
	return nil
}

func (b *brain) forget() { b.newborn, b.parents = b.newborn[:0], b.parents[:0] }

// dropDead takes those who died in the step of their birth off the queue. They never had a
// controller, so any child of theirs descends from their own first parent.
func (b *brain) dropDead(r *agent.Roster) {
	kept := 0
	for i, s := range b.newborn {
		if r.Alive(s) {
			b.newborn[kept], b.parents[kept] = s, b.parents[i]
			kept++
			continue
		}
		for j := i + 1; j < len(b.parents); j++ {
			if p := &b.parents[j]; p[0] == s || p[1] == s {
				*p = agent.Parents{b.parents[i][0], agent.None}
			}
		}
	}
	b.newborn, b.parents = b.newborn[:kept], b.parents[:kept]
}

// settle ends a step's births and deaths.
func (w *World) settle() error {
	if err := w.deliver(); err != nil {
		return err
	}
	w.enter(nil)
	w.Roster.Settle()
	return nil
}

// embody has the environment give bodies to agents that the host has added.
func (w *World) embody(slots []agent.Slot) error {
	if len(slots) == 0 {
		return nil
	}
	w.enter(w.environment)
	return w.environment.Environment.Enter(w.batch(w.enterKey, 0, slots))
}

// Found adds the first agents, group after group.
func (w *World) Found() (err error) {
	defer w.guard(nil, &err)
	total := 0
	for _, g := range w.Scenario.Groups {
		if total += g.Count; g.Saved != nil {
			w.Roster.Apply(agent.Event{Kind: agent.Settled, ID: g.Saved.NextID})
		}
	}
	w.Roster.Reserve(total)
	taken := map[agent.ID]bool{}
	for g, group := range w.Scenario.Groups {
		for start := 0; start < group.Count; start += chunk {
			w.slots = resize(w.slots, min(chunk, group.Count-start))
			for i := range w.slots {
				if group.Saved == nil {
					w.slots[i] = w.Roster.Add(agent.Group(g), agent.Orphan)
				} else if w.slots[i], err = w.revive(agent.Group(g), group, start+i, taken); err != nil {
					return err
				}
			}
			if err := w.deliver(); err != nil {
				return err
			}
			if err := w.embody(w.slots); err != nil {
				return err
			}
		}
	}
	return w.settle()
}

// revive adds a group's nth founder from its saved agents, going round them again if there are too
// few. The first copy of each keeps its id.
func (w *World) revive(g agent.Group, group scenario.Group, n int, taken map[agent.ID]bool) (agent.Slot, error) {
	saved := group.Saved.Agents[n%len(group.Saved.Agents)]
	birth := agent.Event{Kind: agent.Born, Slot: agent.Slot(w.Roster.Slots()), ID: saved.ID, Group: g, Parents: agent.Orphan}
	if taken[saved.ID] {
		birth.ID = w.Roster.NextID()
	}
	taken[saved.ID] = true
	w.Roster.Apply(birth)
	b := w.brains[g]
	b.forget()
	w.enter(b.Part)
	if err := b.Genetic.Decode(saved.Genome, []agent.Slot{birth.Slot}); err != nil {
		return agent.None, fmt.Errorf("saved agent %d: %w", saved.ID, err)
	}
	return birth.Slot, nil
}
