// Package lineage follows every birth, keeps copies of the ancestors of the living, and at the end
// tests the best agent's line of descent, to show when discrimination arose. It knows brains only by
// their genomes, and worlds only by their trials.
package lineage

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the analysis lineage.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:         "lineage",
	Summary:      "Follows every birth, and tests the best agent's ancestors to show when discrimination arose; set every to say how often they are sampled.",
	StateVersion: 1,
	Values: []sdk.ValueInfo{
		{Name: "mean_generation", Unit: "generations", Help: "Mean generation of the living."},
		{Name: "generation", Unit: "generations", Help: "Births between a founder and the best agent."},
		{Name: "common_ancestor_generation", Unit: "generations", Help: "Generation of the latest ancestor of all the living, if they have one."},
		{Name: "discrimination_step", Unit: "steps", Help: "The first sample at which the line's accuracy is surely above the threshold."},
		{Name: "discriminating_share", Help: "Share of the samples from then on at which it is."},
	},
}, New)

// Params are the settings of lineage.
type Params struct {
	subject.Best
	subject.Apparatus
	Repeats   int     `default:"20" min:"1" max:"1000" source:"ours" help:"Trials of each pair for each sampled ancestor."`
	Threshold float64 `default:"0.65" min:"0.5" max:"1" source:"ours" help:"The accuracy above which an ancestor counts as discriminating."`
	Samples   int     `default:"200" min:"2" max:"10000" source:"ours" help:"The most samples kept. Past it every other one is dropped, and they are taken half as often."`
	Births    int     `default:"100000" min:"100" max:"100000000" source:"ours" help:"The most births kept on living lines. Past it only founders, forks and sampled ancestors stay."`
}

// A sample is a moment at which the living were copied.
type sample struct {
	Step int64
	Next agent.ID // of the next to be born
}

// Analysis is an instance of lineage.
type Analysis struct {
	p       Params
	tree    *tree
	samples []sample
	calls   int64
	stride  int64 // calls from one sample to the next
}

var _ state.Keeper = (*Analysis)(nil)

// New builds the analysis, which follows the roster from then on.
func New(s sdk.Setup, p Params) (*Analysis, error) {
	return &Analysis{p: p, tree: newTree(s.Roster, p.Births), stride: 1}, nil
}

// Analyze implements sdk.Analysis. It takes a sample during the run, and tests the line at the end.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	if lab.Final() {
		return a.report(lab)
	}
	due := a.calls%a.stride == 0
	if a.calls++; !due {
		return a.census(lab), nil
	}
	return a.census(lab), a.sample(lab)
}

// census returns what is known of the living without a trial.
func (a *Analysis) census(lab sdk.Lab) *sdk.Result {
	r, living, generations := new(sdk.Result), lab.Agents(), int64(0)
	for _, s := range living {
		birth := a.tree.living(s)
		generations += a.tree.births[birth].Generation
	}
	r.Set("mean_generation", table.Ratio(float64(generations), float64(len(living))))
	return r
}

func (a *Analysis) sample(lab sdk.Lab) error {
	t := a.tree
	uncopied := slices.DeleteFunc(slices.Clone(lab.Agents()), func(s agent.Slot) bool {
		r := t.living(s)
		return len(t.fossils[r]) > 0
	})
	subjects, err := lab.Subjects(uncopied)
	if err != nil {
		return err
	}
	for i, s := range subjects {
		if t.fossils[t.living(uncopied[i])], err = json.Marshal(s); err != nil {
			return err
		}
	}
	a.samples = append(a.samples, sample{lab.Tick().Step, t.roster.NextID()})
	if len(a.samples) > a.p.Samples {
		a.thin()
	}
	return nil
}

// carries returns the samples at which a line ran through an agent: those from its birth up to that
// of the line's next member.
func (a *Analysis) carries(id, child agent.ID) []sample {
	before := func(id agent.ID) int {
		i, _ := slices.BinarySearchFunc(a.samples, id, func(s sample, id agent.ID) int {
			if s.Next > id {
				return 1
			}
			return -1
		})
		return i
	}
	return a.samples[before(id):before(child)]
}

// thin drops every other sample, and the copies that no remaining one needs.
func (a *Analysis) thin() {
	for i := 0; i < len(a.samples); i += 2 {
		a.samples[i/2] = a.samples[i]
	}
	a.samples, a.stride = a.samples[:(len(a.samples)+1)/2], 2*a.stride
	t := a.tree
	needed := make([]bool, len(t.births))
	for s := range t.roster.Living(agent.All) {
		needed[*t.of.At(s)] = true
	}
	for _, b := range t.births {
		needed[b.Up] = needed[b.Up] || (b.Up != nobody && len(a.carries(t.births[b.Up].ID, b.ID)) > 0)
	}
	for r, keep := range needed {
		if !keep {
			t.fossils[r] = nil
		}
	}
}

// State implements state.Keeper.
func (a *Analysis) State(archive *state.Archive) {
	archive.Keep(a.tree)
	state.Slice(archive, &a.samples)
	state.Value(archive, &a.calls)
	state.Value(archive, &a.stride)
	if a.stride < 1 {
		archive.Fail(errors.New("the saved samples of the family tree are damaged"))
	}
}
