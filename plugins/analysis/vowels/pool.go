package vowels

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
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
	areVowels       bool
	runs, imitation account
	recent          []*speaker
	within, between gaps
	courses         map[moment]*[2]mean // of a value, and of its square
}

type moment struct {
	name string
	step float64
}

// An account is the systems that one theory gives.
type account struct {
	vowel.Survey
	drawn  []vowel.System
	energy mean // the logarithm of each system's over the optimum's
}

// Summarize implements sdk.Summarizer.
func (a *Analysis) Summarize(runs int, read func(run int) (*sdk.Result, error)) (*sdk.Result, error) {
	p := &pool{Analysis: a, courses: map[moment]*[2]mean{}}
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
	p.compare(best)
	if len(p.courses) > 0 {
		p.poolCourses()
	}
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
	p.within.perception.add(r.Value("perception_gap"))
	p.within.production.add(r.Value("production_gap"))
	for _, other := range p.recent {
		p.between.add(sp, other)
		p.between.add(other, sp)
	}
	p.recent = append(p.recent[max(0, len(p.recent)+1-comparedRuns):], sp)

	course, _ := r.Table(courseTable)
	steps := numbers(course, "step")
	for _, name := range followed {
		for i, x := range numbers(course, name) {
			if table.IsMissing(x) {
				continue
			}
			at := moment{name, steps[i]}
			if p.courses[at] == nil {
				p.courses[at] = &[2]mean{}
			}
			p.courses[at][0].add(x)
			p.courses[at][1].add(x * x)
		}
	}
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

type courseRow struct {
	Value    string
	Step     int64
	Runs     int
	Mean, SD float64
}

// poolCourses gives the mean course of each followed value.
func (p *pool) poolCourses() {
	var rows []courseRow
	lines := map[string]figure.Series{}
	moments := slices.SortedFunc(maps.Keys(p.courses), func(a, b moment) int { return int(a.step - b.step) })
	for _, name := range followed {
		var line figure.Series
		for _, at := range moments {
			if at.name != name {
				continue
			}
			m, n := p.courses[at][0].value(), p.courses[at][0].weight
			sd := math.Sqrt(max(0, p.courses[at][1].value()-m*m) * n / max(n-1, 1))
			line.Add(at.step, m)
			line.Low, line.High = append(line.Low, m-sd), append(line.High, m+sd)
			rows = append(rows, courseRow{name, int64(at.step), int(n), m, sd})
		}
		lines[name] = line
	}
	p.Tables = append(p.Tables, table.Of(courseTable, "", rows))
	p.Result.Figures = append(p.Result.Figures,
		courseFigure("The mean over runs, with a band of one standard deviation on either side. ", func(name string) figure.Series { return lines[name] }))
}
