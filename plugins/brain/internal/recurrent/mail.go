package recurrent

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

// mail sorts a batch by slot. Each member's box gets a word, with the batch's stamp above its low vec.MostBits.
// Workers only read the boxes, so that these need not move between their caches twice.
type mail struct {
	boxes []uint64
	stamp uint64
}

const stampUnit = 1 << vec.MostBits

// post gives each member, out of so many slots, its word, or without words its row.
func (m *mail) post(members []agent.Slot, words []uint64, slots int) {
	m.boxes = append(m.boxes, make([]uint64, slots-len(m.boxes))...)
	if m.stamp += stampUnit; m.stamp == 0 {
		clear(m.boxes)
		m.stamp = stampUnit
	}
	boxes, stamp := m.boxes, m.stamp
	if words == nil {
		for row, s := range members {
			boxes[s] = stamp | uint64(row)
		}
		return
	}
	for row, s := range members {
		boxes[s] = stamp | words[row]%stampUnit
	}
}

// A delivery is the members among a run of slots, and what was posted to them.
type delivery struct {
	slots [tileSize]agent.Slot
	words [tileSize]uint64
}

// collect takes the members among at most tileSize slots.
func (m *mail) collect(d *delivery, from, to int) ([]agent.Slot, []uint64) {
	n, stamp := uint(0), m.stamp
	for i, box := range m.boxes[from:to] {
		word := box ^ stamp
		d.slots[n%tileSize], d.words[n%tileSize] = agent.Slot(from+i), word
		n += uint((word/stampUnit - 1) >> 63) // 1 if the stamps were equal, with no branch
	}
	return d.slots[:n], d.words[:n]
}
