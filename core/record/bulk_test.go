package record

import (
	"io"
	"runtime"
	"testing"
)

func TestGarbageDoesNotPileUpBesideALargeWorld(t *testing.T) {
	const size, piece = 128 << 20, 1 << 20
	world, out := make([]byte, size), &collector{out: io.Discard}
	runtime.GC()
	for range size / piece {
		_, err := out.Write(make([]byte, piece))
		must(t, err)
		var memory runtime.MemStats
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > size*3/2 {
			t.Fatalf("the heap has %d bytes, for a world of %d", memory.HeapAlloc, size)
		}
	}
	runtime.KeepAlive(world)
}
