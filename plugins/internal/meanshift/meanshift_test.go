package meanshift

import (
	"math"
	"testing"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/rng"
)

func plainClimb(neurons []tract.Sound, x tract.Sound, width float64) tract.Sound {
	for range 300 {
		var total, first, second float64
		for _, v := range neurons {
			g := math.Exp(-math.Pow(tract.Distance(v, x)/width, 2) / 2)
			total, first, second = total+g, first+g*v[0], second+g*v[1]
		}
		before := x
		if x = (tract.Sound{first / total, second / total}); tract.Distance(before, x) < 1e-4 {
			break
		}
	}
	return x
}

// A uniform map is the hardest case: its basins are shallow, and their borders long.
func TestClimbsEndWhereThoseOfAPlainTwinDo(t *testing.T) {
	r, neurons := rng.Key(3).Stream(), make([]tract.Sound, 300)
	for i := range neurons {
		neurons[i] = tract.Sound{r.Float64(), r.Float64()}
	}
	field, astray := New(neurons, 0.05), 0
	for _, x := range neurons {
		if end := field.Climb(x); tract.Distance(field.Attractors[end], plainClimb(neurons, x, 0.05)) > Same {
			astray++
		}
	}
	if astray > 3 {
		t.Errorf("%d of %d climbs end elsewhere", astray, len(neurons))
	}
}

func TestPlantedClustersAreFoundWithTheirShares(t *testing.T) {
	centres, sizes := []tract.Articulation{{0.2, 0.2, 0.9}, {0.2, 0.2, 0.1}, {0.8, 0.5, 0.5}}, []int{60, 38, 2}
	var neurons []tract.Articulation
	r := rng.Key(4).Stream()
	for k, c := range centres {
		for range sizes[k] {
			neurons = append(neurons, tract.Articulation{c[0] + 0.01*r.Normal(), c[1] + 0.01*r.Normal(), c[2] + 0.01*r.Normal()})
		}
	}
	found, shares := New(neurons, 0.05).Clusters(neurons, 0.03)
	if len(found) != 2 || tract.Distance(found[0], centres[0]) > 0.005 || tract.Distance(found[1], centres[1]) > 0.005 || shares[0] != 0.6 || shares[1] != 0.38 {
		t.Errorf("found %v with the shares %v", found, shares)
	}
	if far := (tract.Articulation{5, 5, 5}); New(neurons, 0.05).Shift(far) != far {
		t.Error("a point that excites no neuron moved")
	}
}
