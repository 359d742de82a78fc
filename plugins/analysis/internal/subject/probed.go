package subject

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/table"
)

// Probed is one subject at its task, with units that can be recorded and lesioned.
type Probed struct {
	*Task
	Subject sdk.Subject
	Units   []string
	Key     rng.Key // the subject's own, so that its results do not depend on who else is tested
}

// Try runs trials of the subject, which is number 0 in them, and returns their choices.
func (p *Probed) Try(lesions []sdk.Lesion, trials []sdk.Trial) ([]int32, error) {
	out, err := p.Run(sdk.Block{Subjects: []sdk.Subject{p.Subject}, Lesions: lesions, Trials: trials})
	return out.Choices, err
}

// A Trace is the record of one trial without a lesion.
type Trace struct {
	Condition int // index into Pairs
	Choice    int32
	Activity  sdk.Rows // a row a step, a column a unit
}

// Record tries every pair that many times, and shows each trial to f.
func (p *Probed) Record(repeats int, f func(Trace)) error {
	const stepsAtOnce = 1000 // of each pair, which bounds the memory that traces take
	repeatsAtOnce := max(1, stepsAtOnce/max(p.MaxSteps, 1))
	key := p.Key.Named("record")
	for done := 0; done < repeats; done += repeatsAtOnce {
		trials := p.Repeat(nil, 0, sdk.Intact, min(repeatsAtOnce, repeats-done), key.With(uint64(done)))
		out, err := p.Run(sdk.Block{Subjects: []sdk.Subject{p.Subject}, Trials: trials, Record: sdk.RecordTrace})
		if err != nil {
			return err
		}
		for i, trial := range trials {
			f(Trace{int(trial.Condition), out.Choices[i], sdk.Rows{Data: out.Activity[i], Width: len(p.Units)}})
		}
	}
	return nil
}

// Probe are the parameters of an analysis that looks into its subjects one by one. Embed them.
type Probe struct {
	Params
	Apparatus
}

// mostShown is how many subjects get their findings and figures into the report.
const mostShown = 5

// Each studies every subject and joins the results. A value is the mean over the subjects that
// have it, and each table gains a first column, agent.
func (p Probe) Each(lab sdk.Lab, study func(*Probed) (*sdk.Result, error)) (*sdk.Result, error) {
	subjects, err := p.Pick(lab)
	if err != nil {
		return nil, err
	}
	if len(subjects) == 0 {
		return &sdk.Result{Findings: []string{NobodyLeft}}, nil
	}
	all := new(sdk.Result)
	var counts []float64 // of the subjects behind each of all.Values
	for place, s := range subjects {
		probed, err := p.probe(lab, s)
		if err != nil {
			return nil, err
		}
		one, err := study(probed)
		if err != nil {
			return nil, fmt.Errorf("agent %d: %w", s.ID, err)
		}
		for _, v := range one.Values {
			i := slices.IndexFunc(all.Values, func(known sdk.Value) bool { return known.Name == v.Name })
			if i < 0 {
				i, all.Values, counts = len(counts), append(all.Values, sdk.Value{Name: v.Name}), append(counts, 0)
			}
			counts[i]++
			all.Values[i].Value += (v.Value - all.Values[i].Value) / counts[i]
		}
		for _, t := range one.Tables {
			all.Tables = stack(all.Tables, t, s)
		}
		if place < mostShown {
			show(all, one, s, place)
		}
	}
	if len(subjects) > mostShown {
		all.Findings = append(all.Findings, fmt.Sprintf("The other %d subjects are in the tables.", len(subjects)-mostShown))
	}
	return all, nil
}

func (p Probe) probe(lab sdk.Lab, s sdk.Subject) (*Probed, error) {
	units, err := lab.Units(p.Environment, s)
	if err != nil {
		return nil, err
	}
	if len(units) == 0 {
		return nil, fmt.Errorf("agent %d has no units to record or lesion", s.ID)
	}
	task, err := p.Task(lab, s)
	return &Probed{task, s, units, lab.Tick().Key.With(uint64(s.ID))}, err
}

func show(all, one *sdk.Result, s sdk.Subject, place int) {
	all.Findings = append(all.Findings, one.Findings...)
	for _, f := range one.Figures {
		f.Title = fmt.Sprintf("%s (agent %d)", f.Title, s.ID)
		if place > 0 {
			f.Name = fmt.Sprintf("%s-%d", f.Name, place+1)
		}
		all.Figures = append(all.Figures, f)
	}
}

// stack puts a subject's rows under those of the same table for earlier subjects.
func stack(tables []table.Table, t table.Table, s sdk.Subject) []table.Table {
	ids := table.Column{Name: "agent", Kind: table.Integer, Numbers: slices.Repeat([]float64{float64(s.ID)}, t.Len())}
	t.Columns = append([]table.Column{ids}, t.Columns...)
	i := slices.IndexFunc(tables, func(known table.Table) bool { return known.Name == t.Name })
	if i < 0 {
		return append(tables, t)
	}
	for j, more := range t.Columns {
		c := &tables[i].Columns[j]
		c.Numbers, c.Texts = append(c.Numbers, more.Numbers...), append(c.Texts, more.Texts...)
	}
	return tables
}
