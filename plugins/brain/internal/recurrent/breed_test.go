package recurrent_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	rt "github.com/biotope/biotope/plugins/brain/internal/recurrenttest"
	"github.com/biotope/biotope/plugins/brain/rnn"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

func between(t *testing.T, what string, x, low, high float64) {
	t.Helper()
	if !(low <= x && x <= high) {
		t.Errorf("%s is %g, want %g to %g", what, x, low, high)
	}
}

func TestFounders(t *testing.T) {
	r := newRNN(t, nil)
	var sizes, genes []float64
	for _, s := range r.Bear(200, agent.Orphan) {
		sizes, genes = append(sizes, float64(len(r.Activity(s)))), append(genes, slices.Concat(r.Genes(s)...)...)
	}
	between(t, "the least size", floats.Min(sizes), 10, 10)
	between(t, "the greatest size", floats.Max(sizes), 30, 30)
	between(t, "the least gene", floats.Min(genes), -3, -2.99)
	between(t, "the genes' variance", stat.Variance(genes, nil), 2.95, 3.05)
}

func TestCrossover(t *testing.T) {
	for _, sizes := range [][2]int{{25, 25}, {20, 25}, {9, 30}} {
		r := newRNN(t, func(p *rnn.Params) { p.MutationSize, p.ResizeChance = 0, 0 })
		var parents agent.Parents
		for i, units := range sizes {
			w := rnn.NewWiring(rt.Sensors, units, rt.Effectors)
			for _, row := range slices.Concat(w.FromSensor, w.ToEffector, w.FromHidden) {
				copy(row, slices.Repeat([]float32{float32(i + 1)}, units))
			}
			parents[i] = r.Load(1, w.Genome())[0]
		}
		var units, common []float64
		for _, s := range r.Bear(200, parents) {
			units = append(units, float64(len(r.Activity(s))))
			for i, row := range r.Genes(s) {
				for u, gene := range row {
					if u < sizes[0] && i < rt.Sensors+rt.Effectors+sizes[0] {
						common = append(common, gene)
					} else if gene != 2 {
						t.Fatalf("a gene that only the larger parent has is %g", gene)
					}
				}
			}
		}
		small, gap := float64(sizes[0]), float64(sizes[1]-sizes[0])
		between(t, "the mean size", stat.Mean(units, nil), small+0.4*gap, small+0.6*gap)
		between(t, "the mean common gene", stat.Mean(common, nil), 1.49, 1.51)
		between(t, "their variance", stat.Variance(common, nil), 0.249, 0.251)
	}
}

// changes returns the differences from the parent, other than 0, in a number of mutants.
func changes(r *rt.Rig, parent agent.Slot, mutants int) []float64 {
	var all []float64
	for _, s := range r.Bear(mutants, agent.Parents{parent, agent.None}) {
		child := slices.Concat(r.Genes(s)...)
		floats.Sub(child, slices.Concat(r.Genes(parent)...))
		all = append(all, slices.DeleteFunc(child, func(d float64) bool { return d == 0 })...)
	}
	return all
}

func TestMutationsAndReconfigure(t *testing.T) {
	p := param.Defaults[rnn.Params]()
	p.MinHidden, p.MaxHidden, p.ResizeChance = 10, 10, 0
	r := rt.New(t, rnn.New, rt.Setup(t, 1), p)
	parent := r.Bear(1, agent.Orphan)[0]
	steps := changes(r, parent, 400)
	between(t, "the number of steps", float64(len(steps)), 400, 400)
	between(t, "their mean size", floats.Norm(steps, 1)/400, 0.00999, 0.01001)
	between(t, "their mean", stat.Mean(steps, nil), -0.002, 0.002)

	p.Mutation, p.MutationSize, p.MutationRate = "gaussian", 0.5, 0.2
	r.Must(r.Brain.(*rnn.Brain).Reconfigure(sdk.Tick{}, p))
	noise := changes(r, parent, 400)
	between(t, "the share of genes changed", float64(len(noise))/400/200, 0.19, 0.21)
	between(t, "the noise's deviation", math.Sqrt(stat.Variance(noise, nil)), 0.49, 0.51)
}

// without returns genes less one unit.
func without(genes [][]float64, unit int) [][]float64 {
	var rest [][]float64
	for i, row := range genes {
		if i != rt.Sensors+rt.Effectors+unit {
			rest = append(rest, slices.Delete(slices.Clone(row), unit, unit+1))
		}
	}
	return rest
}

func TestResizing(t *testing.T) {
	same := func(a, b [][]float64) bool { return slices.EqualFunc(a, b, slices.Equal) }
	for units, want := range map[int][2]int{1: {1, 2}, 16: {15, 17}, 17: {16, 18}, 32: {31, 32}} {
		r := newRNN(t, func(p *rnn.Params) { p.MinHidden, p.MaxHidden, p.ResizeChance = units, units, 1 })
		first := r.Bear(1, agent.Orphan)[0]
		parent, sizes := r.Genes(first), []int{}
		for _, s := range r.Bear(30, agent.Parents{first, agent.None}) {
			child := r.Genes(s)
			sizes = append(sizes, len(child[0]))
			ok := same(child, parent) || len(child[0]) > units && same(without(child, units), parent)
			for u := range units {
				ok = ok || same(child, without(parent, u))
			}
			if !ok || slices.Contains(slices.Concat(child...), 0) {
				t.Fatalf("a child of %d units is not its parent of %d, with one more or less", len(child[0]), units)
			}
		}
		if got := [2]int{slices.Min(sizes), slices.Max(sizes)}; got != want {
			t.Errorf("the children of %d units have %v, want %v", units, got, want)
		}
	}
}
