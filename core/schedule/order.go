// Package schedule decides who acts when. It imports only the SDK.
package schedule

import (
	"cmp"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// Kind is a scenario's `schedule`.
type Kind string

// The kinds of schedule.
const (
	Random       Kind = "random"       // one at a time, in a fresh order
	Fixed        Kind = "fixed"        // one at a time, oldest first
	Simultaneous Kind = "simultaneous" // all observe, then all act in a fresh order
	ByGroup      Kind = "by-group"     // group after group, each in a fresh order
)

// An Order lists the members of one stage, step after step.
type Order struct {
	kind    Kind
	roster  *agent.Roster
	groups  []agent.Group
	version uint64 // of the roster, when slots was last sorted
	slots   []agent.Slot
}

// NewOrder returns the order of some groups, out of a total, or of all if none is listed.
func NewOrder(kind Kind, roster *agent.Roster, groups []agent.Group, total int) *Order {
	if len(groups) == 0 {
		for g := range agent.Group(total) {
			groups = append(groups, g)
		}
	}
	if len(groups) == total && kind != ByGroup {
		groups = []agent.Group{agent.All}
	}
	return &Order{kind: kind, roster: roster, groups: groups}
}

// Next returns those who may act now, in their order. It is a pure function of the roster and the
// key, and is good until the next call.
func (o *Order) Next(key rng.Key) []agent.Slot {
	if o.kind == Fixed && o.version == o.roster.Version() {
		return o.slots
	}
	stream := key.Stream()
	o.slots = o.slots[:0]
	for _, g := range o.groups {
		start := len(o.slots)
		if o.slots = o.roster.Adults(o.slots, g); o.kind == ByGroup {
			rng.Shuffle(&stream, o.slots[start:])
		}
	}
	switch o.kind {
	case Fixed:
		SortByID(o.roster, o.slots)
		o.version = o.roster.Version()
	case Random, Simultaneous:
		rng.Shuffle(&stream, o.slots)
	}
	return o.slots
}

// SortByID puts living agents in order of birth.
func SortByID(r *agent.Roster, slots []agent.Slot) {
	slices.SortFunc(slots, func(a, b agent.Slot) int { return cmp.Compare(r.ID(a), r.ID(b)) })
}
