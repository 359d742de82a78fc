package agent

import "github.com/biotope/biotope/sdk/state"

// Columns grow by pages, so that a birth never moves what a pointer from At refers to.
const pageSize = 256

// A Column holds a T for every agent on a roster, and grows with it. A newborn's is zero.
type Column[T any] struct {
	pages  []*[pageSize]T
	roster *Roster
}

// NewColumn adds a column to a roster.
func NewColumn[T any](r *Roster) *Column[T] {
	c := &Column[T]{roster: r}
	c.grow(r.Slots())
	r.columns = append(r.columns, c)
	return c
}

// At returns an agent's value. The pointer stays good through births and deaths.
func (c *Column[T]) At(s Slot) *T { return &c.pages[uint32(s)/pageSize][uint32(s)%pageSize] }

// State saves or restores the column. T must be plain data.
func (c *Column[T]) State(a *state.Archive) {
	for i, page := range c.pages {
		state.Fixed(a, page[:min(pageSize, c.roster.Slots()-i*pageSize)])
	}
}

func (c *Column[T]) grow(slots int) {
	for len(c.pages)*pageSize < slots {
		c.pages = append(c.pages, new([pageSize]T))
	}
}

func (c *Column[T]) zero(s Slot) {
	var zero T
	*c.At(s) = zero
}
