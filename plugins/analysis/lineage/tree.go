package lineage

import (
	"errors"
	"iter"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
)

// A ref is an index into a tree's births. The first of them stands for nobody.
type ref int32

const nobody ref = 0

// A birth is an agent that is alive or has living descendants. Its ID is 0 once it is pruned.
type birth struct {
	ID         agent.ID
	Parents    [2]agent.ID
	Generation int64
	Up         ref   // the nearest kept ancestor through first parents
	Holds      int32 // one for being alive, and one for each birth whose Up this is
}

// A tree is the descent of the living through first parents. A line is pruned as it dies out.
type tree struct {
	roster  *agent.Roster
	of      *agent.Column[ref]
	births  []birth
	fossils [][]byte // by birth: the agent as a subject, in JSON, if a sample caught it
	free    []ref
	dying   []ref // held to the end of the step, as they may still become parents in it
	limit   int64 // births kept before the tree is shortened
}

func newTree(roster *agent.Roster, limit int) *tree {
	t := &tree{roster: roster, of: agent.NewColumn[ref](roster), births: make([]birth, 1), fossils: make([][]byte, 1), limit: int64(limit)}
	roster.Watch(t.follow)
	return t
}

func (t *tree) follow(e agent.Event) {
	switch e.Kind {
	case agent.Born:
		t.add(e.Slot, e.Parents)
	case agent.Died:
		t.dying = append(t.dying, t.find(e.Slot, e.ID))
	case agent.Settled:
		for _, r := range t.dying {
			t.release(r)
		}
		t.dying = t.dying[:0]
		if int64(t.size()) > t.limit {
			t.shorten()
		}
	}
}

// find returns an agent's birth. One who was born before the tree began counts as a founder.
func (t *tree) find(s agent.Slot, id agent.ID) ref {
	r := t.of.At(s)
	if *r == nobody {
		*r = t.keep(birth{ID: id, Holds: 1})
	}
	return *r
}

func (t *tree) living(s agent.Slot) ref { return t.find(s, t.roster.ID(s)) }

func (t *tree) add(s agent.Slot, parents agent.Parents) {
	b := birth{ID: t.roster.ID(s), Holds: 1}
	for i, slot := range parents {
		if slot == agent.None {
			continue
		}
		parent := t.living(slot)
		if b.Parents[i] = t.births[parent].ID; i == 0 {
			b.Up, b.Generation = parent, t.births[parent].Generation+1
			t.births[parent].Holds++
		}
	}
	*t.of.At(s) = t.keep(b)
}

func (t *tree) keep(b birth) ref {
	last := len(t.free) - 1
	if last < 0 {
		t.births, t.fossils = append(t.births, b), append(t.fossils, nil)
		return ref(len(t.births) - 1)
	}
	r := t.free[last]
	t.births[r], t.free = b, t.free[:last]
	return r
}

// forget frees a birth, and returns its Up.
func (t *tree) forget(r ref) ref {
	up := t.births[r].Up
	t.births[r], t.fossils[r], t.free = birth{}, nil, append(t.free, r)
	return up
}

func (t *tree) release(r ref) {
	for ; r != nobody; r = t.forget(r) {
		if t.births[r].Holds--; t.births[r].Holds > 0 {
			return
		}
	}
}

func (t *tree) size() int { return len(t.births) - 1 - len(t.free) }

// shorten forgets the ancestors, founders aside, at which no line forks and which no sample caught.
// What is left is bounded by the population and the samples, however long the run.
func (t *tree) shorten() {
	for i := range t.births {
		b := &t.births[i]
		for b.Up != nobody && t.births[b.Up].Holds == 1 && len(t.fossils[b.Up]) == 0 && t.births[b.Up].Up != nobody {
			b.Up = t.forget(b.Up)
		}
	}
	t.limit = max(t.limit, 2*int64(t.size()))
}

// line yields a birth and then its kept ancestors, back to a founder.
func (t *tree) line(r ref) iter.Seq[ref] {
	return func(yield func(ref) bool) {
		for at := r; at != nobody && yield(at); {
			at = t.births[at].Up
		}
	}
}

// commonAncestor returns the latest birth from which all of some agents descend, or nobody.
func (t *tree) commonAncestor(slots []agent.Slot) ref {
	line := slices.Collect(t.line(t.living(slots[0])))
	joins := make(map[ref]int, len(line)) // where each birth's line meets that one
	for place, r := range line {
		joins[r] = place
	}
	joins[nobody] = len(line)
	furthest := 0
	for _, s := range slots[1:] {
		var walked []ref
		r := t.living(s)
		place, met := joins[r]
		for ; !met; place, met = joins[r] {
			walked, r = append(walked, r), t.births[r].Up
		}
		for _, r := range walked {
			joins[r] = place
		}
		furthest = max(furthest, place)
	}
	return append(line, nobody)[furthest]
}

// State implements state.Keeper.
func (t *tree) State(a *state.Archive) {
	a.Keep(t.of)
	state.Slice(a, &t.births)
	state.Slice(a, &t.free)
	state.Slice(a, &t.dying)
	state.Value(a, &t.limit)
	if a.Restoring() {
		t.fossils = make([][]byte, len(t.births))
		if !t.sound() {
			a.Fail(errors.New("the saved family tree is damaged"))
		}
	}
	for i := range t.fossils {
		state.Slice(a, &t.fossils[i])
	}
}

// sound reports whether every ref is in range and every line ends.
func (t *tree) sound() bool {
	stray := func(r ref) bool { return r < 0 || int(r) >= len(t.births) }
	for s := range t.roster.Living(agent.All) {
		if stray(*t.of.At(s)) {
			return false
		}
	}
	return len(t.births) > 0 && !slices.ContainsFunc(t.free, stray) && !slices.ContainsFunc(t.dying, stray) &&
		!slices.ContainsFunc(t.births, func(b birth) bool {
			return stray(b.Up) || (b.Up != nobody && t.births[b.Up].Generation >= b.Generation)
		})
}
