package state

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"
)

type sample struct {
	count  int16
	points []struct{ X, Y uint8 }
}

func (s *sample) State(a *Archive) {
	Value(a, &s.count)
	Slice(a, &s.points)
}

func TestLayoutAndDamage(t *testing.T) {
	saved := &sample{258, []struct{ X, Y uint8 }{{3, 4}}}
	want := []byte{2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 3, 4}
	var got bytes.Buffer
	if err := Save(&got, saved); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Fatalf("saved %v, %v; want %v", got.Bytes(), err, want)
	}
	if restored := new(sample); Restore(want, restored) != nil || !reflect.DeepEqual(restored, saved) {
		t.Errorf("restored %v", restored)
	}
	huge := []byte{2, 1, 0, 0, 0, 0, 0, 0, 0, 64}
	for _, damaged := range [][]byte{nil, want[:5], want[:11], append(want, 0), huge} {
		if Restore(damaged, new(sample)) == nil {
			t.Errorf("%v was accepted", damaged)
		}
	}
}

type named struct{ name string }

func (n *named) State(a *Archive) { Value(a, n) }

func TestPointersAreRefused(t *testing.T) {
	if err := Save(io.Discard, &named{"x"}); err == nil || !strings.Contains(err.Error(), "no pointer") {
		t.Errorf("got %v", err)
	}
}
