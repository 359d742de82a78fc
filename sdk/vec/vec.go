// Package vec holds the vector kernels that models are built on. Each has an AVX-512, an AVX2 and
// a plain Go form, and all three give the same bits: multiplication and addition are never fused,
// and sums are taken in one fixed order. A NaN is a NaN in every form, but its sign and payload
// may differ.
//
// The widest form that the CPU has is used, unless BIOTOPE_CPU names another. Any length works;
// vectors cover whole blocks of [Block] values and plain Go the rest, so pad hot arrays with [Pad].
// Kernels do not allocate, may run concurrently on separate outputs, and panic if sizes disagree.
package vec

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C gen .

// Block is the number of values in a cache line, and in the widest vector.
const Block = 16

// Level is a form of the kernels.
type Level uint8

// The levels, from the narrowest.
const (
	Generic Level = iota
	AVX2
	AVX512
)

const (
	variable  = "BIOTOPE_CPU"
	noVectors = "vec: this architecture has no vector kernels"
)

var (
	levelNames = []string{"generic", "avx2", "avx512"}

	// The assembly reads level too.
	level, errSetting = choose(os.Getenv(variable), widest())
)

// String returns the level's name, as BIOTOPE_CPU takes it.
func (l Level) String() string { return levelNames[l] }

// InUse returns the level that the kernels run at.
func InUse() Level { return level }

// Check returns an error if BIOTOPE_CPU names no level, or one that this CPU lacks. The kernels
// then run at the widest level, as if it were not set.
func Check() error { return errSetting }

// EachLevel calls f once at every level that this CPU has, from [Generic] up. It is for tests and
// benchmarks: no other goroutine may be using the kernels.
func EachLevel(f func(Level)) {
	defer func(before Level) { level = before }(level)
	for l := range widest() + 1 {
		level = l
		f(l)
	}
}

func widest() Level {
	switch x := &cpu.X86; {
	case unsafe.Sizeof(uintptr(0)) != 8 || !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2:
		return Generic
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return AVX512
	default:
		return AVX2
	}
}

func choose(setting string, widest Level) (Level, error) {
	name := strings.ToLower(strings.TrimSpace(setting))
	if name == "" {
		return widest, nil
	}
	available := strings.Join(levelNames[:widest+1], ", ")
	switch i := slices.Index(levelNames, name); {
	case i < 0:
		return widest, fmt.Errorf("%s: unknown level %q; this CPU has %s", variable, setting, available)
	case i > int(widest):
		return widest, fmt.Errorf("%s: this CPU lacks %s; it has %s", variable, name, available)
	default:
		return Level(i), nil
	}
}

// Pad rounds n up to whole blocks.
func Pad(n int) int { return (n + Block - 1) &^ (Block - 1) }

// blocks returns how many of n values the assembly takes.
func blocks(n int) int {
	if level == Generic {
		return 0
	}
	return n &^ (Block - 1)
}

func sameLength(a, b int) {
	if a != b {
		panic("vec: sizes disagree")
	}
}
