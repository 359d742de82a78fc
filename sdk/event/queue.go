// Package event has a queue of things that will happen to agents, in continuous time. An environment
// drains it in Advance, one span of model time a step. It imports only sdk/agent and sdk/state.
package event

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
)

// A Queue holds events, each with a T that says what happens. Those due at one time fire in the order
// in which they were scheduled. An event whose agent has died never fires, even if a newborn has its slot.
type Queue[T any] struct {
	roster    *agent.Roster
	now       float64
	scheduled uint64
	heap      []entry[T] // each entry is due before those at 2i+1 and 2i+2
	sweepAt   int        // the length at which the events of the dead are thrown out
}

type entry[T any] struct {
	time   float64
	serial uint64
	id     agent.ID
	slot   agent.Slot
	what   T
}

func (e *entry[T]) before(other *entry[T]) bool {
	return e.time < other.time || e.time == other.time && e.serial < other.serial
}

// NewQueue returns an empty queue at time 0.
func NewQueue[T any](roster *agent.Roster) *Queue[T] { return &Queue[T]{roster: roster} }

// Now returns the time of the event that is firing, or else the time that the queue was drained to.
func (q *Queue[T]) Now() float64 { return q.now }

// After schedules an event for a living agent, or for the world with agent.None. The delay must be
// 0 or more; if it is infinite, the event is dropped.
func (q *Queue[T]) After(delay float64, s agent.Slot, what T) {
	if !(delay >= 0) {
		panic(fmt.Sprintf("an event's delay cannot be %g", delay))
	}
	e := entry[T]{time: q.now + delay, serial: q.scheduled, slot: s, what: what}
	if s != agent.None {
		e.id = q.roster.ID(s)
	}
	if math.IsInf(e.time, 1) || q.void(e) {
		return
	}
	if len(q.heap) >= q.sweepAt {
		q.sweep()
	}
	q.scheduled++
	q.heap = append(q.heap, e)
	i := len(q.heap) - 1
	for ; i > 0 && e.before(&q.heap[(i-1)/2]); i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = e
}

// Until fires, in order, every event due by a time, including those that the loop itself schedules.
// It then sets the clock to that time, unless the loop was left early.
func (q *Queue[T]) Until(time float64) iter.Seq2[agent.Slot, T] {
	return func(yield func(agent.Slot, T) bool) {
		for len(q.heap) > 0 && q.heap[0].time <= time {
			e, last := q.heap[0], len(q.heap)-1
			q.heap[0] = q.heap[last]
			if q.heap = q.heap[:last]; last > 0 {
				q.sink(0)
			}
			if q.void(e) {
				continue
			}
			if q.now = e.time; !yield(e.slot, e.what) {
				return
			}
		}
		q.now = max(q.now, time)
	}
}

func (q *Queue[T]) void(e entry[T]) bool {
	return e.slot != agent.None && (e.id == 0 || q.roster.ID(e.slot) != e.id)
}

func (q *Queue[T]) sink(i int) {
	heap, e := q.heap, q.heap[i]
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].before(&heap[child]) {
			child++
		}
		if e.before(&heap[child]) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = e
}

// sweep keeps memory in proportion to the events of the living, at a constant cost an event.
func (q *Queue[T]) sweep() {
	q.heap = slices.DeleteFunc(q.heap, q.void)
	for i := len(q.heap)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
	q.sweepAt = 2*len(q.heap) + 64
}

// State saves or restores the clock and the events. T must be plain data.
func (q *Queue[T]) State(a *state.Archive) {
	state.Value(a, &q.now)
	state.Value(a, &q.scheduled)
	const fixed = 28 // bytes of an entry, besides its T
	n := state.Length(a, len(q.heap), fixed)
	if a.Restoring() {
		q.heap = make([]entry[T], n)
	}
	for i := range n { // field by field, as the bytes between fields are undefined
		e := &q.heap[i]
		state.Value(a, &e.time)
		state.Value(a, &e.serial)
		state.Value(a, &e.id)
		state.Value(a, &e.slot)
		if state.Value(a, &e.what); e.slot < agent.None || int(e.slot) >= q.roster.Slots() {
			a.Fail(errors.New("a saved event is for an agent that the roster does not have"))
		}
	}
}
