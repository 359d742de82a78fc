package agent

import "github.com/biotope/biotope/sdk/internal/cache"

// Fetch brings into the cache what the roster and its columns hold for some slots.
func (r *Roster) Fetch(slots []Slot) {
	cache.Fetch(r.ids, slots)
	cache.Fetch(r.groups, slots)
	for _, c := range r.columns {
		c.fetch(slots)
	}
}

func (c *Column[T]) fetch(slots []Slot) {
	var sum byte
	for _, s := range slots {
		sum += cache.Touch(c.At(s))
	}
	cache.Keep(sum)
}
