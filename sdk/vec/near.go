package vec

// A Disc is a coarse test of nearness, for points on a torus that is 65,536 units round. A point, the
// centre and the weights each hold x in the low 16 bits and y in the high. With d the signed 16-bit
// difference of the centre less the point, and weights below 32,768, a point is inside if
//
//	⌊dx·wx / 65536⌋² + ⌊dy·wy / 65536⌋² < Limit
type Disc struct {
	Centre, Weights uint32
	Limit           int32
	Except          int32 // a label that is never selected
}

// packings lists, for each set of eight lanes, the lanes that are in it.
var packings = func() (table [256][8]int32) {
	for set := range table {
		lanes := table[set][:0]
		for lane := range int32(8) {
			if set>>lane&1 != 0 {
				lanes = append(lanes, lane)
			}
		}
	}
	return table
}()

// Select writes to dst, in order, the labels of the points that are inside, and returns how many.
// dst must be as long as points, and all of its capacity is scratch. It runs on vectors only if all
// three lists have a capacity of Pad(len(points)).
func (d Disc) Select(dst, labels []int32, points []uint32) int {
	n := len(points)
	sameLength(n, len(labels))
	dst = dst[:n]
	if n > 0 && level != Generic && min(cap(dst), cap(labels), cap(points)) >= Pad(n) {
		return nearVectors(&dst[0], &labels[0], &points[0], n, d.Centre, d.Weights, d.Limit, d.Except, &packings)
	}
	x, y, wx, wy := int16(d.Centre), int16(d.Centre>>16), int32(int16(d.Weights)), int32(d.Weights)>>16
	found := 0
	for i, p := range points {
		dx, dy := int32(x-int16(p))*wx>>16, int32(y-int16(p>>16))*wy>>16
		dst[found] = labels[i]
		if labels[i] != d.Except {
			found += int(uint32(dx*dx+dy*dy-d.Limit) >> 31)
		}
	}
	return found
}
