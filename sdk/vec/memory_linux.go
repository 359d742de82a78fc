package vec

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(memory []float32) {
	// A kernel without huge pages refuses, which costs only speed.
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&memory[0])), 4*len(memory)), unix.MADV_HUGEPAGE)
}
