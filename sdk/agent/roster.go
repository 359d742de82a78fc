// Package agent has the roster of who is alive, and typed columns of data about them.
// It imports only sdk/state and sdk/internal/cache.
package agent

import (
	"errors"
	"iter"
	"slices"

	"github.com/biotope/biotope/sdk/state"
)

// An ID names an agent for good. Ids count up from 1 in order of birth and are never reused.
type ID uint64

// A Slot is an agent's index into per-agent data. Slots are dense: a dead agent's is given to
// a newborn, but never within the step in which it died.
type Slot int32

// None stands for no agent.
const None Slot = -1

// A Group is the index of one of the scenario's groups of agents, in the order written.
type Group int16

// All stands for every group together.
const All Group = -1

// Parents are the agents that a newborn comes from. The first is the one whose line it continues;
// either may be None.
type Parents [2]Slot

// Orphan is the parents of a founder, or of any agent made from scratch.
var Orphan = Parents{None, None}

// A Roster lists the living. Environments may call Spawn and Kill in Act and Advance;
// other roles only read it.
type Roster struct {
	ids    []ID // by slot; 0 when nobody lives there
	groups []Group
	counts []int
	free   []Slot // the last is reused first
	dead   []Slot // died in this step
	next   ID
	adult  ID // ids from here on were born in this step

	version   uint64
	columns   []resetter
	onDeath   []func(Slot)
	watchers  []func(Event)
	onRestore []func()
}

// resetter is a column, as the roster sees it.
type resetter interface {
	grow(slots int)
	zero(s Slot)
	fetch(slots []Slot)
}

// NewRoster returns an empty roster with the given number of groups.
func NewRoster(groups int) *Roster {
	return &Roster{counts: make([]int, groups), next: 1, adult: 1}
}

// ID returns the id of the agent in a slot, or 0 if it is dead.
func (r *Roster) ID(s Slot) ID { return r.ids[s] }

// Alive reports whether an agent lives in a slot.
func (r *Roster) Alive(s Slot) bool { return r.ids[s] != 0 }

// Adult reports whether the agent in a slot was alive at the start of this step, and still is.
func (r *Roster) Adult(s Slot) bool { return r.ids[s]-1 < r.adult-1 }

// Group returns the group of the agent in a slot, or of the last one there.
func (r *Roster) Group(s Slot) Group { return r.groups[s] }

// Slots returns a bound that every slot is below.
func (r *Roster) Slots() int { return len(r.ids) }

// Count returns how many live in a group, or in All.
func (r *Roster) Count(g Group) int {
	if g != All {
		return r.counts[g]
	}
	total := 0
	for _, n := range r.counts {
		total += n
	}
	return total
}

// Living yields the slots of a group, or of All, in slot order.
func (r *Roster) Living(g Group) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for s := range Slot(len(r.ids)) {
			if r.ids[s] != 0 && (g == All || r.groups[s] == g) && !yield(s) {
				return
			}
		}
	}
}

// Adults appends the slots of a group, or of All, that may act in this step: those who were
// alive at its start and still are.
func (r *Roster) Adults(slots []Slot, g Group) []Slot {
	n := len(slots)
	slots = slices.Grow(slots, r.Count(g)+1)
	slots = slots[:cap(slots)]
	groups, adults := r.groups[:len(r.ids)], r.adult-1
	if count := r.Count(g); count+1 == len(r.ids) && len(r.free) == 1 && r.adult == r.next {
		// A steady state leaves one slot free, and the rest need no look.
		gap := r.free[0]
		countUp(slots[n:][:gap], 0)
		countUp(slots[n:][gap:count], gap+1)
		return slots[:n+count]
	}
	mask := Group(one(g == All) - 1) // no bit of the group matters for All
	for s, id := range r.ids {
		slots[n] = Slot(s)
		// Who is alive is close to random, so count without branching.
		n += one(id-1 < adults) & one((groups[s]^g)&mask == 0)
	}
	return slots[:n]
}

func countUp(slots []Slot, from Slot) {
	for ; len(slots) >= 4; slots, from = slots[4:], from+4 {
		slots[0], slots[1], slots[2], slots[3] = from, from+1, from+2, from+3
	}
	for i := range slots {
		slots[i] = from + Slot(i)
	}
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Spawn adds a child to its parent's group, with zeros in every column. It acts from the next step.
// If the group has a brain, the child gets a mutated copy of its parent's.
func (r *Roster) Spawn(parent Slot) Slot { return r.add(r.groups[parent], parent, None) }

// Add is Spawn for any group and any parents, or for an Orphan.
func (r *Roster) Add(g Group, parents Parents) Slot { return r.add(g, parents[0], parents[1]) }

// add, like Kill, makes an Event only for a watcher: one is passed through memory, which stalls a birth.
func (r *Roster) add(g Group, first, second Slot) Slot {
	s, id := Slot(len(r.ids)), r.next
	if n := len(r.free); n > 0 {
		s = r.free[n-1]
	}
	if r.admit(s, id, g); len(r.watchers) > 0 {
		r.announce(Event{Kind: Born, Slot: s, ID: id, Group: g, Parents: Parents{first, second}})
	}
	return s
}

// Kill removes an agent at once: it leaves every space and never acts again. Its columns stay
// readable to the end of the step. Killing the dead does nothing.
func (r *Roster) Kill(s Slot) {
	id := r.ids[s]
	if id == 0 {
		return
	}
	for _, f := range r.onDeath {
		f(s)
	}
	r.ids[s] = 0
	r.counts[r.groups[s]]--
	r.dead = append(r.dead, s)
	if r.version++; len(r.watchers) > 0 {
		r.announce(Event{Kind: Died, Slot: s, ID: id, Group: r.groups[s]})
	}
}

// OnDeath has f called with each agent that dies, whoever kills it, while it is still on the roster.
func (r *Roster) OnDeath(f func(Slot)) { r.onDeath = append(r.onDeath, f) }

// Version changes whenever the living or the adults do, so that a list of them can be cached.
func (r *Roster) Version() uint64 { return r.version }

// NextID returns the id of the next to be born.
func (r *Roster) NextID() ID { return r.next }

// State saves or restores the roster, between two steps. The host does this before it restores
// any plugin; a plugin lists only its own columns.
func (r *Roster) State(a *state.Archive) {
	state.Value(a, &r.next)
	state.Slice(a, &r.ids)
	state.Slice(a, &r.groups)
	state.Slice(a, &r.free)
	if !a.Restoring() {
		return
	}
	if !r.recount() {
		a.Fail(errors.New("the saved roster is damaged, or has other groups than the scenario"))
		return
	}
	r.adult, r.dead = r.next, nil
	r.version++
	for _, c := range r.columns {
		c.grow(len(r.ids))
	}
	for _, f := range r.onRestore {
		f()
	}
}

// OnRestore has f called after State has restored the roster. It is for the host.
func (r *Roster) OnRestore(f func()) { r.onRestore = append(r.onRestore, f) }

// recount rebuilds the counts, and reports whether the roster is consistent.
func (r *Roster) recount() bool {
	clear(r.counts)
	if len(r.groups) != len(r.ids) {
		return false
	}
	for s, g := range r.groups {
		if g < 0 || int(g) >= len(r.counts) || r.ids[s] >= r.next {
			return false
		}
		r.counts[g] += one(r.ids[s] != 0)
	}
	return !slices.ContainsFunc(r.free, func(s Slot) bool { return s < 0 || int(s) >= len(r.ids) || r.ids[s] != 0 })
}
