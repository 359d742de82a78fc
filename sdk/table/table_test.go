package table

import (
	"encoding/json"
	"math"
	"testing"
)

func TestOfAndJSON(t *testing.T) {
	type row struct {
		UnitID int
		Side   string
		PValue float64
		Passes bool
	}
	text, err := json.Marshal(Of("units", "", []row{{3, "left", 0.25, true}, {4, "right", Missing, false}}))
	want := `{"name":"units","columns":[{"name":"unit_id","kind":"integer","numbers":[3,4]},` +
		`{"name":"side","kind":"text","texts":["left","right"]},{"name":"p_value","kind":"real","numbers":[0.25,null]},` +
		`{"name":"passes","kind":"boolean","numbers":[1,0]}]}`
	if err != nil || string(text) != want {
		t.Fatalf("got %s, %v", text, err)
	}
	var back Table
	if err := json.Unmarshal(text, &back); err != nil || back.Check() != nil || !IsMissing(back.Columns[2].Numbers[1]) {
		t.Errorf("read back %+v, %v", back, err)
	}
	if back.Columns[0].Numbers = nil; back.Check() == nil {
		t.Error("a ragged table passed")
	}
	if IsMissing(math.NaN()) {
		t.Error("any NaN counts as missing")
	}
}
