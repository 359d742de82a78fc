package vowels

import (
	"fmt"
	"math"

	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

const (
	// comparedRuns is how many of the runs before it each run is compared with.
	comparedRuns = 30
	// drawnRuns is how many runs' vowels are drawn.
	drawnRuns = 200
)

// A pool is what is kept of many runs. It does not grow with their number.
type pool struct {
	*Analysis
	sdk.Result
	fluid           int // runs that did not crystallise
	areVowels       bool
	runs, imitation account
	recent          []*speaker
	within, between gaps
}

// An account is the systems that one theory gives.
type account struct {
	vowel.Survey
	drawn  []vowel.System
	energy mean // the logarithm of each system's over the optimum's
}

// Summarize implements sdk.Summarizer.
func (a *Analysis) Summarize(runs int, read func(run int) (*sdk.Result, error)) (*sdk.Result, error) {
	p := &pool{Analysis: a}
	p.runs.Name, p.imitation.Name = "these runs", "imitation game"
	best := newOptima()
	for run := range runs {
		r, err := read(run)
		if err != nil {
			return nil, err
		}
		p.add(r, best)
	}
	if p.runs.Total() == 0 {
		return &sdk.Result{Findings: []string{"No run had a speaker who had heard a sound."}}, nil
	}
	p.Set("modal_size", float64(p.runs.ModalSize()))
	p.Set("between_run_perception_gap", p.between.perception.value())
	p.Set("between_run_production_gap", p.between.production.value())
	p.Set("perception_gap_ratio", ratio(p.between.perception, p.within.perception))
	p.Set("production_gap_ratio", ratio(p.between.production, p.within.production))
	p.Findings = []string{fmt.Sprintf("Over %.0f runs the commonest size is %d.", p.runs.Total(), p.runs.ModalSize())}
	if p.fluid > 0 {
		p.Findings = append(p.Findings, fmt.Sprintf("In %d of the runs the maps did not crystallise. Their categories are only ripples in a continuum, but are counted here.", p.fluid))
	}
	p.compare(best)
	return &p.Result, nil
}

func ratio(a, b mean) float64 {
	if a.weight == 0 || b.weight == 0 {
		return table.Missing
	}
	return table.Ratio(a.value(), b.value())
}

func (p *pool) add(r *sdk.Result, best *optima) {
	system, ok := r.Table(systemTable)
	if !ok {
		return
	}
	_, p.areVowels = system.Column("f1_bark")
	if !p.areVowels {
		best = nil
	}
	sp := &speaker{}
	sp.inventory, _ = cloudOf(r, systemTable)
	sp.production, _ = cloudOf(r, clustersTable)
	p.runs.add(sp.inventory, best)
	if rival, ok := cloudOf(r, imitationTable); ok {
		if p.imitation.add(rival, best); sp.production.sounds != nil {
			p.runs.Name = "neural maps"
		}
	}
	if r.Value("tightness") < crystallised {
		p.fluid++
	}
	p.within.perception.add(r.Value("perception_gap"))
	p.within.production.add(r.Value("production_gap"))
	for _, other := range p.recent {
		p.between.add(sp, other)
		p.between.add(other, sp)
	}
	p.recent = append(p.recent[max(0, len(p.recent)+1-comparedRuns):], sp)
}

// add counts a system, and weighs its energy unless best is nil.
func (a *account) add(c cloud, best *optima) {
	system := vowel.SystemOf(c.sounds)
	if a.Add(system); len(a.drawn) < drawnRuns {
		a.drawn = append(a.drawn, system)
	}
	if n := len(system); best != nil && n >= 2 && n <= mostDispersed {
		a.energy.add(math.Log(system.Energy() / best.of(n).Energy()))
	}
}

// optima finds the most dispersed system of each size once.
type optima struct {
	disperser *vowel.Disperser
	found     map[int]vowel.System
}

func newOptima() *optima { return &optima{vowel.NewDisperser(0), map[int]vowel.System{}} }

func (o *optima) of(n int) vowel.System {
	if o.found[n] == nil {
		o.found[n] = o.disperser.Optimum(n, dispersionStarts, dispersionKey)
	}
	return o.found[n]
}
