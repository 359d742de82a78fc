package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	core "github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/scenarios"
)

// The machine slows down threefold in the second round, which a ratio within rounds does not see.
func TestRatiosAreTakenWithinRounds(t *testing.T) {
	f := family{name: "Race", unit: "A lap"}
	f.add("tortoise", "absent", cost{units: 4})
	f.add("hare", "tortoise", cost{units: 1})
	var order []float64
	costs, err := f.measure(3, func(c cost) (float64, error) {
		order = append(order, c.units)
		return c.units * []float64{1e-3, 1e-3, 3e-3, 3e-3, 2e-3, 1e-3}[len(order)-1], nil
	})
	if err != nil || !slices.Equal(order, []float64{4, 1, 1, 4, 4, 1}) {
		t.Fatalf("order %v, error %v", order, err)
	}
	want := "| tortoise | 8 ms | | | |\n| hare | 1 ms | tortoise | 4.00 | 4.00–8.00 |\n"
	if got := f.table(costs); !strings.HasSuffix(got, want) {
		t.Errorf("got%s\nwant it to end with\n%s", got, want)
	}
	if got := speed([]float64{1, -1}, []float64{1, 1}); !strings.Contains(got, "noise") {
		t.Errorf("a negative cost gives %q", got)
	}
}

// Cases that need other programs or an earlier run are checked only for what they are set against.
func TestCasesAreValidScenarios(t *testing.T) {
	b := bench{forage: "forage", vocal: "vocal", python: "python"}
	for _, f := range b.families(4) {
		for _, r := range f.rows {
			if r.against != "" && !slices.ContainsFunc(f.rows, func(other row) bool { return other.name == r.against }) {
				t.Errorf("%s, %s: there is no row %q", f.name, r.name, r.against)
			}
			if r.scenario != "" && len(r.args) == 0 && !r.evolved {
				if err := resolve(r.command); err != nil {
					t.Errorf("%s, %s: %v", f.name, r.name, err)
				}
			}
		}
	}
}

func resolve(c command) error {
	text, err := scenarios.Files.ReadFile(c.scenario + ".toml")
	if err != nil {
		return err
	}
	src, err := core.Read(bytes.NewReader(text), c.scenario, "")
	for i := 0; err == nil && i < len(c.sets); i++ {
		src, err = src.Set(c.sets[i])
	}
	if err == nil {
		_, err = core.Resolve(src, core.Linked(plugins.All()))
	}
	return err
}
