// Package urn draws agents at random without replacement, for the evolutions.
package urn

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// An Urn holds the agents not yet drawn. The zero value is empty, and refilling reuses its memory.
type Urn struct{ slots []agent.Slot }

// Fill replaces the urn's contents with a copy of slots.
func (u *Urn) Fill(slots []agent.Slot) { u.slots = append(u.slots[:0], slots...) }

// Draw takes out one agent. The urn must not be empty.
func (u *Urn) Draw(r *rng.Stream) agent.Slot {
	i, last := r.IntN(len(u.slots)), len(u.slots)-1
	drawn := u.slots[i]
	u.slots[i], u.slots = u.slots[last], u.slots[:last]
	return drawn
}
