package agent

import "slices"

// An Event is one change to a roster. A second roster that applies the same events is an exact
// copy, which is how a plugin in another process sees the host's.
type Event struct {
	Kind    EventKind
	Group   Group
	Slot    Slot
	ID      ID
	Parents Parents // of the Born
}

// EventKind says what happened.
type EventKind uint8

const (
	// Born puts an agent in a slot: the last free one, or the first new one. In trials, where the
	// id is the trial's key, it may also replace a slot's occupant.
	Born EventKind = iota + 1
	// Died takes an agent off the roster.
	Died
	// Settled ends a step: the slots of its dead become free, in order of death, and its newborn
	// become adults. Ids below the event's ID are never given out after it.
	Settled
)

// Watch has f called after every change. It lets an analysis follow births and deaths.
// Restoring a roster is not an event.
func (r *Roster) Watch(f func(Event)) { r.watchers = append(r.watchers, f) }

// Settle ends a step. It is for the host.
func (r *Roster) Settle() {
	if len(r.dead) > 0 || r.adult != r.next {
		r.Apply(Event{Kind: Settled, ID: r.next})
	}
}

// Reserve makes room for n more agents, so that adding them copies nothing. It is for the host.
func (r *Roster) Reserve(n int) {
	r.ids, r.groups = slices.Grow(r.ids, n), slices.Grow(r.groups, n)
}

// Apply makes a change. It is for the host; plugins call Spawn, Add and Kill.
func (r *Roster) Apply(e Event) {
	switch e.Kind {
	case Born:
		r.admit(e.Slot, e.ID, e.Group)
	case Died:
		r.Kill(e.Slot)
		return
	case Settled:
		r.free, r.dead = append(r.free, r.dead...), r.dead[:0]
		r.next = max(r.next, e.ID)
		r.adult = r.next
		r.version++
	}
	r.announce(e)
}

func (r *Roster) announce(e Event) {
	for _, f := range r.watchers {
		f(e)
	}
}

// admit puts a newborn in a slot.
func (r *Roster) admit(s Slot, id ID, g Group) {
	r.counts[g]++
	r.next = max(r.next, id+1)
	r.version++
	switch {
	case int(s) == len(r.ids):
		r.ids, r.groups = append(r.ids, id), append(r.groups, g)
		if s%pageSize == 0 {
			for _, c := range r.columns {
				c.grow(len(r.ids))
			}
		}
		return
	case r.ids[s] != 0:
		r.counts[r.groups[s]]--
	default:
		r.free = r.free[:len(r.free)-1]
	}
	r.ids[s], r.groups[s] = id, g
	for _, c := range r.columns {
		c.zero(s)
	}
}
