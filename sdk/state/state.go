// Package state saves and restores a plugin's state with one method that serves both ways:
//
//	func (m *Model) State(a *state.Archive) {
//		a.Keep(m.grid, m.energy)
//		state.Value(a, &m.debt)
//	}
//
// The host restores into an instance that it has just built with the same parameters, so list only
// what changes as the run goes. Raise the plugin's StateVersion whenever the list or a type in it changes.
// Values are stored as they lie in memory, which is alike on every supported platform (64 bits,
// little-endian). This package imports only the standard library.
package state

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"unsafe"
)

// A Keeper lists its state to an archive.
type Keeper interface {
	State(a *Archive)
}

// An Archive either saves the values shown to it or overwrites them with saved ones.
// After its first error it does nothing.
type Archive struct {
	out  io.Writer // nil when restoring
	rest []byte
	err  error
}

var errShort = errors.New("the saved state ends too soon")

// Save writes the state of k to w, in many small writes.
func Save(w io.Writer, k Keeper) error {
	a := Archive{out: w}
	k.State(&a)
	return a.err
}

// Restore overwrites the state of k with what Save wrote.
func Restore(data []byte, k Keeper) error {
	a := Archive{rest: data}
	k.State(&a)
	if len(a.rest) > 0 {
		a.Fail(fmt.Errorf("the saved state has %d bytes too many", len(a.rest)))
	}
	return a.err
}

// Restoring reports whether values are being overwritten, and all is well so far.
// Rebuild anything derived from them when it is true.
func (a *Archive) Restoring() bool { return a.out == nil && a.err == nil }

// Fail makes the save or restore end with err, unless it has failed already or err is nil.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Keep saves or restores parts that list their own state, such as columns and spaces.
func (a *Archive) Keep(parts ...Keeper) {
	for _, part := range parts {
		if a.err == nil {
			part.State(a)
		}
	}
}

// Value saves or restores plain data: a number, a bool, or an array or struct of those.
func Value[T any](a *Archive, v *T) { Fixed(a, unsafe.Slice(v, 1)) }

// Slice saves or restores a slice of plain data, with its length.
func Slice[T any](a *Archive, s *[]T) {
	n := Length(a, len(*s), int(reflect.TypeFor[T]().Size()))
	if a.Restoring() {
		*s = slices.Grow((*s)[:0], n)[:n]
	}
	Fixed(a, *s)
}

// Length saves n, or returns the saved n: a count of items that follow and take at least size
// bytes each. A count that the remaining data cannot hold is an error, and gives 0.
func Length(a *Archive, n, size int) int {
	Value(a, &n)
	if a.Restoring() && (n < 0 || n > len(a.rest)/max(size, 1)) {
		a.Fail(errShort)
	}
	if a.err != nil {
		return 0
	}
	return n
}

// Fixed saves or restores, in place, a slice of plain data whose length is already right.
func Fixed[T any](a *Archive, s []T) {
	t := reflect.TypeFor[T]()
	if !plain(t) {
		a.Fail(fmt.Errorf("cannot save a %s: state must hold no pointer, slice, string or map", t))
	}
	if a.err != nil || len(s) == 0 {
		return
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(t.Size()))
	switch {
	case a.out != nil:
		_, a.err = a.out.Write(memory)
	case len(memory) > len(a.rest):
		a.Fail(errShort)
	default:
		a.rest = a.rest[copy(memory, a.rest):]
	}
}

// Rest saves data, or restores all that remains. It is for a keeper that relays another's state.
func Rest(a *Archive, data *[]byte) {
	if a.Restoring() {
		*data, a.rest = slices.Clone(a.rest), nil
		return
	}
	Fixed(a, *data)
}

func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plain(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
	}
}
