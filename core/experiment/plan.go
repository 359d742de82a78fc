// Package experiment makes many runs of one scenario: its replicates, in every condition of its
// sweep. Each run has a folder of its own under runs/, and core/experiment/pool joins their results.
package experiment

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// Limits on the size of an experiment.
const (
	MaxRuns       = 1_000_000
	MaxConditions = 100_000
	maxFactors    = 100
	maxValues     = 1_000_000 // of all factors together
)

// RunsDir is the folder, within an experiment's, that holds its runs.
const RunsDir = "runs"

// An Axis is parameters that vary together. A sweep crosses its axes.
type Axis struct {
	Factors []Factor
	Sampled bool // its levels are points scattered through a space, not treatments to compare
}

// Levels returns the number of values that each of the axis's factors takes in turn.
func (a Axis) Levels() int { return len(a.Factors[0].Values) }

// A Factor is one swept parameter.
type Factor struct {
	Path   string
	Values []param.Value // by the level of its axis
	Axis   int

	keys []string
}

// A Plan lists an experiment's runs without holding them. They are numbered condition by condition,
// with the last axis changing fastest.
type Plan struct {
	Base       *scenario.Scenario // with no swept value set
	Tree       param.Value        // the scenario to store, which gives this plan again
	Axes       []Axis
	Factors    []Factor // of all axes
	Conditions int
	// AnalysisOnly keeps each run at the step at which its parent ended.
	AnalysisOnly bool

	common  scenario.Source // what all conditions share
	order   []int           // in which the factors are set
	designs designs
	parents string // the experiment that each run has a parent in, if any
	same    bool   // whether that has this sweep
}

// New reads the sweep of a scenario, given as written and as resolved. Call Check before running it.
func New(src scenario.Source, base *scenario.Scenario) (*Plan, error) {
	r := reader{Plan: &Plan{Base: base, Conditions: 1}, src: src}
	p := r.Plan
	sweep := r.sweep(base.Sweep)
	if len(r.Problems) == 0 {
		r.checkExpects()
	}
	if len(r.Problems) > 0 {
		return nil, r.Problems
	}
	p.Tree = r.reopen(base.Resolved).With(sweep, "sweep")
	expects := p.Tree.Get("expect")
	expects.Items = slices.DeleteFunc(slices.Clone(expects.Items), func(e param.Value) bool { return e.Get("when").Kind != param.Absent })
	p.common = src
	p.common.Tree = p.Tree.With(param.Value{}, "sweep").With(param.IntValue(1), "replicates").With(expects, "expect")
	for i := range p.Factors {
		p.order = append(p.order, i)
	}
	slices.SortStableFunc(p.order, func(i, j int) int { return p.Factors[i].depth() - p.Factors[j].depth() })
	return p, p.findParents()
}

// findParents notes whether `from` names an experiment, so that each run branches from its own parent.
func (p *Plan) findParents() error {
	if p.Base.From == "" {
		return nil
	}
	from := p.Base.Resolved.Get("from")
	m, err := record.ReadManifest(from.Text)
	if errors.Is(err, fs.ErrNotExist) && p.common.Begun {
		return nil // only a run that has to start from it fails
	} else if err != nil || m.Experiment == nil {
		return err
	}
	p.parents, p.same = from.Text, len(m.Scenario.Get("sweep").Keys) > 0
	complaint := ""
	if made := m.Scenario.Get("replicates").Int; int64(p.Base.Replicates) > made {
		complaint = fmt.Sprintf("%s has %d replicates to branch from, not %d", from.Text, made, p.Base.Replicates)
	} else if p.same && len(record.Edits(m.Scenario.Get("sweep"), p.Tree.Get("sweep"))) > 0 {
		complaint = from.Text + " has another [sweep]; give this scenario the same, or name one run under its runs folder"
	}
	if complaint != "" {
		return param.Problems{{Where: from.Where, Path: "from", Message: complaint}}
	}
	return nil
}

// Runs returns the number of runs.
func (p *Plan) Runs() int { return p.Conditions * p.Base.Replicates }

// Split returns the condition of a run, and its replicate number, from 1.
func (p *Plan) Split(run int) (condition, replicate int) {
	return run / p.Base.Replicates, run%p.Base.Replicates + 1
}

// Level returns where a condition lies on an axis.
func (p *Plan) Level(condition, axis int) int {
	return condition / p.stride(axis) % p.Axes[axis].Levels()
}

func (p *Plan) stride(axis int) int {
	stride := 1
	for _, later := range p.Axes[axis+1:] {
		stride *= later.Levels()
	}
	return stride
}

// Value returns what a factor is in a condition.
func (p *Plan) Value(condition int, f Factor) param.Value {
	return f.Values[p.Level(condition, f.Axis)]
}

// Label words a condition, as in "environment.density=0.5, steps=100".
func (p *Plan) Label(condition int) string {
	var parts []string
	for _, f := range p.Factors {
		parts = append(parts, f.Path+"="+Word(p.Value(condition, f)))
	}
	return strings.Join(parts, ", ")
}

// key identifies a condition by its values alone: not by their places in the sweep, nor by how they
// are spelt. A portable key has only the last element of each file's path.
func (p *Plan) key(condition int, portable bool) string {
	var parts []string
	for _, f := range p.Factors {
		v := p.Value(condition, f)
		if portable {
			v = unlocated(v)
		}
		parts = append(parts, f.Path+"="+canonical(v).String())
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// Seed returns a run's seed: 63 bits of the SHA-256 of the scenario's seed, the replicate number and
// the swept values. Under `paired` the values are left out. Without them, replicate 1 keeps the
// scenario's seed, and so equals a single run.
func (p *Plan) Seed(run int) int64 {
	condition, replicate := p.Split(run)
	key := ""
	if !p.Base.Paired {
		key = p.key(condition, true)
	}
	if key == "" && replicate == 1 {
		return p.Base.Seed
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\n%d\n%s", p.Base.Seed, replicate, key))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// Name returns the name of a run's folder, such as "density-0.5_3f9c01d2_r001". It does not change
// when values or replicates are added.
func (p *Plan) Name(run int) string {
	condition, replicate := p.Split(run)
	if len(p.Factors) == 0 {
		return replicateName(replicate)
	}
	var parts []string
	for _, f := range p.Factors {
		parts = append(parts, slug(f.keys[len(f.keys)-1]+" "+Word(unlocated(p.Value(condition, f)))))
	}
	// Where the words do not tell conditions apart, the hash must do so alone.
	const longest = 64
	words, digits := strings.Join(parts, "_"), 8
	if len(words) > longest {
		words, digits = words[:longest], 16
	}
	return words + "_" + record.Hash([]byte(p.key(condition, false)))[:digits] + "_" + replicateName(replicate)
}

// replicateName returns the name of a run's folder in an experiment with no sweep.
func replicateName(replicate int) string { return fmt.Sprintf("r%03d", replicate) }

// Dir returns the folder of a run, within an experiment's.
func (p *Plan) Dir(top string, run int) string { return filepath.Join(top, RunsDir, p.Name(run)) }

// Condition resolves the scenario of a condition.
func (p *Plan) Condition(condition int) (*scenario.Scenario, error) {
	src := p.common
	for _, i := range p.order {
		src = src.With(p.Value(condition, p.Factors[i]), p.Factors[i].keys...)
	}
	return scenario.Resolve(src, p.Base.Catalog)
}

// Scenario returns the scenario of one run, from that of its condition.
func (p *Plan) Scenario(run int, condition *scenario.Scenario) (*scenario.Scenario, error) {
	sc := *condition
	sc.Seed = p.Seed(run)
	sc.Resolved = sc.Resolved.With(param.IntValue(sc.Seed), "seed")
	if p.parents == "" || (!p.same && string(sc.From) != p.parents) {
		return &sc, nil
	}
	_, replicate := p.Split(run)
	parent := filepath.Join(p.parents, RunsDir, replicateName(replicate))
	if p.same {
		parent = p.Dir(p.parents, run)
	}
	sc.From, sc.Resolved = param.Path(parent), sc.Resolved.With(param.TextValue(parent), "from")
	if p.AnalysisOnly {
		m, err := record.ReadManifest(parent)
		if err != nil {
			return &sc, err
		} else if m.Status != record.Done {
			return &sc, fmt.Errorf("%s is not done, so it cannot be analysed", parent)
		}
		sc.Steps, sc.Resolved = m.Step, sc.Resolved.With(param.IntValue(m.Step), "steps")
	}
	return &sc, nil
}

// Covers returns an error unless the plan has every run of an earlier one, under the same name.
func (p *Plan) Covers(earlier *Plan) error {
	if p.Base.Replicates < earlier.Base.Replicates {
		return fmt.Errorf("the experiment already has %d replicates; give that many or more", earlier.Base.Replicates)
	}
	names := map[string]bool{}
	for c := range p.Conditions {
		names[p.Name(c*p.Base.Replicates)] = true
	}
	for c := range earlier.Conditions {
		if !names[earlier.Name(c*earlier.Base.Replicates)] {
			return fmt.Errorf("the new sweep lacks the condition [%s]; values can only be added, so list the old ones too", earlier.Label(c))
		}
	}
	return nil
}
