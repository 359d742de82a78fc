package proto

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// A frame is a run of 8-byte words and of arrays. An array is its length in bytes, as a word, and
// then its items as they lie in memory, padded to a whole word. So every array is aligned, and is
// read and written in place.
const word = 8

func padded(n int) int { return (n + word - 1) &^ (word - 1) }

// A Writer builds a frame. An error sticks, and stops the frame from being sent.
type Writer struct {
	frame []byte
	err   error
}

// Len returns the bytes written so far.
func (w *Writer) Len() int { return len(w.frame) }

// Err returns the first error.
func (w *Writer) Err() error { return w.err }

// Bytes returns the frame.
func (w *Writer) Bytes() []byte { return w.frame }

// Reset empties the frame.
func (w *Writer) Reset() { w.frame, w.err = w.frame[:0], nil }

// Word appends a word.
func (w *Writer) Word(x uint64) { w.frame = binary.LittleEndian.AppendUint64(w.frame, x) }

// Int appends a signed word.
func (w *Writer) Int(n int) { w.Word(uint64(n)) }

// Bool appends 1 or 0.
func (w *Writer) Bool(b bool) {
	if b {
		w.Word(1)
	} else {
		w.Word(0)
	}
}

// Op begins a message.
func (w *Writer) Op(op Op) { w.Word(uint64(op)) }

// Text appends a string.
func (w *Writer) Text(s string) { copy(Reserve[byte](w, len(s)), s) }

// JSON appends a value as JSON text.
func (w *Writer) JSON(v any) {
	text, err := json.Marshal(v)
	w.err = errors.Join(w.err, err)
	Put(w, text)
}

// Reserve appends an array of n items of plain data, to be filled before anything else is appended.
func Reserve[T any](w *Writer, n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	w.Int(size)
	start := len(w.frame)
	w.frame = slices.Grow(w.frame, padded(size))[:start+padded(size)]
	clear(w.frame[start+size:])
	return view[T](w.frame[start:], n)
}

// Put appends an array of plain data.
func Put[T any](w *Writer, items []T) { copy(Reserve[T](w, len(items)), items) }

func view[T any](memory []byte, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

// A Reader takes a frame apart. After its first error it returns zeros.
type Reader struct {
	rest []byte
	err  error
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail ends the reading with err, unless it has ended already or err is nil.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.rest, r.err = nil, err
	}
}

// More reports whether anything is left to read.
func (r *Reader) More() bool { return len(r.rest) > 0 }

var errShort = errors.New("the message ends too soon")

// Word reads a word.
func (r *Reader) Word() uint64 {
	if len(r.rest) < word {
		r.Fail(errShort)
		return 0
	}
	x := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[word:]
	return x
}

// Int reads a signed word.
func (r *Reader) Int() int { return int(r.Word()) }

// Bool reads a word that is 1 or 0.
func (r *Reader) Bool() bool { return r.Word() != 0 }

// Op reads the start of a message.
func (r *Reader) Op() Op { return Op(r.Word()) }

// Text reads a string.
func (r *Reader) Text() string { return string(Get[byte](r)) }

// JSON reads JSON text into the value that v points to.
func (r *Reader) JSON(v any) {
	if text := Get[byte](r); r.err == nil {
		r.Fail(json.Unmarshal(text, v))
	}
}

// Get reads an array of plain data in place. It is good until the next frame is sent.
func Get[T any](r *Reader) []T {
	size, item := r.Int(), int(unsafe.Sizeof(*new(T)))
	switch {
	case size < 0 || size > len(r.rest) || padded(size) > len(r.rest):
		r.Fail(errShort)
	case size%item != 0:
		r.Fail(fmt.Errorf("an array of %d bytes cannot hold items of %d", size, item))
	default:
		items := view[T](r.rest, size/item)
		r.rest = r.rest[padded(size):]
		return items
	}
	return nil
}

// Fill reads an array that must be exactly as long as out. what names its items in the error.
func Fill[T any](r *Reader, out []T, what string) {
	items := Get[T](r)
	if r.err == nil && len(items) != len(out) {
		r.Fail(fmt.Errorf("wrong shape: %d numbers of %s, where %d are needed", len(items), what, len(out)))
	}
	copy(out, items)
}

// PutLists appends lists of differing lengths as two arrays: the lengths, and all the items.
func PutLists[L ~[]T, T any](w *Writer, lists []L) {
	total := 0
	lengths := Reserve[int64](w, len(lists))
	for i, list := range lists {
		lengths[i] = int64(len(list))
		total += len(list)
	}
	items := Reserve[T](w, total)
	for _, list := range lists {
		items = items[copy(items, list):]
	}
}

// GetLists reads a copy of what PutLists wrote.
func GetLists[L ~[]T, T any](r *Reader) []L {
	lengths, items := Get[int64](r), slices.Clone(Get[T](r))
	lists := make([]L, len(lengths))
	for i, n := range lengths {
		if n < 0 || n > int64(len(items)) {
			r.Fail(errShort)
			return nil
		}
		if n > 0 {
			lists[i], items = items[:n:n], items[n:]
		}
	}
	return lists
}
