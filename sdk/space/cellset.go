package space

import (
	"encoding/binary"
	"math/bits"
)

// A cellSet has a bit for each cell of a grid, so that even a large one stays in the cache.
// The nil set is empty.
type cellSet []byte

// newCellSet leaves room for a whole word to be read at the last cell.
func newCellSet(g *Grid) cellSet { return make(cellSet, g.Cells()/8+8) }

func (s cellSet) flip(c Cell) { s[uint32(c)/8] ^= 1 << (uint32(c) % 8) }

// count returns how many cells of the set lie in the strips around c.
func (s cellSet) count(c Cell, strips []strip) int {
	if s == nil {
		return 0
	}
	n := 0
	for _, strip := range strips {
		first := uint(c + strip.from)
		n += bits.OnesCount64(binary.LittleEndian.Uint64(s[first/8:first/8+8]) >> (first % 8) & strip.mask)
	}
	return n
}

// A strip is the offsets from + i, for each bit i of its mask.
type strip struct {
	from Cell
	mask uint64
}

// stripLength bits fit in a word wherever in its first byte they start.
const stripLength = 64 - 7

// appendStrips packs distinct offsets.
func appendStrips(strips []strip, offsets []Cell) []strip {
	for len(offsets) > 0 {
		s := strip{from: offsets[0]}
		for ; len(offsets) > 0 && uint32(offsets[0]-s.from) < stripLength; offsets = offsets[1:] {
			s.mask |= 1 << uint32(offsets[0]-s.from)
		}
		strips = append(strips, s)
	}
	return strips
}
