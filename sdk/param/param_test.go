package param

import (
	"encoding/json"
	"reflect"
	"testing"
)

type diet struct {
	Food  float64 `default:"1" above:"0"`
	Birth float64 `default:"0.5" max:"1"`
}

type example struct {
	MaxHidden int    `default:"30" min:"1"`
	AgentID   int64  `name:"id"`
	Code      string `default:"one-hot" choices:"one-hot,thermometer"`
	Sizes     []int  `default:"3,5"`
	Sheep     diet   `default:"food=5"`
	Walls     bool   `default:"true"`
}

func resolveJSON(t *testing.T, text string) (example, Problems) {
	t.Helper()
	var v Value
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	// A schema must do the same after it has crossed a process boundary.
	var schema Schema
	if encoded, err := json.Marshal(SchemaOf[example]()); err != nil || json.Unmarshal(encoded, &schema) != nil {
		t.Fatal("the schema did not survive JSON", err)
	}
	var r Resolver
	resolved := r.Table(schema, v, "")
	return Decode[example](resolved), r.Problems
}

func TestDefaultsAndZeros(t *testing.T) {
	got, problems := resolveJSON(t, `{"max_hidden": 1e2, "id": 9007199254740993, "sheep": {"birth": 0}, "walls": false}`)
	want := example{100, 9007199254740993, "one-hot", []int{3, 5}, diet{5, 0}, false}
	if len(problems) > 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, problems, want)
	}
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		`{"max_hiden": 1}`:           `unknown key "max_hiden"; did you mean "max_hidden"?`,
		`{"Walls": true}`:            `unknown key "Walls"; did you mean "walls"?`,
		`{"max_hidden": 0}`:          `max_hidden: 0 is too small; the least is 1`,
		`{"max_hidden": 2.5}`:        `max_hidden: 2.5 is not a whole number`,
		`{"max_hidden": 1e30}`:       `max_hidden: 1e+30 is too large for a whole number`,
		`{"max_hidden": "7"}`:        `max_hidden: "7" is not a number; leave out the quotes`,
		`{"code": "x"}`:              `code: unknown choice "x"; choose from one-hot, thermometer`,
		`{"sizes": 3}`:               `sizes: 3 is not a list; write [3]`,
		`{"sizes": [1, true]}`:       `sizes[2]: true is not a number`,
		`{"sheep": {"food": 0}}`:     `sheep.food: 0 is too small; it must be above 0`,
		`{"sheep": {"birth": 1.01}}`: `sheep.birth: 1.01 is too large; the most is 1`,
		`{"walls": "yes"}`:           `walls: "yes" is neither true nor false`,
	} {
		if _, got := resolveJSON(t, text); got.Error() != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}
