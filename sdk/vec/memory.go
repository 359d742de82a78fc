package vec

import "unsafe"

// HugePage is the number of values in a page of 2 MiB.
const HugePage = 2 << 20 / 4

// Make returns n zeros that start on a cache line, so that no vector straddles two. On Linux it
// asks for huge pages for each whole [HugePage] of them, which spares page walks and spreads the
// values evenly over the cache.
func Make(n int) []float32 {
	align := Block
	if n >= HugePage {
		align = HugePage
	}
	memory := make([]float32, n+align)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % uintptr(4*align) / 4)
	memory = memory[skip : skip+n : skip+n]
	if n >= HugePage {
		adviseHuge(memory[:n-n%HugePage])
	}
	return memory
}
