// Package cache brings values into the CPU's cache by reading them. It imports only the standard library.
package cache

import (
	"runtime"
	"unsafe"
)

// Touch reads the first byte of a value. Hand the sum of such bytes to Keep.
func Touch[T any](value *T) byte {
	if unsafe.Sizeof(*value) == 0 {
		return 0
	}
	return *(*byte)(unsafe.Pointer(value))
}

// Keep stops the compiler from dropping the reads that went into a sum.
func Keep(sum byte) { runtime.KeepAlive(sum) }

// Fetch reads the values at some indexes, and passes over any that is out of range.
func Fetch[T any, I ~int32](values []T, indexes []I) {
	var sum byte
	for _, i := range indexes {
		if uint(i) < uint(len(values)) {
			sum += Touch(&values[i])
		}
	}
	Keep(sum)
}
