package proto

import (
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Go's structs are sent as they lie in memory, so a change to one would change the protocol.
// The bytes are written out from docs/protocol.md.
func TestFramesAreAsDocumented(t *testing.T) {
	for want, write := range map[string]func(*Writer){
		"0300000000000000 6162630000000000": func(w *Writer) { w.Text("abc") },
		"0700000000000000 0900000000000000 0100000000000000 0400000000000000 ffffffff00000000": func(w *Writer) {
			w.Batch(sdk.Batch{Tick: sdk.Tick{Step: 7, Key: 9}, Stage: 1, Slots: []agent.Slot{agent.None}})
		},
		"0200000000000000 0800000000000000 0000803f000000c0": func(w *Writer) { w.Rows(sdk.Rows{Data: []float32{1, -2}, Width: 2}) },
		"1800000000000000 01000200 03000000 0400000000000000 05000000ffffffff": func(w *Writer) {
			Put(w, []agent.Event{{Kind: agent.Born, Group: 2, Slot: 3, ID: 4, Parents: agent.Parents{5, agent.None}}})
		},
		"1800000000000000 0100000002000000 0300000000000000 0400000000000000": func(w *Writer) {
			Put(w, []sdk.Trial{{Subject: 1, Condition: 2, Lesion: 3, Key: 4}})
		},
	} {
		var w Writer
		write(&w)
		if got := hex.EncodeToString(w.Bytes()); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("the frame is %s, and should be %s", got, want)
		}
	}
}

func TestABlockComesBackWholeAndNoPartOfItDoes(t *testing.T) {
	block := sdk.Block{
		Apparatus:  param.Plugin{Name: "maze", Params: param.Value{}.With(param.FloatValue(2), "size")},
		Subjects:   []sdk.Subject{{ID: 1 << 60, Genome: sdk.Genome{0, 255}}},
		Conditions: sdk.Rows{Data: []float32{1, 2, 3}, Width: 1},
		Lesions:    []sdk.Lesion{nil, {{Unit: 2, Value: 0.5}, {Direction: []float32{0.6, 0.8}, Value: -1}}},
		Trials:     []sdk.Trial{{Lesion: sdk.Intact, Key: 1 << 63}},
		Record:     sdk.RecordTrace,
	}
	var w Writer
	w.Block(block)
	r := &Reader{rest: w.Bytes()}
	if got := r.Block(); r.Err() != nil || r.More() || !reflect.DeepEqual(got, block) {
		t.Errorf("the block came back as %+v: %v", got, r.Err())
	}
	for n := range w.Len() {
		r := &Reader{rest: w.Bytes()[:n]}
		if r.Block(); !errors.Is(r.Err(), errShort) {
			t.Fatalf("its first %d bytes gave %v", n, r.Err())
		}
	}
}
